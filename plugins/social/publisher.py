"""Carries agents' posts to their real accounts, through the outbox, and brings back comments."""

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
from agentlife.sim.extend import InputError, Outbox, OutgoingPost, Setup, SourceError, normalize

_WATCHED_POSTS = 3


@dataclass(frozen=True)
class SocialSettings:
    post_for_real: bool = False
    approve: bool = True
    minutes_between: Annotated[float, Meta(ge=0)] = 30
    per_day: Annotated[int, Meta(ge=1, le=300)] = 10
    accounts: tuple[Account, ...] = ()


@dataclass(frozen=True)
class _LinkedAccount:
    """An account in use. `name` identifies it in the outbox, and holds no secret."""

    name: str
    service: Service


class Publisher:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._settings = setup.settings(SocialSettings)
        self._outbox = Outbox()
        self._links: dict[str, _LinkedAccount] = {}
        for account in self._settings.accounts:
            if normalize(account.agent) in self._links:
                raise InputError(f"config, plugins.social: {account.agent} has two accounts")
            service = _service(setup, account)
            link = _LinkedAccount(f"{account.agent} on {host_of(service.url)}", service)
            self._links[normalize(account.agent)] = link
            if self._is_live(link):
                setup.report(link.name, "waiting", "not used yet")
            else:
                setup.report(link.name, "off", self._why_off(link))
        self._run = self._run_id() if self.is_live() and setup.run_dir else ""

    def is_live(self) -> bool:
        return any(map(self._is_live, self._links.values()))

    def limit(self, agent: str) -> int:
        link = self._link(agent)
        return link.service.limit if link else 280

    def submit(self, agent: str, activity: str, text: str, reply_to: str = "") -> str:
        """Put a post in the outbox. Returns its stage, or nothing if it stays on this machine."""
        link = self._link(agent)
        if link is None:
            return ""
        # A run that resumes after a crash repeats the activity, perhaps in other words.
        occasion = (link.name, reply_to) if reply_to else (self._run, agent, activity)
        key = sha256(repr(occasion).encode()).hexdigest()[:32]
        # A model must not be able to summon strangers by name.
        words = re.sub(r"(?<![A-Za-z0-9])@", "＠", text)
        self._outbox.add(key, self._run, link.name, agent, words, reply_to, self._settings.approve)
        self._deliver(link)
        posts = self._outbox.posts()
        return next((post.stage for post in posts if post.key == key), "failed")

    def deliver(self) -> None:
        """Send what is approved, as far as the rate limit allows."""
        for link in filter(self._is_live, self._links.values()):
            self._deliver(link)

    def comments(self, agent: str) -> Iterator[tuple[OutgoingPost, Comment]]:
        """Comments on the latest posts that this run made for the agent."""
        link = self._link(agent)
        if link is None:
            return
        posts = [
            post
            for post in self._outbox.posts()
            if (post.run, post.account, post.stage) == (self._run, link.name, "sent")
            and not post.reply_to
        ]
        for post in posts[-_WATCHED_POSTS:]:
            found = []
            with suppress(SourceError), self._setup.using(link.name):
                found = link.service.comments(post.remote_id)
            yield from ((post, comment) for comment in found)

    def check(self) -> None:
        for link in self._links.values():
            off = "" if self._settings.post_for_real else "; post_for_real is off"
            with suppress(SourceError), self._setup.using(link.name, f"the login works{off}"):
                link.service.check()

    def _deliver(self, link: _LinkedAccount) -> None:
        gap, per_day = self._settings.minutes_between * 60, self._settings.per_day
        if not (post := self._outbox.claim(link.name, gap, per_day)):
            return
        try:
            with self._setup.using(link.name):
                remote_id = link.service.send(post.text, post.reply_to, post.key)
        except SourceError as error:
            if error.sent:
                self._outbox.settle(post, "unsure", error.detail)
            else:
                refused = error.state == "invalid"
                self._outbox.settle(post, "failed" if refused else "queued", error.detail)
        else:
            self._outbox.settle(post, "sent", "", remote_id)

    def _link(self, agent: str) -> _LinkedAccount | None:
        link = self._links.get(normalize(agent))
        return link if link and self._run and self._is_live(link) else None

    def _is_live(self, link: _LinkedAccount) -> bool:
        return not self._why_off(link)

    def _why_off(self, link: _LinkedAccount) -> str:
        if not self._settings.post_for_real:
            return "post_for_real is off"
        if not self._setup.web.permits(link.service.url):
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
