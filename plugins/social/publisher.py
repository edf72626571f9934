"""Carries agents' posts to their real accounts, through the outbox, and brings back comments."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated

from msgspec import Meta

from agentlife.plugins.html_text import host_of
from agentlife.plugins.social.mastodon import Mastodon
from agentlife.plugins.social.services import Account, Comment, Service
from agentlife.plugins.social.weibo import WeiboApi, WeiboSite
from agentlife.sim.extend import Setup, SourceError
from agentlife.sim.extend.outbox import Outbox, OutgoingPost, Stage
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize

_WATCHED_POSTS = 3


@dataclass(frozen=True)
class SocialSettings:
    post_for_real: bool = False
    approve: bool = True
    minutes_between: Annotated[float, Meta(ge=0)] = 30
    per_day: Annotated[int, Meta(ge=1, le=300)] = 10
    accounts: tuple[Account, ...] = ()


@dataclass(frozen=True)
class _Line:
    """An account in use. `name` identifies it in the outbox, and holds no secret."""

    name: str
    service: Service


class Publisher:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._settings = setup.settings(SocialSettings)
        self._outbox = Outbox()
        self._lines: dict[str, _Line] = {}
        for account in self._settings.accounts:
            if normalize(account.agent) in self._lines:
                raise InputError(f"config, plugins.social: {account.agent} has two accounts")
            service = _service(setup, account)
            line = _Line(f"{account.agent} on {host_of(service.url)}", service)
            self._lines[normalize(account.agent)] = line
            if self._is_live(line):
                setup.report(line.name, "waiting", "not used yet")
            else:
                setup.report(line.name, "off", self._why_off(line))
        self._run = self._run_id() if self.is_live() and setup.run_dir else ""

    def is_live(self) -> bool:
        return any(map(self._is_live, self._lines.values()))

    def limit(self, agent: str) -> int:
        line = self._line(agent)
        return line.service.limit if line else 280

    def hand_in(self, agent: str, activity: str, text: str, reply_to: str = "") -> str:
        """Put a post in the outbox. Returns its stage, or nothing if it stays on this machine."""
        line = self._line(agent)
        if line is None:
            return ""
        # A run that resumes after a crash repeats the activity, perhaps in other words.
        occasion = (line.name, reply_to) if reply_to else (self._run, agent, activity)
        key = sha256(repr(occasion).encode()).hexdigest()[:32]
        # A model must not be able to summon strangers by name.
        words = re.sub(r"(?<![A-Za-z0-9])@", "＠", text)
        stage: Stage = "waiting" if self._settings.approve else "queued"
        self._outbox.add(key, self._run, line.name, agent, words, reply_to, stage)
        self._deliver(line)
        letters = self._outbox.letters()
        return next((letter.stage for letter in letters if letter.key == key), "failed")

    def deliver(self) -> None:
        """Send what is approved, as far as the rate limit allows."""
        for line in filter(self._is_live, self._lines.values()):
            self._deliver(line)

    def comments(self, agent: str) -> Iterator[tuple[OutgoingPost, Comment]]:
        """Comments on the latest posts that this run made for the agent."""
        line = self._line(agent)
        if line is None:
            return
        posts = [
            letter
            for letter in self._outbox.letters()
            if (letter.run, letter.account, letter.stage) == (self._run, line.name, "sent")
            and not letter.reply_to
        ]
        for letter in posts[-_WATCHED_POSTS:]:
            found = []
            with suppress(SourceError), self._setup.using(line.name):
                found = line.service.comments(letter.remote_id)
            yield from ((letter, comment) for comment in found)

    def check(self) -> None:
        for line in self._lines.values():
            off = "" if self._settings.post_for_real else "; post_for_real is off"
            with suppress(SourceError), self._setup.using(line.name, f"the login works{off}"):
                line.service.check()

    def _deliver(self, line: _Line) -> None:
        gap, per_day = self._settings.minutes_between * 60, self._settings.per_day
        if not (letter := self._outbox.claim(line.name, gap, per_day)):
            return
        try:
            with self._setup.using(line.name):
                remote_id = line.service.send(letter.text, letter.reply_to, letter.key)
        except SourceError as error:
            if error.sent:
                self._outbox.settle(letter, "unsure", error.detail)
            else:
                stage: Stage = "failed" if error.state == "invalid" else "queued"
                self._outbox.settle(letter, stage, error.detail)
        else:
            self._outbox.settle(letter, "sent", "", remote_id)

    def _line(self, agent: str) -> _Line | None:
        line = self._lines.get(normalize(agent))
        return line if line and self._run and self._is_live(line) else None

    def _is_live(self, line: _Line) -> bool:
        return not self._why_off(line)

    def _why_off(self, line: _Line) -> str:
        if not self._settings.post_for_real:
            return "post_for_real is off"
        if not self._setup.web.permits(line.service.url):
            return "the web is switched off"
        return "" if self._setup.may_post else "forks and experiments never post"

    def _run_id(self) -> str:
        """Kept in the run's folder, so that it survives a rename, a move and a copy."""
        assert self._setup.run_dir is not None
        file = self._setup.run_dir / "outbox-id"
        if not (file.exists() and file.read_text()):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(uuid.uuid4().hex)
        return file.read_text()


def _service(setup: Setup, account: Account) -> Service:
    service: Service
    if account.service == "mastodon":
        service, needed = Mastodon(setup.web, account, setup.language), ["server"]
    elif account.token:
        service, needed = WeiboApi(setup.web, account), ["uid", "link", "ip"]
    else:
        service, needed = WeiboSite(setup.web, account), ["uid"]
    where = f"config, plugins.social: the {account.service} account of {account.agent}"
    if missing := [key for key in needed if not getattr(account, key)]:
        raise InputError(f"{where} needs `{missing[0]}`")
    if not (service.url.startswith(("http://", "https://")) and host_of(service.url)):
        raise InputError(f"{where} needs an http(s) address as `server`")
    return service
