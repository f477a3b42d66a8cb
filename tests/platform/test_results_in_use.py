"""Reading the results while a notebook has them open for writing."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import duckdb
import pytest

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.report.summary import summarise
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.results import open_results

NOTEBOOK = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1])
connection.execute("create table notes as select 'saved' as note")
connection.execute("begin; insert into notes values ('not committed')")
print(flush=True)
sys.stdin.read()
"""


@contextmanager
def notebook(path):
    command = [sys.executable, "-c", NOTEBOOK, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield


@pytest.fixture
def path(tmp_path):
    duckdb.connect(tmp_path / "mixfunc.duckdb").close()
    return tmp_path / "mixfunc.duckdb"


@pytest.mark.parametrize("is_link", [False, True])
def test_queries_see_what_the_notebook_committed_and_leave_no_copy(path, is_link, monkeypatch):
    if is_link:
        path.with_name("versions").mkdir()
        path.symlink_to(path.replace(path.with_name("versions") / path.name))
    (scratch := path.with_name("scratch")).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with notebook(path), open_results(path) as results:
        assert results.sql("from mixfunc.main.notes").fetchall() == [("saved",)]
        assert [folder.stat().st_mode & 0o077 for folder in scratch.iterdir()] == [0]
        for statement in ("drop table notes", f"from read_blob('{path}')"):
            with pytest.raises(duckdb.Error, match=r"read-only|disabled"):
                results.execute(statement)
    assert not list(scratch.iterdir())


def test_where_no_copy_can_be_made_it_says_what_to_close_and_a_run_still_ends_well(path):
    with duckdb.connect(path):
        with pytest.raises(MixfuncError, match="Close that connection"), open_results(path):
            pass
        assert "Close that connection" in dict(summarise(Warehouse(path.parent)))["Notice"]


def test_the_summary_is_the_same_beside_a_notebook(demo, tmp_path):
    warehouse = Warehouse(tmp_path)
    shutil.copy(demo / "mixfunc.duckdb", warehouse.published)
    alone = summarise(warehouse)
    with notebook(warehouse.published):
        assert summarise(warehouse) == alone
