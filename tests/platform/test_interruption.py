"""Ctrl-C as a terminal sends it: to every process of a run."""

import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import COMMAND, mixfunc, query, small_city
from ui_process import descendants, is_alive, wait_for

ENDLESS_QUERY = "select sum(hash(range)) as total from range(10_000_000_000_000)"
# DuckDB raises an error of its own in place of the interrupt.
ASSET = f'''
import dagster as dg
import duckdb
import pandas as pd

@dg.asset
def endless(zones: pd.DataFrame) -> pd.DataFrame:
    with duckdb.connect() as connection:
        open("BEGUN", "w").close()
        return connection.sql("{ENDLESS_QUERY}").df()
'''
# dbt leaves its thread inside DuckDB.
MODEL = f"""
{{{{ config(materialized='table', pre_hook="copy (select 1) to 'BEGUN'") }}}}
{ENDLESS_QUERY}
"""


@pytest.mark.parametrize(
    ("name", "code"), [("endless.py", ASSET), ("models/endless.sql", MODEL)], ids=["asset", "dbt"]
)
def test_a_run_ends_quietly_with_all_its_processes_and_the_next_completes(tmp_path, name, code):
    settings = small_city(tmp_path, '\n[extensions]\nfolder = "own"')
    own, begun = tmp_path / "own" / name, tmp_path / "begun"
    own.parent.mkdir(parents=True)
    own.write_text(code.replace("BEGUN", str(begun)))
    with (
        (tmp_path / "output").open("w") as output,
        subprocess.Popen([*COMMAND, "run", settings], stderr=output, start_new_session=True) as run,
    ):
        try:
            wait_for(lambda: begun.exists() or run.poll() is not None)
            time.sleep(1)
            children = descendants(run)
            os.killpg(run.pid, signal.SIGINT)
            assert run.wait(60) == 130
        finally:
            run.kill()
    wait_for(lambda: not any(map(is_alive, children)), 20)
    assert "Traceback" not in (tmp_path / "output").read_text()

    own.unlink()
    mixfunc("run", settings)
    assert len(query(tmp_path / "warehouse", "from zone_functions"))


ENDS_ITS_CHILD = """
import os, signal, time
from mixfunc_assets.interruption import ending_quietly
with ending_quietly():
    # As Dagster does during a step, in which a user's pool of processes may end its workers.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    if not os.fork():
        signal.raise_signal(signal.SIGTERM)
        time.sleep(60)
    os.wait()
    raise SystemExit("a fault of its own")
"""


def test_a_signal_to_a_forked_child_is_not_taken_for_ctrl_c():
    done = subprocess.run([sys.executable, "-c", ENDS_ITS_CHILD], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "a fault of its own\n")
