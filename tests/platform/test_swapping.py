"""Replacing the published file under clients in other processes."""

import io
import os
import subprocess
import sys

import duckdb
import pytest

from mixfunc_assets.store.swapping import copy_whole, next_version

CLIENT = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
for line in sys.stdin:
    print(connection.execute(line).fetchall(), flush=True)
"""


class Client:
    def __init__(self, path, mode):
        command = [sys.executable, "-c", CLIENT, path, mode]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.ask("select 1")

    def ask(self, sql):
        print(sql, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def kill(self):
        self.process.kill()
        self.process.wait()


def publish(path, version):
    with next_version(path) as (draft, notice), duckdb.connect() as connection:
        options = "" if draft.exists() else "(storage_version 'v1.0.0')"
        connection.execute(f"attach '{draft}' as new {options}")
        connection.execute(f"create or replace table new.zones as select {version} as version")
    return notice


def read(path, table):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.sql(f"from {table}").fetchall()


@pytest.fixture
def path(tmp_path):
    publish(tmp_path / "mixfunc.duckdb", 1)
    return tmp_path / "mixfunc.duckdb"


def test_a_reader_neither_blocks_nor_sees_half_a_refresh(path):
    reader = Client(path, "read")
    assert publish(path, 2) is None
    assert reader.ask("from zones") == "[(1,)]"
    assert read(path, "zones") == [(2,)]
    assert not path.is_symlink()
    reader.kill()


def test_a_crashed_writers_tables_stay_and_its_log_is_not_replayed(path):
    writer = Client(path, "write")
    writer.ask(
        "create table mine as select 7; create view seen as from zones; insert into "
        "zones values (9)"
    )
    writer.kill()
    assert path.with_suffix(".duckdb.wal").exists()
    publish(path, 2)
    assert (read(path, "zones"), read(path, "mine"), read(path, "seen")) == ([(2,)], [(7,)], [(2,)])


@pytest.mark.parametrize("writes_first", [True, False])
def test_a_writer_that_stays_connected_cannot_touch_the_new_file(path, writes_first):
    writer = Client(path, "write")
    if writes_first:
        writer.ask("create table mine as select 7")
    assert "what it writes from now on" in publish(path, 2)
    writer.ask("create table late as select 8; checkpoint; insert into zones values (9)")
    assert read(path, "zones") == [(2,)]
    writer.kill()
    publish(path, 3)
    assert read(path, "zones") == [(3,)]
    assert list(path.parent.glob("versions/2*/*")) == [path.resolve()]
    assert not writes_first or read(path, "mine") == [(7,)]
    assert [read(old, "late") for old in path.parent.glob("versions/before-*/*.duckdb")] == [[(8,)]]


@pytest.mark.parametrize("mode", ["read", "write"])
def test_a_private_file_and_its_draft_stay_private(path, mode):
    path.chmod(0o600)
    client = Client(path, mode)
    with next_version(path) as (draft, _):
        assert draft.parent.stat().st_mode & 0o077 == 0
    client.kill()
    publish(path, 2)
    assert {file.stat().st_mode & 0o777 for file in path.parent.rglob("*.duckdb")} == {0o600}


def test_a_damaged_file_is_kept_aside(path):
    path.write_bytes(b"not a database")
    assert "could not be opened" in publish(path, 2)
    assert read(path, "zones") == [(2,)]
    assert [old.read_bytes() for old in path.parent.glob("versions/*/*")] == [b"not a database"]


def test_a_file_that_is_written_while_it_is_copied_is_copied_again(path, tmp_path):
    before = path.read_bytes()
    publish(path, 2)
    after = path.read_bytes()
    path.write_bytes(before)
    os.utime(path, (0, 0))

    class WrittenOnceRead(io.FileIO):
        def read(self, size):
            if not (block := super().read(size)) and path.stat().st_mtime == 0:
                path.write_bytes(after)
            return block

    with WrittenOnceRead(path) as file:
        assert copy_whole(file, path, tmp_path / "copy.duckdb")
    assert read(tmp_path / "copy.duckdb", "zones") == [(2,)]
