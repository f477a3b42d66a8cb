"""No validation may cost a run its results."""

from collections.abc import Iterator
from contextlib import contextmanager

from mixfunc_assets.errors import NoResultError


@contextmanager
def left_out_on_failure() -> Iterator[None]:
    """Turn any failure into a reason to leave the validation out. Also a decorator."""
    try:
        yield
    except NoResultError:
        raise
    except Exception as error:
        # The reason is published, and the error's own text may quote data or paths.
        raise NoResultError(
            f"It could not be computed ({type(error).__name__}), which does not affect the maps. "
            "The run's log in mixfunc ui has the details."
        ) from error
