"""Networks with a proxy. Names go to an injected resolver, and requests to a loopback proxy."""

import os
import socket
import threading

import httpx
import pytest

from agentlife.sim.extend import SourceError, Web, http_exchange
from agentlife.sim.extend.web import WebSettings
from tests.support.web import reply


@pytest.fixture(autouse=True)
def only_the_proxy_is_contacted(server, monkeypatch):
    connect = socket.create_connection

    def checked(address, *args, **how):
        assert address == ("127.0.0.1", server.port)
        return connect(address, *args, **how)

    monkeypatch.setattr(socket, "create_connection", checked)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    server.routes["/rss"] = reply("news")


def no_dns(host, port):
    raise socket.gaierror


def answering(*found):
    return lambda host, port: list(found)


def state_of(web, url):
    with pytest.raises(SourceError) as caught:
        web.get(url)
    return caught.value.state


@pytest.mark.parametrize(
    "resolve",
    [
        no_dns,
        lambda host, port: threading.Event().wait(30),
        answering("198.18.0.7"),
        answering("fc00::7", "198.19.255.1"),
    ],
    ids=["no DNS", "hanging DNS", "fake address", "fake addresses"],
)
def test_a_proxy_resolves_names(server, resolve):
    web = Web(WebSettings(proxy=server.url, timeout=4), resolve=resolve)
    assert web.get("http://news.example/rss").body == b"news"
    assert server.received[0].headers["host"] == "news.example"


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_the_environment_names_the_proxy_and_its_exceptions(server, monkeypatch, variable):
    monkeypatch.setenv(variable, server.host)
    monkeypatch.setenv("no_proxy", "direct.example")
    assert Web(resolve=no_dns).get("http://news.example/rss").body == b"news"
    assert state_of(Web(resolve=no_dns), "http://direct.example/rss") == "offline"


def test_a_fake_address_is_accepted_for_a_name_with_no_proxy_set(monkeypatch):
    def exchange(request, addresses, proxy, deadline, limit):
        return httpx.Response(200), f"{addresses} {proxy!r}".encode()

    monkeypatch.setattr(http_exchange, "exchange", exchange)
    assert Web(resolve=answering("198.18.0.7")).get("http://a.example").body == b"['198.18.0.7'] ''"


@pytest.mark.parametrize(
    ("host", "found"),
    [
        ("198.18.0.7", ["198.18.0.7"]),
        ("0xc6.0x12.7", ["198.18.0.7"]),
        ("3323068423", ["198.18.0.7"]),
        ("[::ffff:198.18.0.7]", ["::ffff:198.18.0.7"]),
        ("10.0.0.7", ["10.0.0.7"]),
        ("nas.lan", ["198.18.0.7"]),
        ("printer", ["198.18.0.7"]),
        ("inside.example", ["10.0.0.7"]),
        ("inside.example", ["198.18.0.7", "10.0.0.7"]),
    ],
)
def test_private_addresses_and_local_names_never_reach_the_proxy(server, host, found):
    settings, url = WebSettings(proxy=server.url), f"http://{host}/rss"
    assert state_of(Web(settings, resolve=answering(*found)), url) == "refused"
    if not host.endswith(".example"):
        assert state_of(Web(settings, resolve=no_dns), url) == "offline"
    assert not server.received
