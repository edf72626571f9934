"""A day plan as the model writes it: blocks that each last until the next begins."""

import re
import unicodedata

from msgspec.structs import replace

from agentlife.sim.engine.questions.types import KnownPlace
from agentlife.sim.minds.llm import reply_schema
from agentlife.sim.minds.llm.action_list import ActionList
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest
from agentlife.sim.text.sentences import sentences
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Block, Commitment, Goal
from agentlife.worldmaps.text import normalize
from agentlife.worldmaps.times import format_time_of_day

_TIME = re.compile(
    r"(?<!\d)(\d{1,2})(?:[:.点时h]?(\d\d)|(点半))?(?!\d)\s*([ap]\.?m)?", re.IGNORECASE
)
_FEWEST_BLOCKS, _MOST_BLOCKS, _HOURS_A_BLOCK = 3, 14, 3
_PLACES_SHOWN = 20


class DayPlanFormat:
    def __init__(
        self, page: PromptSections, menu: ActionList, goals: list[Goal], start: int, end: int
    ) -> None:
        self._page, self._menu, self._goals = page, menu, goals
        self._start, self._end = start, end
        self._least = 0

    def show_places(self) -> None:
        page = self._page
        page.section("places", map(self._place, likeliest_places(page)))

    def show_fixed_hours(self) -> None:
        """What the timetable holds for today, or that it is a day off."""
        page, brief = self._page, self._page.brief
        lines = [
            self._fixed(each) for each in brief.timetable if each.start is not None and each.end
        ]
        if brief.profile.occupation and all(each.kind != "work" for each in brief.timetable):
            lines.append(page.say("fixed.day_off"))
        if young := [name for name, doer in brief.housemates.items() if doer != "adult"]:
            lines += [page.say("fixed.cares_for", names=page.listed(young))] * (
                brief.doer == "adult"
            )
        page.section("fixed", lines)

    def _fixed(self, commitment: Commitment) -> str:
        page, place = self._page, commitment.place
        hours = _hours((commitment.start or 0, commitment.end or 0))
        what = page.book.get(f"fixed.{commitment.kind}", commitment.what)
        what = page.book.get(f"fixed.{what}", what) if commitment.kind == "meal" else what
        travel = next((p.travel for p in page.brief.places if p.name == place and p.away), 0)
        key = "away" if travel else "at" if place else "anywhere"
        return page.say(f"fixed.{key}", hours=hours, what=what, place=place, minutes=travel)

    def field(self, least: int = 0) -> Field:
        hint = self._page.hint
        # With `least`, a whole day hangs on the reply, which is worth the tokens for the list.
        places = [place.name for place in likeliest_places(self._page)] if least else []
        actions = [*self._menu.actions, ""] if least else []
        hours = self._page.brief.clock.minutes(self._end - self._start) // 60
        self._least = least and max(least, min(hours // _HOURS_A_BLOCK, _FEWEST_BLOCKS))
        fields = {
            "from": reply_schema.text("HH:MM"),
            "what": reply_schema.text(hint("what")),
            "at": _named(places, hint("place")),
            "do": _named(actions, hint("main_action")),
        }
        if self._goals:
            fields["goal"] = reply_schema.whole(hint("goal"))
        return reply_schema.many(reply_schema.shape(fields), _MOST_BLOCKS, self._least)

    def read(self, reply: Filled) -> tuple[Block, ...]:
        begun: dict[int, Block] = {}
        for entry in reply.entries("plan"):
            complete = entry.text("what") and minute_of_day(entry.text("from")) is not None
            start = self._tick(entry) if complete or not reply.last_chance else None
            if start is not None:
                begun[start] = self._block(entry, start)
        starts, clock = sorted(begun), self._page.brief.clock
        if starts and self._least:
            late = clock.minutes(starts[0] - self._start) > 60 * _HOURS_A_BLOCK
            if late or len(starts) < self._least:
                raise Unusable("short_plan", least=self._least, start=clock.hhmm(self._start))
        ends = [*starts[1:], self._end]
        return tuple(replace(begun[at], end=end) for at, end in zip(starts, ends, strict=False))

    def _tick(self, entry: Filled) -> int | None:
        """A time just gone means now, and one at bedtime or later is dropped."""
        clock, given = self._page.brief.clock, entry.text("from")
        minute = minute_of_day(given)
        if minute is None:
            raise Unusable("no_time", given=given)
        tick = clock.next_at(minute, self._start)
        if tick < self._end:
            return tick
        gone = (clock.minute_of_day(self._start) - minute) % MINUTES_A_DAY
        return self._start if gone < clock.minutes(tick - self._end) else None

    def _block(self, entry: Filled, start: int) -> Block:
        brief, given = self._page.brief, entry.text("at")
        what = sentences(entry.text("what", 90, required=True))[0].rstrip(".。,，;；")
        venues = {occasion.name: occasion.place for occasion in brief.occasions}
        known = [brief.place, *(each.name for each in brief.places), *venues, *venues.values()]
        place = closest(given, known) or ""
        if given and not place:
            names = (each.name for each in likeliest_places(self._page))
            raise Unusable("no_place", given=given, choices=" | ".join(names))
        if normalize(what) == normalize(place):  # a place is no activity
            what = self._menu.wording(entry.text("do")) or what
        if self._page.shows("past", what):  # a small model fills its plan with memories
            raise Unusable("past", given=what)
        number = entry.whole("goal", 0, 99)
        # What is not on offer now, such as lunch after breakfast, may be by then.
        planned = (block.action for block in brief.blocks if block.action)
        action = self._menu.action(entry.text("do")) or closest(entry.text("do"), planned) or ""
        if self._goals:
            goal = self._goals[number - 1].id if 1 <= number <= len(self._goals) else 0
        else:  # in a revision, the same work at the same place still serves the same goal
            alike = (b.goal for b in brief.blocks if (b.action, b.place) == (action, place))
            goal = next(alike, 0)
        return Block(start, self._end, what, venues.get(place, place), action, goal)

    def _place(self, place: KnownPlace) -> str:
        about = "" if place.home else self._page.clip(place.description, 50)
        brief, name = self._page.brief, place.name
        if place.days and brief.clock.time(self._start).weekday() not in place.days:
            name = self._page.say("fixed.closed", place=name)
        elif place.hours:
            name = self._page.say("fixed.open", place=name, hours=_hours(place.hours))
        return f"{name}: {about}" if about else name


def _named(choices: list[str], hint: str) -> Field:
    return reply_schema.one_of(choices, hint) if choices else reply_schema.text(hint)


def _hours(ends: tuple[int, int]) -> str:
    return "-".join(format_time_of_day(minute % MINUTES_A_DAY) for minute in ends)


def likeliest_places(page: PromptSections) -> list[KnownPlace]:
    """Home, work and venues first; then whole buildings before their rooms, the nearest first."""
    brief = page.brief
    dear = {brief.place, brief.persona.works_at, *(each.place for each in brief.occasions)}
    dear.update(each.place for each in brief.timetable)

    def remoteness(place: KnownPlace) -> tuple[bool, bool, int]:
        return (not place.home and place.name not in dear, bool(place.inside), place.travel)

    return sorted(brief.places, key=remoteness)[: _PLACES_SHOWN * page.depth]


def minute_of_day(given: str) -> int | None:
    """From `19:30`, `7.30pm`, `晚上7点半` and the like."""
    written = re.sub(r"\d{4}-\d\d-\d\dT?", "", unicodedata.normalize("NFKC", given))
    match = _TIME.search(written)
    if match is None:
        return None
    hour, minute = int(match[1]), 30 if match[3] else int(match[2] or 0)
    half = (match[4] or "p" * bool(re.search("下午|晚", written)))[:1].lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    return hour % 24 * 60 + minute if hour <= 24 and minute < 60 else None
