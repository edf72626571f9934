"""One HTTP exchange with an address that has been checked, within a deadline and a size."""

import errno
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import httpx

from agentlife.sim.extend.status import SourceError


def exchange(
    request: httpx.Request, addresses: Sequence[str], proxy: str, deadline: float, limit: int
) -> tuple[httpx.Response, bytes]:
    """Connects to `addresses` itself, so a second look-up cannot name a different machine."""
    host = request.url.raw_host.decode("ascii")
    if proxy:
        return _attempt(request, host, proxy, deadline, limit, 1)
    request.extensions["sni_hostname"] = host
    named = request.url
    # One address of each family: a machine often has a route for only one.
    *others, last = {":" in address: address for address in reversed(addresses)}.values()
    for address in others:
        request.url = named.copy_with(host=address)
        try:
            return _attempt(request, host, "", deadline, limit, 3)
        except SourceError as error:
            if error.sent:
                raise
    request.url = named.copy_with(host=last)
    return _attempt(request, host, "", deadline, limit, 1)


def _attempt(
    request: httpx.Request, host: str, proxy: str, deadline: float, limit: int, share: int
) -> tuple[httpx.Response, bytes]:
    left = max(deadline - time.monotonic(), 0.01)
    request.extensions["timeout"] = httpx.Timeout(left, connect=left / share).as_dict()
    # The default context takes a tenth of a second to load, and plain HTTP never uses it.
    secure = request.url.scheme == "https" or proxy.startswith("https")
    context = _tls() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        transport = httpx.HTTPTransport(verify=context, proxy=proxy or None)
    except (ValueError, ImportError, httpx.InvalidURL):
        raise SourceError("invalid", "the proxy is unusable; give an http:// proxy") from None
    try:
        with (
            transport,
            _cut_off(request, left),
            closing(transport.handle_request(request)) as response,
        ):
            body = _read(response, host, limit)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise _unconnected(error, host, bool(proxy)) from None
    except httpx.LocalProtocolError:
        raise SourceError("invalid", f"a header for {host} holds a line break") from None
    except httpx.TransportError:
        cause = "took too long" if time.monotonic() >= deadline else "dropped the connection"
        raise SourceError("outage", f"{host} {cause}", sent=True) from None
    if time.monotonic() >= deadline:
        raise SourceError("outage", f"{host} took too long", sent=True)
    return response, body


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@contextmanager
def _cut_off(request: httpx.Request, seconds: float) -> Iterator[None]:
    """Timeouts count for each read, so they never stop a server that drips. This does."""
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def cut() -> None:
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    request.extensions["trace"] = trace
    timer = threading.Timer(seconds, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        for connection in sockets:
            connection.close()


def _read(response: httpx.Response, host: str, limit: int) -> bytes:
    too_big = SourceError("invalid", f"{host} sent more than {limit / 1e6:g} MB", sent=True)
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_big
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > limit:
            raise too_big
    if body and response.headers.get("content-encoding", "").lower() in ("gzip", "deflate"):
        try:
            unpacked = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, limit + 1)
        except zlib.error:
            raise SourceError("invalid", f"{host} sent damaged data", sent=True) from None
        if len(unpacked) > limit:
            raise too_big
        return unpacked
    return bytes(body)


def _unconnected(error: BaseException, host: str, proxied: bool) -> SourceError:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return SourceError("refused", f"the certificate of {host}: {cause.verify_message}")
        if isinstance(cause, ssl.SSLError):
            return SourceError("outage", f"no secure connection to {host}")
        if isinstance(cause, OSError) and cause.errno == errno.ENETUNREACH:
            return SourceError("offline", f"no route to {host}")
        cause = cause.__cause__ or cause.__context__
    return SourceError("outage", f"{host} does not answer{' through the proxy' * proxied}")
