"""The one HTTP client: timeouts, size caps, back-off, verified TLS and the address rules."""

from __future__ import annotations

import re
import threading
import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import TYPE_CHECKING, Annotated, Any, TypeVar
from urllib.parse import urljoin, urlsplit

import msgspec

from agentlife.sim.extend import addresses
from agentlife.sim.extend.status import SourceError
from agentlife.sim.threads import Hung, within

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

LIMIT = 5_000_000
_REDIRECTS = 5
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_ASKED_PAUSE = 30.0, 1800.0, 6 * 3600.0
_BOT_CHECK = re.compile(
    rb"<title>[^<]{0,60}(just a moment|attention required|access denied|captcha|are you a robot"
    rb"|security check|" + "安全验证|验证码|访问验证".encode() + rb")|cf-chl-|cf_chl_opt",
    re.IGNORECASE,
)
_BOT_CHECK_PATH = re.compile(r"/(antispider|captcha)(/|\?|$)")


@dataclass(frozen=True)
class WebSettings:
    contact: str = ""
    allow: tuple[str, ...] = ()
    proxy: str = ""
    timeout: Annotated[float, msgspec.Meta(gt=0, le=30)] = 10.0


@dataclass(frozen=True)
class Reply:
    """A 2xx or 304 reply. Header names are in lower case."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self, shape: type[T]) -> T:
        """The body as `shape`. A web page in its place is a block page."""
        host = urlsplit(self.url).hostname
        try:
            return msgspec.json.decode(self.body, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            if self.body.lstrip().startswith(b"<"):
                raise SourceError("blocked", f"{host} sent a web page", sent=True) from None
            detail = f"{host} sent an unexpected reply: {error}"
            raise SourceError("invalid", detail, sent=True) from None


@dataclass(frozen=True)
class _Pause:
    until: float
    length: float
    cause: SourceError


class Web:
    """Every failure is a SourceError. Pass `trusted` only for an address that the user gave."""

    def __init__(
        self,
        settings: WebSettings | None = None,
        *,
        off: bool = False,
        resolve: Callable[[str, int], list[str]] = addresses.resolve,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings = settings or WebSettings()
        self._off = off
        self._resolve = resolve
        self._now = now
        self._pauses: dict[str, _Pause] = {}
        self._lock = threading.Lock()
        self._reached = self._missed = False

    @property
    def offline(self) -> bool:
        """Whether the network was tried, and nothing on it has ever answered."""
        return self._missed and not self._reached

    def permits(self, url: str) -> bool:
        """False if the web is switched off and `url` is beyond this machine."""
        try:
            return not self._off or addresses.is_this_machine(_place(url)[0])
        except SourceError:
            return True  # a request will say what is wrong with it

    def get(
        self,
        url: str,
        *,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        trusted: bool = False,
        limit: int = LIMIT,
        seconds: float = inf,
    ) -> Reply:
        """`limit` caps the body in bytes, and `seconds` can shorten the configured timeout."""
        return self._request("GET", url, headers, trusted, limit, seconds, params=params)

    def post(
        self,
        url: str,
        *,
        form: Mapping[str, str] | None = None,
        json: object = None,
        headers: Mapping[str, str] | None = None,
        trusted: bool = False,
    ) -> Reply:
        """Sent at most once, and never redirected."""
        return self._request("POST", url, headers, trusted, LIMIT, inf, data=form, json=json)

    def back_off(self, url: str, cause: SourceError, seconds: float = 0) -> SourceError:
        """Leave a source alone for a while, longer each time. Returns `cause`, to be raised."""
        host, port, path = _place(url)
        key = f"{host}:{port}" + ("" if cause.state == "limited" else path)
        with self._lock:
            now, last = self._now(), self._pauses.pop(key, None)
            again = last is not None and now < last.until + _LONGEST_PAUSE
            length = min(last.length * 2, _LONGEST_PAUSE) if last and again else _FIRST_PAUSE
            wait = min(seconds, _LONGEST_ASKED_PAUSE) if seconds > 0 else length
            self._pauses[key] = _Pause(now + wait, length, cause)
            if len(self._pauses) > 1000:
                del self._pauses[next(iter(self._pauses))]
        return cause

    def _request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None,
        trusted: bool,
        limit: int,
        seconds: float,
        **parts: Any,
    ) -> Reply:
        deadline = time.monotonic() + min(seconds, self._settings.timeout)
        for _ in range(_REDIRECTS + 1):
            host, port, path = _place(url)
            if not self.permits(url):
                raise SourceError("off", "the web is switched off")
            for key in (f"{host}:{port}", f"{host}:{port}{path}"):
                if (pause := self._pauses.get(key)) and self._now() < pause.until:
                    raise SourceError(pause.cause.state, pause.cause.detail)
            try:
                response, body = self._send(method, url, headers, trusted, deadline, limit, parts)
            except SourceError as error:
                self._missed |= error.state == "offline"
                if error.sent or error.state in ("outage", "offline"):
                    self.back_off(url, error)
                raise
            self._reached |= not addresses.is_this_machine(host)
            if not (response.has_redirect_location and method == "GET"):
                return self._accept(url, response, body)
            if _BOT_CHECK_PATH.search(response.headers["location"]):
                raise self.back_off(url, SourceError("blocked", f"{host} shows a bot check"))
            try:
                url = urljoin(url, response.headers["location"])
            except ValueError:
                raise SourceError("invalid", f"{host} redirects to a bad address") from None
            trusted, parts = False, {}
            if _place(url)[:2] != (host, port):
                headers = None  # credentials stay with the host they were meant for
        raise SourceError("invalid", f"{host} redirects in circles")

    def _send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None,
        trusted: bool,
        deadline: float,
        limit: int,
        parts: Mapping[str, Any],
    ) -> tuple[httpx.Response, bytes]:
        import httpx

        from agentlife.sim.extend.http_exchange import exchange

        contact = f" ({self._settings.contact})" if self._settings.contact else ""
        usual = {
            "User-Agent": f"agentlife-tui/0.1{contact}",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
        }
        try:
            request = httpx.Request(method, url, headers=usual | dict(headers or {}), **parts)
        except (httpx.InvalidURL, ValueError):
            raise SourceError("invalid", "the address or a header is malformed") from None
        if request.url.userinfo:
            login = f"{request.url.username}:{request.url.password}".encode()
            request.headers["Authorization"] = f"Basic {b64encode(login).decode()}"
        # The host is taken from the request, so that what is checked is what is contacted.
        host, port = request.url.raw_host.decode("ascii"), _place(url)[1]
        proxy = self._proxy(request.url.scheme, host)
        # Behind a proxy, this machine may have no working DNS. The proxy then finds the name.
        delegated = proxy and addresses.is_public_name(host)
        seconds = max(deadline - time.monotonic(), 0.1) / (4 if delegated else 1)
        try:
            found = within(seconds, lambda: self._resolve(host, port))
        except (OSError, UnicodeError, Hung):
            if not delegated:
                raise SourceError("offline", f"cannot look up {host}") from None
            found = []
        public = addresses.leads_outside(host, found)
        if not (public or trusted or {host, f"{host}:{port}"} & set(self._settings.allow)):
            detail = f"{host} is not a public address; to use it, add it to plugins.web.allow"
            raise SourceError("refused", detail)
        return exchange(request, found, proxy if public else "", deadline, limit)

    def _proxy(self, scheme: str, host: str) -> str:
        from urllib.request import getproxies, proxy_bypass

        usual = {} if proxy_bypass(host) else getproxies()
        proxy = self._settings.proxy or usual.get(scheme) or usual.get("all", "")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    def _accept(self, url: str, response: httpx.Response, body: bytes) -> Reply:
        status, host = response.status_code, _place(url)[0]
        headers = dict(response.headers.items())
        page = "html" in headers.get("content-type", "") and len(body) < 200_000
        feed = re.search(rb"<(rss|feed|rdf:RDF)[\s>]", body[:2000])
        if status == 429:
            error = SourceError("limited", f"{host} asks for fewer requests (429)")
        elif page and not feed and _BOT_CHECK.search(body):
            error = SourceError("blocked", f"{host} shows a bot check")
        elif response.is_success or status == 304:
            return Reply(url, status, headers, body)
        elif status == 401:
            error = SourceError("expired", f"{host} does not accept the login (401)")
        elif status in (403, 451):
            error = SourceError("blocked", f"{host} refuses the request ({status})")
        elif status >= 500:
            error = SourceError("outage", f"{host} is out of order ({status})", sent=True)
        else:
            detail = f"{host} answers {status} {response.reason_phrase}"
            error = SourceError("invalid", detail, sent=status < 400)
        error.status, error.body = status, body[:4000]
        if error.state in ("limited", "blocked", "outage"):
            self.back_off(url, error, _asked_pause(headers) if status in (429, 503) else 0)
        raise error


def _place(url: str) -> tuple[str, int, str]:
    """Host, port and path. Refuses all but http(s)."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            port = parts.port or (443 if parts.scheme == "https" else 80)
            return parts.hostname, port, parts.path or "/"
    raise SourceError("refused", "not an http(s) address")


def _asked_pause(headers: Mapping[str, str]) -> float:
    from email.utils import parsedate_to_datetime

    asked = headers.get("retry-after") or headers.get("x-ratelimit-reset", "")
    if asked.isdecimal():
        return float(asked)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return parse(asked).timestamp() - time.time()
    return 0
