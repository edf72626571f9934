"""A loopback server that stands in for any outside service."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)


def reply(body=b"", status=200, **headers):
    """Text is served as HTML, and a list or a dict as JSON. An iterator is streamed."""
    if isinstance(body, dict | list):
        body, headers = json.dumps(body).encode(), {"content_type": "application/json"} | headers
    elif isinstance(body, str):
        body, headers = body.encode(), {"content_type": "text/html; charset=utf-8"} | headers
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, body


HANG_UP = (None, {}, b"")


class StandIn:
    """`routes` maps a path to a `reply`, or to a function from the request to one."""

    def __init__(self, routes=None, tls=None):
        self.routes, self.received = dict(routes or {}), []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def at(self, path):
        return [request for request in self.received if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, parts = self.server.stand_in, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Received(self.command, parts.path, dict(parse_qsl(parts.query)), headers, body)
        stand_in.received.append(request)
        route = stand_in.routes.get(parts.path, reply("Not found", 404))
        status, headers, body = route(request) if callable(route) else route
        with suppress(OSError):
            if status:
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def rss(*items, title="Test Gazette", base="https://gazette.example", encoding="utf-8"):
    """A feed of (title, summary) pairs."""
    entries = "".join(
        f"<item><title>{escape(headline)}</title><description>{escape(summary)}</description>"
        f"<link>{base}/{number}</link></item>"
        for number, (headline, summary) in enumerate(items)
    )
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        f'<rss version="2.0"><channel><title>{title}</title>{entries}</channel></rss>'
    ).encode(encoding)
