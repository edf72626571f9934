"""An account on a Mastodon server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

import msgspec

from agentlife.plugins.html_text import plain
from agentlife.plugins.records import Record
from agentlife.plugins.social.services import Account, Comment
from agentlife.sim.extend import Reply, SourceError, Web, clean


class _Author(Record):
    id: str
    acct: str
    display_name: str = ""


class _Status(Record):
    id: str
    account: _Author
    content: str = ""
    visibility: str = "public"


class _Context(Record):
    descendants: list[_Status]


class _Refusal(Record):
    error: str


class Mastodon:
    limit = 280  # with a mention in front, still well within the usual 500

    def __init__(self, web: Web, account: Account, language: str) -> None:
        self._web, self._account = web, account
        self._language = language.partition("-")[0].lower()
        server = account.server.rstrip("/")
        self.url = server if "://" in server else f"https://{server}"

    def send(self, text: str, reply_to: str, key: str) -> str:
        form = {"status": text, "visibility": self._account.visibility, "language": self._language}
        if reply_to:
            form["in_reply_to_id"], _, acct = reply_to.partition(" ")
            form["status"] = f"@{acct} {text}"
        headers = self._headers() | {"Idempotency-Key": key}
        with _explained():
            url = f"{self.url}/api/v1/statuses"
            return self._web.post(url, form=form, headers=headers, trusted=True).json(_Status).id

    def comments(self, post_id: str) -> list[Comment]:
        path = f"statuses/{quote(post_id, safe='')}"
        replies = self._get(f"{path}/context").json(_Context).descendants
        own = self._get(path).json(_Status).account.id if replies else ""
        return [
            Comment(
                status.id,
                clean(status.account.display_name or status.account.acct, 40),
                _without_mentions(plain(status.content, 500)),
                f"{status.id} {clean(status.account.acct, 100).partition(' ')[0]}",
            )
            for status in replies
            # Agents repeat what they read, so they are not shown what was meant for fewer eyes.
            if status.account.id != own
            and status.visibility in ("public", "unlisted", self._account.visibility)
        ]

    def check(self) -> None:
        self._get("notifications?limit=1").json(list[dict[str, object]])

    def _get(self, path: str) -> Reply:
        with _explained():
            return self._web.get(f"{self.url}/api/v1/{path}", headers=self._headers(), trusted=True)

    def _headers(self) -> dict[str, str]:
        if not self._account.token:
            raise SourceError("expired", "no token: set `token` for this account")
        return {"Authorization": f"Bearer {self._account.token}"}


@contextmanager
def _explained() -> Iterator[None]:
    """Put the server's own reason in place of a bare status code."""
    try:
        yield
    except SourceError as error:
        with suppress(msgspec.DecodeError, UnicodeError):
            reason = msgspec.json.decode(error.body, type=_Refusal).error
            if error.status in (401, 403):
                detail = f"{reason}: make a new token under Preferences, Development"
                raise SourceError("expired", detail) from None
            if error.status in (404, 422):
                raise SourceError("invalid", reason, status=error.status) from None
        raise


def _without_mentions(text: str) -> str:
    while text.startswith("@") and " " in text:
        text = text.partition(" ")[2]
    return text
