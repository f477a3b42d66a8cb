"""Seconds of a first run and of the next month by the command, by Python and by the UI."""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from harness import scratch, timed_python, timed_run
from release import CASES

Refresh = Callable[[], object]

_WHERE = (
    "{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }"
)
_LAUNCH = """mutation($job: JobOrPipelineSelector!) {
    launchRun(executionParams: {selector: $job}) { ... on LaunchRunSuccess { run { id } } }
}"""
_STATUS = "query($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }"


@contextmanager
def command(folder: Path) -> Iterator[Refresh]:
    yield lambda: timed_run(folder)


@contextmanager
def python(folder: Path) -> Iterator[Refresh]:
    call = "import mixfunc_assets; mixfunc_assets.run('city.toml', warehouse='warehouse').zones"
    yield lambda: timed_python(["-c", call], folder)


@contextmanager
def ui(folder: Path) -> Iterator[Refresh]:
    """From launching the job `refresh` until the UI shows that it has succeeded."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask(query: str, **variables: object) -> dict:
        body = json.dumps({"query": query, "variables": variables}).encode()
        address, kind = f"http://127.0.0.1:{port}/graphql", {"Content-Type": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(address, body, kind)) as answer:
            return next(iter(json.load(answer)["data"].values()))

    def refresh() -> None:
        names = {
            "repositoryName": found["name"],
            "repositoryLocationName": found["location"]["name"],
        }
        run = ask(_LAUNCH, job=names | {"jobName": "refresh"})["run"]
        while (status := ask(_STATUS, id=run["id"])["status"]) != "SUCCESS":
            if status in ("FAILURE", "CANCELED"):
                sys.exit("The run failed.")
            time.sleep(0.25)

    serve = [sys.executable, "-m", "mixfunc_assets", "ui", "city.toml", "--port", str(port)]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            found = None
            while not found and server.poll() is None:
                time.sleep(0.25)
                with suppress(OSError, ValueError):
                    [found] = ask(_WHERE)["nodes"]
            yield refresh
        finally:
            server.terminate()


def main() -> None:
    ways = {way.__name__: way for way in (command, python, ui)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=["small", "papers-scale"], default=["small"])
    parser.add_argument("--ways", nargs="+", choices=ways, default=list(ways))
    options = parser.parse_args()
    seconds = {}
    for case in options.cases:
        for name in options.ways:
            next_month = CASES[case](folder := scratch(case))
            shutil.rmtree(folder / "warehouse", ignore_errors=True)
            began = time.perf_counter()
            with ways[name](folder) as refresh:
                found = {"start": time.perf_counter() - began, "first run": _timed(refresh)}
                next_month()
                seconds[case, name] = found | {"next month": _timed(refresh)}
    print(pd.DataFrame(seconds).T.round(1).to_string())


def _timed(refresh: Refresh) -> float:
    began = time.perf_counter()
    refresh()
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
