"""The social plugin: agents post, read the board, and answer comments."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from agentlife.plugins.phrases import listed, say, wording
from agentlife.plugins.reading import on_the_mind
from agentlife.plugins.records import Record
from agentlife.plugins.social.publisher import Publisher
from agentlife.sim.extend import Offer, Plugin, Poll, Post, Setup, Situation, Visit, action, clean

# The newest post by others that the agent has seen, and the last comment to it that it has read.
_SEEN, _ANSWERED = "board.seen", "board.answered"
_HAS_ACCOUNT = "board.account"
_REPLIES_A_VISIT = 3
_POSTS_A_VISIT = 4
# Agents would otherwise comment on everything, and answer one another for ever.
_DEEPEST_THREAD, _CROWDED, _CHANCE_OF_A_WORD = 2, 2, 0.5


class BoardMessage(Record):
    """A comment to the agent, or someone's post. One from a real service has `remote` for `id`."""

    author: str
    text: str
    on: str = ""
    id: int = 0
    remote: str = ""
    reply_to: str = ""
    answerable: bool = True
    by_agent: bool = False


@action(
    at=("computer",),
    minutes=10,
    gains={"social": 10, "fun": 4},
    when=lambda situation: situation.minutes_since("post") >= 480,
    tags=("leisure",),
    wording=wording("post"),
    tool=True,
)
def post(visit: Visit[Social]) -> None:
    """Write a post online."""
    language, publisher = visit.language, visit.plugin.publisher
    context = visit.once(str, lambda: on_the_mind(visit))
    own = visit.once(list[str], lambda: _own_posts(visit.board, visit.agent)[-5:])
    visit.show(say(language, "board.writing"))
    task, limit = say(language, "board.task_post"), publisher.limit(visit.agent)
    text = visit.write("post", task, text=context, offers=[Offer(t) for t in own], limit=limit)
    if not text or text in own:
        visit.fail(say(language, "board.nothing_to_say"), retry_minutes=240)
    visit.post(text)
    visit.show(say(language, "board.writing"), text=text)
    visit.count("post", text)
    visit.log(say(language, "board.posted", name=visit.agent, text=text))
    visit.remember(say(language, "board.memory_posted", name=visit.agent, text=text), 3)
    if stage := publisher.submit(visit.agent, visit.id, text):
        visit.note(_HAS_ACCOUNT, "yes")
        visit.log(say(language, f"board.outbox.{stage}"))


def _has_something_to_read(situation: Situation) -> bool:
    name, since = situation.persona.name, situation.minutes_since("check_comments")
    if comments := _comments_to(name, situation.board, situation.notes):
        return since >= (240 if all(comment.author for comment in comments) else 5)
    unread = _posts_of_others(name, situation.board, situation.notes)
    return since >= 360 and bool(unread or situation.notes.get(_HAS_ACCOUNT))


@action(
    at=("computer",),
    minutes=10,
    gains={"social": 12, "fun": 4},
    when=_has_something_to_read,
    tags=("leisure", "comments"),
    wording=wording("check_comments"),
    tool=True,
)
def check_comments(visit: Visit[Social]) -> None:
    """Read new posts and comments online, and reply."""
    comments = visit.once(list[BoardMessage], lambda: _new_comments(visit))
    posts = visit.once(list[BoardMessage], lambda: _new_posts(visit))
    if not comments and not posts:
        visit.log(say(visit.language, "board.quiet", name=visit.agent))
    for comment in comments:
        if comment.remote:
            visit.mark(comment.remote)
        else:
            visit.note(_ANSWERED, str(comment.id))
        _take_in(visit, comment, "comment", 4 if comment.by_agent else 6)
        if comment.answerable:
            fields = {"name": visit.agent, "author": comment.author, "text": comment.text}
            visit.log(say(visit.language, "board.read_comment", **fields))
            _answer(visit, comment, "board.task_reply")
    if glanced := [comment.author for comment in comments if not comment.answerable]:
        authors = listed(visit.language, glanced)
        visit.log(say(visit.language, "board.read_comments", name=visit.agent, authors=authors))
    if posts:
        visit.note(_SEEN, str(posts[-1].id))
        for remark in posts:
            _take_in(visit, remark, "post", 3)
        authors = listed(visit.language, (remark.author for remark in posts))
        visit.log(say(visit.language, "board.read_posts", name=visit.agent, authors=authors))
        if (chosen := visit.dice().choice(posts)).answerable:
            _answer(visit, chosen, "board.task_comment")


def _take_in(visit: Visit[Social], remark: BoardMessage, kind: str, importance: int) -> None:
    fields = {"name": visit.agent, "author": remark.author, "text": remark.text}
    source = remark.remote or f"board:{remark.id}"
    is_news = not remark.by_agent and not _asks(remark.text)
    fact = say(visit.language, "board.fact", **fields) if is_news else ""
    memory = say(visit.language, f"board.memory_{kind}", **fields, on=clean(remark.on, 80))
    visit.remember(memory, importance, source=source, fact=fact)


