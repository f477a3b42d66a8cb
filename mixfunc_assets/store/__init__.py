"""The warehouse folder: its paths, its lock, what it has read and what it publishes."""
