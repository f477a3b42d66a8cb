"""What runs in the child process, where libraries may set threads, signals and logging at will."""
