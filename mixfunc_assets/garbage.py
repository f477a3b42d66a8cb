"""Python's collector of garbage, in the processes that mixfunc starts."""

import atexit
import gc


def collect_rarely() -> None:
    """Dagster, dbt and torch make a million lasting objects.

    Going through them again and again, and once more at the end, takes Python seconds.
    """
    gc.set_threshold(50_000, 100)
    atexit.register(gc.freeze)
