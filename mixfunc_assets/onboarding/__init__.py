"""From a user's files to settings that read them rightly: `mixfunc init` and `mixfunc check`."""
