"""What a sample of a file shows about its columns: the tools of `init` and `check`."""
