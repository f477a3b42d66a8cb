"""What each part of a city is used for, in what mixture, and how that changes."""

__version__ = "0.1.0"