def _answer(visit: Visit[Social], remark: BoardMessage, task: str) -> None:
    language, publisher = visit.language, visit.plugin.publisher
    visit.show(say(language, "board.reading"), remark.author, remark.text)
    text = visit.write(
        "reply",
        say(language, task),
        title=remark.author,
        text=remark.text,
        offers=[Offer(remark.on)] if remark.on else [],
        limit=publisher.limit(visit.agent) if remark.remote else 280,
    )
    fields = {"name": visit.agent, "author": remark.author, "text": text}
    if not text:
        return
    visit.show(say(language, "board.replying"), remark.author, text)
    visit.count("post", text)
    visit.log(say(language, "board.replied", **fields))
    visit.remember(say(language, "board.memory_replied", **fields), 3)
    if not remark.remote:
        visit.post(text, remark.id)
    elif stage := visit.once(
        str, lambda: publisher.submit(visit.agent, visit.id, text, remark.reply_to)
    ):
        visit.log(say(language, f"board.outbox.{stage}"))


def _new_comments(visit: Visit[Social]) -> list[BoardMessage]:
    by_id = {entry.id: entry for entry in visit.board}
    remarks = []
    unread = _comments_to(visit.agent, visit.board, visit.notes)
    # The user's comment does not wait behind a backlog of agents' small talk.
    small_talk = all(comment.author for comment in unread)
    for comment in unread:
        thread = _above(comment, by_id)
        on = next(entry.text for entry in thread if entry.author == visit.agent)
        author = comment.author or say(visit.language, "board.visitor")
        by_agent = bool(comment.author)
        invites = _asks(comment.text) or _feels_like(visit, comment)
        answerable = not by_agent or (small_talk and invites and len(thread) < _DEEPEST_THREAD)
        remarks.append(
            BoardMessage(author, comment.text, on, comment.id, "", "", answerable, by_agent)
        )
    for outgoing, found in visit.plugin.publisher.comments(visit.agent):
        mark = f"comment:{outgoing.account}:{found.id}"
        if found.text and not visit.memories.marked(mark):
            remarks.append(
                BoardMessage(found.author, found.text, outgoing.text, 0, mark, found.reply_to)
            )
    too_many = [i for i, remark in enumerate(remarks) if remark.answerable][_REPLIES_A_VISIT:]
    return remarks[: too_many[0]] if too_many else remarks


def _new_posts(visit: Visit[Social]) -> list[BoardMessage]:
    remarks = []
    for entry in _posts_of_others(visit.agent, visit.board, visit.notes)[-_POSTS_A_VISIT:]:
        crowded = sum(other.reply_to == entry.id for other in visit.board) >= _CROWDED
        answerable = not crowded and _feels_like(visit, entry)
        remarks.append(
            BoardMessage(entry.author, entry.text, "", entry.id, "", "", answerable, True)
        )
    return remarks


def _asks(text: str) -> bool:
    return text.endswith(("?", "？"))


def _feels_like(visit: Visit[Social], entry: Post) -> bool:
    return visit.dice(str(entry.id)).random() < _CHANCE_OF_A_WORD


def _comments_to(name: str, board: Sequence[Post], notes: Mapping[str, str]) -> list[Post]:
    """Unread comments whose nearest agent above them in the thread is `name`."""
    answered, by_id = int(notes.get(_ANSWERED, 0)), {entry.id: entry for entry in board}
    return [
        entry
        for entry in board
        if entry.id > answered
        and entry.author != name
        and next((above.author for above in _above(entry, by_id) if above.author), "") == name
    ]


def _posts_of_others(name: str, board: Sequence[Post], notes: Mapping[str, str]) -> list[Post]:
    seen = int(notes.get(_SEEN, 0))
    return [e for e in board if e.id > seen and e.author != name and not e.reply_to]


def _own_posts(board: Sequence[Post], name: str) -> list[str]:
    return [entry.text for entry in board if entry.author == name and not entry.reply_to]


def _above(entry: Post, by_id: Mapping[int, Post]) -> list[Post]:
    """What a comment answers, what that answers, and so on up to the post."""
    thread = []
    while entry.reply_to in by_id and entry.reply_to < entry.id:
        entry = by_id[entry.reply_to]
        thread.append(entry)
    return thread


class Social(Plugin):
    actions = (post, check_comments)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        setup.report("board", "ok", "on this machine")
        self.publisher = Publisher(setup)

    def polls(self) -> Iterable[Poll]:
        if self.publisher.is_live():
            yield Poll("outbox", 30, self.publisher.deliver)

    def check(self) -> None:
        self.publisher.check()
