import os
from pathlib import Path

import filelock
import hypothesis
import pytest
from helpers import mixfunc

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample_data():
    if not (folder := os.environ.get("MIXFUNC_SAMPLE_DATA")):
        pytest.skip("MIXFUNC_SAMPLE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's warehouse, made as a user makes it. Tests must not change it."""
    # One run serves all of pytest's workers.
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own) / "demo"
    folder.mkdir(exist_ok=True)
    with filelock.FileLock(folder / "lock"):
        if not (folder / "output.txt").exists():
            done = mixfunc("demo", cwd=folder)
            (folder / "output.txt").write_text(done.stdout + done.stderr)
    return folder / "warehouse"
