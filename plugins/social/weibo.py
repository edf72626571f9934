"""An account on Weibo: through its website with a cookie, or its official API with a token."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from agentlife.plugins.cookies import cookie_value
from agentlife.plugins.html_text import BROWSER
from agentlife.plugins.records import Record
from agentlife.plugins.social.services import Account, Comment
from agentlife.sim.extend import Reply, SourceError, Web, clean

T = TypeVar("T")

_LENGTH = 140


class _User(Record):
    idstr: str = ""
    screen_name: str = ""


class _Entry(Record):
    """A post or a comment. The website calls its words `text_raw`, and the API `text`."""

    idstr: str
    text_raw: str = ""
    text: str = ""
    user: _User = _User()
    comments: list[_Entry] = []


class _Envelope(Record):
    ok: int
    msg: str = ""
    message: str = ""
    data: Any = None


class WeiboSite:
    limit = _LENGTH

    def __init__(self, web: Web, account: Account) -> None:
        self._web, self._account = web, account
        self.url = account.server.rstrip("/") or "https://weibo.com"

    def send(self, text: str, reply_to: str, key: str) -> str:
        if reply_to:
            post_id, _, comment_id = reply_to.partition(" ")
            self._post("comments/reply", {"id": post_id, "cid": comment_id, "comment": text})
            return ""
        return _shaped(
            self._post("statuses/update", {"content": text, "visible": "0"}), _Entry
        ).idstr

    def comments(self, post_id: str) -> list[Comment]:
        params = {"id": post_id, "count": "20", "is_reload": "1", "is_show_bulletin": "2"}
        params |= {"is_mix": "0", "fetch_level": "0"}
        top = _shaped(self._get("statuses/buildComments", params) or [], list[_Entry])
        entries = [entry for first in top for entry in (first, *first.comments)]
        return _comments(entries, post_id, self._account.uid)

    def check(self) -> None:
        self._get("statuses/mymblog", {"page": "1", "feature": "0"})

    def _get(self, path: str, params: dict[str, str]) -> Any:
        params = params | {"uid": self._account.uid}
        url = f"{self.url}/ajax/{path}"
        return _opened(self._web.get(url, params=params, headers=self._headers(), trusted=True))

    def _post(self, path: str, form: dict[str, str]) -> Any:
        url = f"{self.url}/ajax/{path}"
        return _opened(self._web.post(url, form=form, headers=self._headers(), trusted=True))

    def _headers(self) -> dict[str, str]:
        cookie = self._account.cookie
        if not (token := cookie_value(cookie, "XSRF-TOKEN")):
            raise SourceError("expired", "no XSRF-TOKEN in `cookie`: copy the whole Cookie header")
        return BROWSER | {"Cookie": cookie, "X-XSRF-TOKEN": token, "Referer": f"{self.url}/"}


def _opened(reply: Reply) -> Any:
    envelope = reply.json(_Envelope)
    if envelope.ok == -100:
        raise SourceError("expired", "the cookie has expired: log in and copy it again")
    if envelope.ok != 1:
        raise SourceError("invalid", f"Weibo refuses: {envelope.msg or envelope.message}")
    return envelope.data


def _shaped(data: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise SourceError("invalid", f"an unexpected reply: {error}", sent=True) from None


class _ApiError(Record):
    error: str
    error_code: int


class _ApiComments(Record):
    comments: list[_Entry]


class WeiboApi:
    def __init__(self, web: Web, account: Account) -> None:
        self._web, self._account = web, account
        self.url = account.server.rstrip("/") or "https://api.weibo.com"
        self.limit = max(20, _LENGTH - len(account.link) - 1)

    def send(self, text: str, reply_to: str, key: str) -> str:
        form = {"access_token": self._account.token, "rip": self._account.ip}
        if reply_to:
            path, (post_id, _, comment_id) = "comments/reply", reply_to.partition(" ")
            form |= {"id": post_id, "cid": comment_id, "comment": text}
        else:
            path, form["status"] = "statuses/share", f"{text} {self._account.link}"
        url = f"{self.url}/2/{path}.json"
        return _checked(lambda: self._web.post(url, form=form, trusted=True)).json(_Entry).idstr

    def comments(self, post_id: str) -> list[Comment]:
        found = self._get("comments/show", {"id": post_id, "count": "20"}).json(_ApiComments)
        return _comments(found.comments, post_id, self._account.uid)

    def check(self) -> None:
        self._get("account/get_uid", {}).json(dict[str, object])

    def _get(self, path: str, params: dict[str, str]) -> Reply:
        url, params = f"{self.url}/2/{path}.json", params | {"access_token": self._account.token}
        return _checked(lambda: self._web.get(url, params=params, trusted=True))


def _checked(request: Callable[[], Reply]) -> Reply:
    """The API's own error, whichever status it comes under."""
    try:
        reply = request()
    except SourceError as error:
        if not error.sent:
            _raise_api_error(error.body)
        raise
    _raise_api_error(reply.body)
    return reply


def _raise_api_error(body: bytes) -> None:
    with suppress(msgspec.DecodeError, UnicodeError):
        refusal = msgspec.json.decode(body, type=_ApiError, strict=False)
        detail = f"Weibo error {refusal.error_code}: {refusal.error}"
        if 21300 < refusal.error_code < 21400:
            raise SourceError("expired", f"{detail}; authorise the app again") from None
        raise SourceError("limited" if refusal.error_code == 10023 else "invalid", detail) from None


def _comments(entries: list[_Entry], post_id: str, own: str) -> list[Comment]:
    return [
        Comment(
            entry.idstr,
            clean(entry.user.screen_name, 40),
            clean(entry.text_raw or entry.text, 500),
            f"{post_id} {entry.idstr}",
        )
        for entry in sorted(entries, key=lambda entry: (len(entry.idstr), entry.idstr))
        if entry.user.idstr != own
    ]
