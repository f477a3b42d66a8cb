"""The server behind `mixfunc ui`."""
