"""Assets that are computed in a second process."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import dagster as dg
import pandas as pd
import psutil
import pytest
from ui_process import is_alive, wait_for

from mixfunc_assets.defs.head_start import asset_with_head_start, second_process
from mixfunc_assets.defs.left_out import validation
from mixfunc_assets.errors import MixfuncError, NoResultError
from mixfunc_assets.store.database import LEFT_OUT, left_out


@dg.asset
def numbers(given: dg.ResourceParam[list]) -> pd.DataFrame:
    return pd.DataFrame({"number": given}) if given else left_out("None are given.")


@asset_with_head_start({"python"})
def doubled(numbers: pd.DataFrame, folder: dg.ResourceParam[Path]) -> pd.DataFrame:
    (folder / "begun").touch()
    deadline = time.monotonic() + 100
    while not (folder / "seen").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    if (numbers["number"] < 0).any():
        raise NoResultError("A number is negative.")
    return 2 * numbers.astype(int)


@dg.asset(deps=[numbers])
def meanwhile(folder: dg.ResourceParam[Path], given: dg.ResourceParam[list]) -> None:
    """It and `doubled` wait for each other, so neither ends unless they run side by side."""
    wait_for(lambda: not given or (folder / "begun").exists(), 100)
    (folder / "seen").touch()


def materialised(folder, given):
    resources = {"second_process": second_process, "folder": folder, "given": given}
    result = dg.materialize_to_memory([numbers, doubled, meanwhile], resources=resources)
    return result.output_for_node("doubled")


def test_other_assets_are_built_meanwhile(tmp_path):
    assert materialised(tmp_path, [1, 2])["number"].tolist() == [2, 4]


def test_an_asset_without_a_result_is_left_out_with_its_reason(tmp_path):
    assert materialised(tmp_path, [-1]).attrs[LEFT_OUT] == "A number is negative."


def test_nothing_is_computed_from_a_table_that_was_left_out(tmp_path):
    assert materialised(tmp_path, []).attrs[LEFT_OUT] == "None are given."
    assert not (tmp_path / "begun").exists()


def test_a_fault_in_the_second_process_fails_the_run(tmp_path):
    with pytest.raises(ValueError, match="non-finite"):
        materialised(tmp_path, [float("inf")])


def test_a_dead_process_fails_the_run_and_is_not_taken_for_a_failed_validation():
    @asset_with_head_start({"python"}, validation)
    def score(numbers: pd.DataFrame) -> pd.DataFrame:
        os.kill(os.getpid(), signal.SIGKILL)

    resources = {"second_process": second_process, "given": [1]}
    with pytest.raises(MixfuncError, match="lack of memory"):
        dg.materialize_to_memory([numbers, score], resources=resources)


FAILING = """
from functools import partial
from mixfunc_assets.compute import run_all
from mixfunc_assets.settings import Compute
try:
    run_all([partial(int, "x")] * 15, Compute(workers=2), "", "processes")
except ValueError:
    print("raised")
"""


def test_workers_run_no_script_of_the_working_directory_and_fail_quietly(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('a script of the user')")
    command = [sys.executable, "-P", "-c", FAILING]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("raised\n", "")


BUSY = """
import os, time
from mixfunc_assets.compute import processes
with processes(1) as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    pool.submit(time.sleep, 600).result()
"""


def test_a_busy_worker_ends_when_its_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", BUSY], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_for(lambda: not is_alive(worker), 20)
