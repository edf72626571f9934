"""What every social service is asked to do, and how an account on one is configured."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from agentlife.plugins.records import Record


@dataclass(frozen=True)
class Account:
    agent: str
    service: Literal["mastodon", "weibo"]
    server: str = ""
    token: str = field(default="", repr=False)
    cookie: str = field(default="", repr=False)
    visibility: Literal["public", "unlisted", "private"] = "unlisted"
    uid: str = ""
    link: str = ""
    ip: str = ""


class Comment(Record):
    """`reply_to` is whatever the service needs in order to answer this comment."""

    id: str
    author: str
    text: str
    reply_to: str


class Service(Protocol):
    """Each method raises SourceError, with `sent` if the service may have acted."""

    url: str
    limit: int

    def send(self, text: str, reply_to: str, key: str) -> str:
        """Post, or reply to a comment. Returns the new post's id."""

    def comments(self, post_id: str) -> list[Comment]:
        """Other people's comments on one of the account's posts, oldest first."""

    def check(self) -> None:
        """Try the credential without posting."""
