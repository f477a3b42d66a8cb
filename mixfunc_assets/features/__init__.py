"""Vectors for zones, verbs and images. Each module takes frames, settings and a seed."""
