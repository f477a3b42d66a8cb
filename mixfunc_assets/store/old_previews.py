"""Removing the previews that the first release left in the history of runs.

They show single posts and trips. Dagster can delete only whole runs, so its files are edited.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

_DONE = ".old_previews_removed"
_PLACES = {"event_logs": "event", "asset_keys": "last_materialization"}


def remove_once(dagster_home: Path) -> None:
    if (dagster_home / _DONE).exists():
        return
    for path in dagster_home.glob("history/runs/*.db"):
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as events:
            events.create_function("without_previews", 1, _without_previews)
            tables = {name for (name,) in events.execute("select name from sqlite_master")}
            for table in tables & set(_PLACES):
                column = _PLACES[table]
                events.execute(
                    f"update {table} set {column} = without_previews({column}) "
                    f"""where {column} like '%"preview"%'"""
                )
            # Or the old text would stay in free pages and in the log.
            events.executescript("vacuum; pragma wal_checkpoint(truncate)")
    (dagster_home / _DONE).touch()


def _without_previews(event: str) -> str:
    def cleaned(record: dict[str, Any]) -> dict[str, Any]:
        if entries := record.get("metadata_entries"):
            record["metadata_entries"] = [e for e in entries if e["label"] != "preview"]
        record.pop("preview", None)
        return record

    return json.dumps(json.loads(event, object_hook=cleaned))
