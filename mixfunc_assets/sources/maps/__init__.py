"""From a map's features to what it says about each zone."""
