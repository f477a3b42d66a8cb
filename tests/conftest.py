import os
from pathlib import Path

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
    folder = tmp_path_factory.mktemp("demo")
    done = mixfunc("demo", cwd=folder)
    (folder / "output.txt").write_text(done.stdout + done.stderr)
    return folder / "warehouse"
