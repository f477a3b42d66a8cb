"""The sensor, the schedule and a backfill against the real daemon of `mixfunc ui`."""

import json
import signal
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import dagster as dg
import psutil
import pytest
from helpers import drop_last_rows, query, small_city
from ui_process import descendants, in_background, stop, wait_for
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mixfunc_assets.defs.instance import open_instance
from mixfunc_assets.defs.raw_files import report_files
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness


@contextmanager
def serving(settings, stop_with):
    """Yields a function that posts GraphQL to the UI's server."""

    def graphql(text, **variables):
        body = json.dumps({"query": text, "variables": variables}).encode()
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request, timeout=300) as response:
            return json.load(response)["data"]

    with in_background(settings) as (ui, port):
        wait_for(lambda: graphql("{ assetNodes { id } }")["assetNodes"])
        only_its_own_pages_get_in(ui, port)
        yield graphql
        stop(ui, stop_with)


def only_its_own_pages_get_in(ui, port):
    listening = {
        tuple(connection.laddr)
        for process in descendants(ui)
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", port)}

    own, other = f"http://127.0.0.1:{port}", "http://127.0.0.1:1"
    for route in ("/", "/graphql?query={version}", "/server_info", "/favicon.ico"):
        tunnel = {"Host": "localhost:8080", "Origin": "http://localhost:8080"}
        urllib.request.urlopen(urllib.request.Request(own + route, headers=tunnel)).close()
        for foreign in ({"Host": "example.test"}, {"Origin": other}):
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(urllib.request.Request(own + route, headers=foreign))

    address, options = f"ws://127.0.0.1:{port}/graphql", {"subprotocols": ["graphql-ws"]}
    with connect(address, origin=own, **options) as socket:
        socket.send(json.dumps({"type": "connection_init"}))
        assert json.loads(socket.recv(60))["type"] == "connection_ack"
    with pytest.raises(InvalidStatus, match="403"), connect(address, origin=other, **options):
        pass


def finished(instance, **tags):
    runs = instance.get_runs(
        dg.RunsFilter(tags={f"dagster/{name}": value for name, value in tags.items()})
    )
    return runs if runs and all(run.is_finished for run in runs) else None


def departures(warehouse):
    return query(warehouse.root, "from zones")["departures"].sum()


def stale(graphql):
    nodes = graphql("{ assetNodes { assetKey { path } staleStatus isMaterializable } }")
    own = [node for node in nodes["assetNodes"] if node["isMaterializable"]]
    return {node["assetKey"]["path"][0] for node in own if node["staleStatus"] != "FRESH"}


def switch_sensor(instance, status):
    [state] = [s for s in instance.all_instigator_state() if s.instigator_name == "new_files"]
    instance.update_instigator_state(state.with_status(type(state.status)[status]))


def test_sensor_backfill_and_schedule(tmp_path):
    settings, warehouse = small_city(tmp_path), Warehouse(tmp_path / "warehouse")
    may = (tmp_path / "trips/2024-05.csv").rename(tmp_path / "later.csv")
    with open_instance(warehouse) as instance:
        with serving(settings, stop_with=signal.SIGTERM) as graphql:
            [run] = wait_for(lambda: finished(instance, sensor_name="new_files"))
            assert run.is_success
            assert Freshness(load_city(settings), warehouse).is_current
            [drawn] = wait_for(
                lambda: instance.fetch_observations(dg.AssetKey("zone_functions"), 1).records
            )
            assert "data:image/png" in drawn.asset_observation.metadata["figure"].value
            assert not stale(graphql)

            # With the sensor off, March is corrected and May arrives. The backfill omits May.
            switch_sensor(instance, "STOPPED")
            drop_last_rows(tmp_path / "trips/2024-03.csv", 100)
            may.rename(tmp_path / "trips/2024-05.csv")
            report_files(instance, Freshness(load_city(settings), warehouse))
            assert "trips_files" in stale(graphql)
            backfill_all(instance, graphql, ["2024-03", "2024-04"])
            assert departures(warehouse) == 3 * 6000 - 100
            assert Freshness(load_city(settings), warehouse).is_current
            assert not stale(graphql)

        # The daemon is down over the first of the month, and a month's file is corrected.
        past = time.time() - 35 * 86400
        [state] = [s for s in instance.all_instigator_state() if s.instigator_name != "new_files"]
        assert state.is_running
        data = state.instigator_data._replace(start_timestamp=past, last_iteration_timestamp=past)
        instance.update_instigator_state(state.with_data(data))
        drop_last_rows(tmp_path / "trips/2024-04.csv", 10)
        with serving(settings, stop_with=signal.SIGKILL):
            [run] = wait_for(lambda: finished(instance, schedule_name="monthly_refresh"))
        assert run.is_success
        assert departures(warehouse) == 3 * 6000 - 110


def backfill_all(instance, graphql, months):
    """What the UI's button "Materialize all" launches."""
    nodes = graphql("{ assetNodes { isMaterializable assetKey { path } } }")["assetNodes"]
    launched = graphql(
        "mutation($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) "
        "{ ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }",
        p={
            "assetSelection": [node["assetKey"] for node in nodes if node["isMaterializable"]],
            "partitionNames": months,
        },
    )
    backfill = launched["launchPartitionBackfill"]["backfillId"]
    wait_for(lambda: instance.get_backfill(backfill).status.name != "REQUESTED", 600)
    assert instance.get_backfill(backfill).status.name == "COMPLETED_SUCCESS"
