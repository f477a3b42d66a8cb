"""Users' files to typed, located rows by month."""
