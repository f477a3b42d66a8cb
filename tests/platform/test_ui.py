"""How `mixfunc ui` starts and stops, and whom it answers."""

import asyncio
import signal
import socket
import subprocess

import pytest
from helpers import small_city
from ui_process import descendants, in_background, stop, wait_for

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.service.ui import serve
from mixfunc_assets.service.ui_guard import local_only
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return small_city(tmp_path_factory.mktemp("city"), trips_per_month=100)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"])
def test_a_signal_during_start_up_leaves_no_process(settings, name):
    with in_background(settings) as (ui, _):
        wait_for(lambda: descendants(ui), 60)
        stop(ui, signal.Signals[name])


def test_under_nohup_it_outlives_the_terminal(settings):
    with in_background(settings, hang_up=signal.SIG_IGN) as (ui, _):
        wait_for(lambda: descendants(ui), 60)
        ui.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            ui.wait(1)


def test_it_fails_when_its_server_dies_so_that_a_service_manager_restarts_it(settings):
    with in_background(settings) as (ui, _):
        wait_for(lambda: descendants(ui), 60)[0].kill()
        assert ui.wait(20) == 1


def test_a_port_that_is_taken_is_named_with_the_way_out(settings):
    city = load_city(settings)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(MixfuncError, match=f"Port {port} is in use.*--port"):
            serve(city, Warehouse.of(city), port)


def reaches_the_app(kind, headers, query=b""):
    reached = []

    async def app(scope, receive, send):
        reached.append(scope)

    async def send(message):
        assert message.get("status", 403) == 403

    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": kind, "method": "GET", "headers": pairs, "query_string": query}
    asyncio.run(local_only(app)(scope, None, send))
    return bool(reached)


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("host", "origin", "is_answered"),
    [
        ("127.0.0.1:3000", None, True),
        ("localhost:8080", "http://localhost:8080", True),
        ("[::1]:8080", "http://[::1]:8080", True),
        ("LOCALHOST", "http://localhost", True),
        ("example.test:3000", None, False),
        ("example.test:3000", "http://example.test:3000", False),
        ("localhost.example.test", None, False),
        ("localhost:3000@example.test", None, False),
        ("", None, False),
        ("localhost:3000", "http://example.test", False),
        ("localhost:3000", "http://localhost:8888", False),
        ("localhost:3000", "null", False),
    ],
)
def test_only_loopback_names_and_their_own_pages_are_answered(kind, host, origin, is_answered):
    headers = {"host": host} | ({"origin": origin} if origin else {})
    assert reaches_the_app(kind, headers) == is_answered


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_another_page_may_link_to_the_ui_but_not_embed_or_query_it(site):
    def asks(destination, query=b""):
        headers = {"host": "localhost:3000", "sec-fetch-site": site, "sec-fetch-dest": destination}
        return reaches_the_app("http", headers, query)

    assert asks("document")
    assert not asks("document", b"query={version}")
    assert not asks("image", b"query={version}")
    assert not asks("iframe")
