"""A user's plugin that touches every public name of `agentlife.sim.extend` in release 0.1."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from agentlife.sim.extend import (
    Offer,
    Page,
    Plugin,
    Poll,
    Reply,
    Setup,
    Situation,
    SourceError,
    Status,
    Visit,
    Web,
    action,
)

STATES = "ok waiting dry limited expired blocked outage invalid refused offline off"
PERSONA = """
    name age job hobbies personality background routine goals home works_at starts_in starts_at
    wakes sleeps needs memories secrets relationships self_views played_by_human
    long_term_memory working_memory planning reflection
"""
reached = set()


@dataclass
class Settings:
    url: str = ""
    tables: str = "tables.txt"


@dataclass
class Tide:
    height: int


def has(thing, names):
    for name in names.split():
        getattr(thing, name)


def failure(work):
    try:
        work()
    except SourceError as error:
        return error
    raise AssertionError("no SourceError")


def look_at(situation: Situation) -> bool:
    assert isinstance(situation, Situation)
    has(situation.persona, PERSONA)
    assert all(
        0 <= situation.needs[n] <= 100 for n in ("food", "energy", "hygiene", "fun", "social")
    )
    assert 0 <= situation.minute_of_day < 1440 and isinstance(situation.bedtime, bool)
    assert situation.minutes_since("read_tides") >= 0
    assert situation.notes.get("page") in (None, "2")
    for post in situation.board:
        has(post, "id author text tick reply_to")
    reached.add("when")
    return True


@action(
    at=("computer",),
    aim="object",
    minutes=5,
    elastic=False,
    gains={"fun": 5, "social": 1, "food": 0, "energy": -1, "hygiene": 0},
    when=look_at,
    tags=("leisure", "work"),
    wording={"zh": {"does": "看潮汐表", "doing": "在看潮汐表", "did": "看了潮汐表"}},
    tool=True,
)
def read_tides(
    visit: Visit,
    port: str = "home",
    days: int = 1,
    depth: float = 1.5,
    aloud: bool = False,
    tide: Literal["high", "low"] = "high",
) -> None:
    """Read the tide table."""
    assert isinstance(visit, Visit) and isinstance(visit.plugin, Almanac)
    assert list(map(type, (port, days, depth, aloud, tide))) == [str, int, float, bool, str]
    assert (visit.agent, visit.persona.job, visit.language) == ("Ada", "surveyor", "en")
    assert visit.id and isinstance(visit.dice(), Random)
    assert visit.dice(purpose="a").random() == visit.dice("a").random()
    look_into(visit.memories)
    if visit.once(bool, lambda: visit.memories.marked("tides:1")):
        assert visit.memories.marked(mark="tides:2") and visit.notes["page"] == "2"
        first = next(post for post in visit.board if post.text == "Mind the tide.")
        visit.post(text="Ebb tide now.", reply_to=first.id)
        reached.add("second visit")
        return
    assert visit.once(shape=Tide, work=visit.plugin.tide) == Tide(3)
    offers = [Offer("Tides"), Offer(title="Surveying", summary="For a surveyor.")]
    assert (offers[1].title, offers[0].summary) == ("Surveying", "")
    assert visit.pick(purpose="headline", task="Choose one.", offers=offers) in (None, 0, 1)
    assert visit.pick("headline", "Choose one.", []) is None
    kept = visit.digest(purpose="page", task="Sum it up.", title="Tides", text="The tide is high.")
    assert isinstance(kept.text, str) and 1 <= kept.importance <= 10
    has(kept, "index mind")
    words = visit.write(
        purpose="post", task="Say so.", title="Tides", text="High.", offers=offers, limit=80
    )
    assert isinstance(words, str) and len(words) <= 80
    visit.log(line="Ada reads the tide table.")
    visit.show(heading="Reading", title="Tide table", text="High.", address="almanac:1")
    visit.remember(
        text="Ada read of tides.", importance=6, source="a", fact="High water is at three."
    )
    visit.mark("tides:1", "tides:2")
    visit.note(key="page", value="2")
    visit.post("Mind the tide.")
    visit.count(type="read", content="estuary", title="Tides")
    reached.add("tool")


def look_into(memories):
    (last,) = memories.recent(count=1)
    has(last, "id type text importance tick sources people place topic fact origin secret")
    assert len(memories) > 0 and memories.get(memory_id=last.id) == last
    assert "The tide turns at noon." in [each.text for each in memories.of_type("background")]
    ((_, scores),) = memories.recall(query="tide", count=1)
    has(scores, "id recency importance relevance")
    embeddings = memories.embeddings
    embeddings.expect(["tide"])
    assert embeddings.name == "lexical" and embeddings.ready()
    assert len(embeddings.vectors(["tide", "lamp"])) == 2


@action(elastic=True, tags=("chore", "care", "rest", "meal", "social"))
def trim_lamp(situation: Situation) -> None:
    """Trim the lamp."""
    look_at(situation)
    reached.add("plain")


@action(tool=True)
def signal(visit: Visit["Almanac"]) -> None:
    """Signal to a ship."""
    visit.fail(reason="the flag is torn", retry_minutes=30)


class Almanac(Plugin):
    actions = (read_tides, trim_lamp, signal)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup=setup)
        assert self.setup is setup and isinstance(setup, Setup) and isinstance(setup.web, Web)
        settings = setup.settings(shape=Settings)
        self.url = settings.url
        assert setup.path(typed=settings.tables) == setup.config_dir / "tables.txt"
        assert (setup.name, setup.language, setup.may_post) == ("almanac", "en", False)
        assert list(setup.user_feeds) == []
        if setup.run_dir is not None:
            assert setup.run_dir.is_dir()
            assert [(f.name, f.topic, f.url[:5]) for f in setup.feeds] == [
                ("Gazette", "news", "https")
            ]
        setup.withhold(action="read_tides", why="there is no table yet")
        setup.shelve(pages=lambda: [Page(title="Tides", text="High.", address="a:1", source="a")])
        make_values()

    def polls(self) -> list[Poll]:
        poll = Poll(name="tide", seconds=1800, run=self.poll)
        has(poll, "name seconds run")
        return [*super().polls(), poll]

    def tide(self) -> Tide:
        with self.setup.using(source="tide", detail="read"):
            reply = self.setup.web.get(
                url=f"{self.url}/tide",
                params={"day": "1"},
                headers={"X-Key": "k"},
                trusted=True,
                limit=1000,
                seconds=20,
            )
        assert isinstance(reply, Reply) and reply.url.startswith(self.url)
        assert (reply.status, reply.headers["content-type"]) == (200, "application/json")
        assert b"height" in reply.body
        return reply.json(shape=Tide)

    def poll(self) -> None:
        web, url = self.setup.web, self.url
        assert self.tide() == Tide(3)
        assert web.permits(url=url) and web.offline is False
        web.post(url=f"{url}/tide", form={"a": "1"}, headers={"X-Key": "k"}, trusted=True)
        assert web.post(f"{url}/tide", json={"a": 1}, trusted=True).status == 200
        assert failure(lambda: web.get(f"{url}/tide")).state == "refused"
        gone = failure(lambda: web.get(f"{url}/gone", trusted=True))
        assert (gone.state, gone.status, gone.body, gone.sent) == ("invalid", 410, b"gone", False)
        cause = SourceError("outage", "closed for the night")
        assert web.back_off(url=f"{url}/night", cause=cause, seconds=60) is cause
        assert failure(lambda: web.get(f"{url}/night", trusted=True)).detail == cause.detail
        assert Page("Tides", "High.", "a:1", "a") in self.setup.shelved()
        self.setup.withhold("read_tides", "")
        reached.add("poll")

    def check(self) -> None:
        super().check()
        for state in STATES.split():
            self.setup.report("tide", state)
        self.setup.report(source="tide", state="ok", detail="the almanac is sound")


def make_values():
    """What a plugin's own tests would build by hand."""
    status = Status(plugin="almanac", source="tide", state="dry", detail="nothing new")
    has(status, "plugin source state detail")
    assert status.ok and not Status("almanac", "tide", "outage").ok
    error = SourceError(state="limited", detail="slow down", status=429, body=b"x", sent=True)
    assert (str(error), error.status, error.body, error.sent) == ("slow down", 429, b"x", True)
    has(Page("Tides"), "title text address source")
    assert Reply(url="http://a.example", status=200, headers={}, body=b"3").json(int) == 3
    web = Web(settings=None, off=True, resolve=lambda host, port: [], now=lambda: 0.0)
    assert not web.permits("https://gazette.example/")
    setup = Setup(
        name="almanac",
        language="zh",
        web=web,
        feeds=(),
        user_feeds=(),
        run_dir=None,
        config_dir=Path(),
        may_post=False,
    )
    assert setup.settings(Settings) == Settings() and not Plugin(setup).actions
    situation = Situation(
        persona=None,
        needs={},
        minute_of_day=0,
        bedtime=False,
        minutes_since=len,
        notes={},
        board=(),
    )
    assert situation.minutes_since("ab") == 2
    has(read_tides, "run aim at minutes elastic gains when tags parameters wording tool")
    assert (read_tides.name, read_tides.does) == ("read_tides", "read the tide table")
