"""The Python interface. Only light code runs in the caller's process; `worker` has the rest."""
