import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest

from agentlife.sim.extend import SourceError, Web, http_exchange
from agentlife.sim.extend.addresses import is_public
from agentlife.sim.extend.web import WebSettings
from tests.support.web import HANG_UP, StandIn, reply


def fault(web, url, **how):
    with pytest.raises(SourceError) as caught:
        web.get(url, **{"trusted": True} | how)
    return caught.value


def drip(first=b""):
    yield first
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    ("served", "state", "words"),
    [
        (reply("slow down", 429), "limited", "429"),
        (reply("no", 401), "expired", "login"),
        (reply("no", 403), "blocked", "403"),
        (reply("<title>Just a moment...</title>", 503), "blocked", "bot check"),
        (reply("<title>安全验证</title>"), "blocked", "bot check"),
        (reply(status=302, location="/antispider/?from=x"), "blocked", "bot check"),
        (reply("oops", 500), "outage", "500"),
        (reply("gone", 404), "invalid", "404"),
        (HANG_UP, "outage", "dropped"),
        (reply(content_length="999999999"), "invalid", "more than 5 MB"),
        (reply(itertools.repeat(b"x" * 65536)), "invalid", "more than 5 MB"),
        (reply(gzip.compress(bytes(20_000_000)), content_encoding="gzip"), "invalid", "more than"),
        (reply(b"not packed", content_encoding="gzip"), "invalid", "damaged"),
        (reply(status=302, location="file:///nowhere"), "refused", "http(s)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_gets_its_own_status(server, served, state, words):
    server.routes["/"] = served
    error = fault(Web(off=True), server.url)
    assert error.state == state
    assert words in error.detail


@pytest.mark.parametrize(
    "served", [reply(drip()), (None, {}, drip(b"HTTP/1.1 200 OK\r\nX: "))], ids=["body", "headers"]
)
def test_a_server_that_drips_for_ever_is_cut_off(server, served):
    server.routes["/"] = served
    assert "took too long" in fault(Web(WebSettings(timeout=2), off=True), server.url).detail


def test_a_packed_body_is_unpacked_and_the_contact_is_given(server):
    server.routes["/"] = reply(gzip.compress(b"hello"), content_encoding="gzip")
    web = Web(WebSettings(contact="me@home.example"), off=True)
    assert web.get(server.url, trusted=True).body == b"hello"
    assert "(me@home.example)" in server.received[0].headers["user-agent"]


@pytest.mark.parametrize("header", ["retry_after", "x_ratelimit_reset"])
def test_a_429_is_obeyed_for_as_long_as_it_asks(server, header):
    reset = (datetime.now(UTC) + timedelta(seconds=3000)).isoformat()
    server.routes["/"] = reply("wait", 429, **{header: "3000" if "retry" in header else reset})
    now = 0
    web = Web(off=True, now=lambda: now)
    fault(web, server.url)
    now = 2000
    assert fault(web, f"{server.url}/other").state == "limited"
    assert len(server.received) == 1
    now, server.routes["/"] = 3001, reply("fine")
    assert web.get(server.url, trusted=True).body == b"fine"


def test_pauses_double_while_an_outage_lasts(server):
    server.routes["/"] = reply("oops", 502)
    clock, tried = [0], []
    web = Web(off=True, now=lambda: clock[0])
    for clock[0] in range(0, 220, 10):
        fault(web, server.url)
        tried += [clock[0]] * (len(server.received) - len(tried))
    assert tried == [0, 30, 90, 210]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "172.16.0.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "192.0.0.100", "::1", "::", "fe80::1", "fd00::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::a00:1"),
    ],
)
def test_private_addresses_are_told_from_public_ones(address):
    assert not is_public(address)
    assert is_public("93.184.215.14") and is_public("2a00:1450::1")


def test_only_the_user_may_name_a_private_address(server):
    server.routes["/"] = reply("inside")
    disguised = Web(resolve=lambda host, port: ["127.0.0.1"])
    for web, url in ((Web(off=True), server.url), (disguised, f"http://a.example:{server.port}")):
        assert fault(web, url, trusted=False).state == "refused"
    assert not server.received
    assert Web(WebSettings(allow=(server.host,)), off=True).get(server.url).body == b"inside"


def test_the_address_that_was_checked_is_the_one_contacted(server):
    server.routes["/"] = reply("here")
    web = Web(resolve=lambda host, port: ["127.0.0.1"])
    assert web.get(f"http://me:pw@a.example:{server.port}/", trusted=True).body == b"here"
    assert server.received[0].headers["host"] == f"a.example:{server.port}"
    assert server.received[0].headers["authorization"] == "Basic bWU6cHc="


def test_a_redirect_inherits_neither_trust_nor_credentials(server):
    with StandIn({"/": reply("elsewhere")}) as other:
        server.routes["/"] = reply(status=302, location=other.url)
        assert fault(Web(off=True), server.url).state == "refused"
        assert not other.received
        web = Web(WebSettings(allow=(other.host,)), off=True)
        assert web.get(server.url, headers={"Cookie": "a=b"}, trusted=True).body == b"elsewhere"
        assert "cookie" not in other.received[0].headers


def test_redirects_end(server):
    server.routes["/"] = reply(status=302, location="/")
    assert "circles" in fault(Web(WebSettings(allow=(server.host,)), off=True), server.url).detail


def test_with_the_web_off_no_name_is_even_looked_up():
    asked = []
    web = Web(off=True, resolve=lambda host, port: asked.append(host) or [])
    assert fault(web, "https://a.example/").state == "off"
    assert not asked


def test_no_network_is_told_from_an_outage():
    def nothing(host, port):
        raise socket.gaierror

    web = Web(resolve=nothing)
    assert fault(web, "https://a.example/").state == "offline"
    assert web.offline


def test_a_broken_credential_is_not_repeated_in_the_message(server):
    for secret in ("hunter2\nX: y", "hunter2密"):
        error = fault(Web(off=True), server.url, headers={"Cookie": secret})
        assert "hunter2" not in error.detail and not error.sent


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_certificates_are_verified_against_the_name(tmp_path, monkeypatch):

    pem = tmp_path / "own.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own"
    names = ["-addext", "subjectAltName=DNS:own.example", "-keyout", pem, "-out", pem]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    web = Web(resolve=lambda host, port: ["127.0.0.1"])
    with StandIn({"/": reply("secure")}, tls) as server:
        assert "certificate" in fault(web, f"https://own.example:{server.port}").detail
        monkeypatch.setattr(http_exchange, "_tls", lambda: ssl.create_default_context(cafile=pem))
        assert "certificate" in fault(web, f"https://other.example:{server.port}").detail
        assert web.get(f"https://own.example:{server.port}", trusted=True).body == b"secure"
