"""Reading the fixed parts of someone's week out of their routine."""

from collections.abc import Iterator

from msgspec.structs import replace

from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import first_cued
from agentlife.sim.minds.builtin.persona.classifier import classify
from agentlife.sim.minds.builtin.persona.temperament import phrases
from agentlife.sim.minds.builtin.planning.activity_matching import place_named
from agentlife.sim.minds.builtin.planning.day_slots import MEALS
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text import grammar, people
from agentlife.sim.text.schedules import TimedClause, says, timed_clauses, word
from agentlife.sim.text.schedules.marks import EVERY_DAY, WEEKDAYS, WEEKEND
from agentlife.sim.text.sentences import sentences
from agentlife.sim.world.clock import MINUTES_A_DAY as DAY
from agentlife.worldmaps.model import Commitment, CommitmentKind

_BODILY = ("wake", "sleep", "meal")
_MOST_SENTENCES, _SHIFT, _LIE_IN, _WORKING_AGE = 24, 180, 90, 16
# The hour around which each thing is likeliest to begin, where `at seven` could be either.
_USUAL_HOUR = {"wake": 7.4, "sleep": 24, "work": 10.4, "school": 10, "other": 13.4, "meal": 13}
_USUAL_HOUR |= {"breakfast": 8, "lunch": 13, "dinner": 19, "nap": 14}


class TimetableReader:
    def __init__(
        self, ctx: MindContext, workdays: tuple[int, ...], *, employed: bool, pupil: bool
    ) -> None:
        self._ctx, self._persona = ctx, ctx.brief.persona
        self._employed, self._pupil = employed, pupil
        self._found: list[Commitment] = []
        self._workdays = workdays
        self._dayless: set[int] = set()  # which of those were given no days, or only days off
        self.unread: list[str] = []

    def read(self) -> tuple[Commitment, ...]:
        persona = self._persona
        told = [*sentences(persona.background), *sentences(persona.personality)]
        habits = [text for text in told if says("habit", text)]
        parts = (
            part for text in told if text not in habits for part in phrases(text)[1:] or [text]
        )
        habits += [part for part in parts if says("lie_in", part)][-1:]
        for sentence in [*sentences(persona.routine), *habits][:_MOST_SENTENCES]:
            before = list(self._found)
            self._read_sentence(sentence)
            if self._found == before and sentence not in habits:
                self.unread.append(sentence)
        usual_first = sorted(
            map(self._with_days, range(len(self._found))),
            key=lambda c: c.kind in ("wake", "sleep") and len(c.days) < 7,
        )
        return tuple(map(self._placed, usual_first))

    def _with_days(self, n: int, *, one_day_differs: bool = False) -> Commitment:
        """`Not Fridays` takes a day from the usual ones. `Sundays off` leaves the other six."""
        found = self._found[n]
        excepted = one_day_differs or set(WEEKEND) <= set(found.days) < set(EVERY_DAY)
        if found.kind != "work" or n not in self._dayless or not excepted:
            return found
        usual = tuple(day for day in found.days if day in self._workdays)
        return replace(found, days=usual or found.days)

    def _read_sentence(self, sentence: str) -> None:
        clauses = list(self._joined(timed_clauses(sentence)))
        for n in reversed(range(1, len(clauses))):
            # As in `9 to 12 and 2 to 6 on weekdays`, but not `9 to 5; Saturdays until 1`.
            only_an_end = clauses[n].end and not clauses[n].start
            if not (clauses[n].words or clauses[n - 1].days or only_an_end):
                clauses[n - 1] = clauses[n - 1]._replace(days=clauses[n].days)
        opening = clauses[0] if clauses and clauses[0].days_lead else TimedClause("")
        timed = [each for each in clauses if each.start or each.near is not None]
        all_week, earliest = len(timed) == 1 and says("all_week", sentence), 0
        for clause in clauses:
            if clause.end and not clause.start and says("stay_up", clause.words):
                self._stay_up(clause._replace(days=clause.days or opening.days))
            elif not self._adds_to_last(clause) and (clause.words or clause.start):
                kind = self._kind(clause)
                # `On weekdays she teaches, and is in bed by ten` says nothing of weekend nights.
                if kind != "sleep" or self._kind(opening) == "wake":
                    clause = clause._replace(days=clause.days or opening.days)
                if not (clause.days or all_week):
                    self._dayless.add(len(self._found))
                self._found.append(self._commitment(clause, kind, earliest))
                earliest = self._found[-1].start or earliest

    def _stay_up(self, clause: TimedClause) -> None:
        """`Stays up reading until one` gives a bedtime, and how the hour before it is spent."""
        bedtime = self._commitment(clause._replace(start=clause.end, end=None), "sleep", 0)
        start = ((bedtime.start or 0) - 60) % DAY
        doing = self._activity(clause.words, "other")
        self._found += [
            replace(bedtime, kind="other", what=doing, start=start, end=bedtime.start),
            bedtime,
        ]

    def _joined(self, clauses: list[TimedClause]) -> Iterator[TimedClause]:
        """Puts back together what commas have parted: `At the shop, Tuesdays, nine to five`."""
        held: TimedClause | None = None
        for clause in clauses:
            timed = bool(clause.start or clause.end)
            if held is None:
                held = clause
            elif self._ends(held, clause):
                days = held.days or clause.days
                held = held._replace(end=clause.start, days=days, days_off=clause.days_off)
            elif not (
                (timed and (held.start or held.end))
                or (clause.days and held.days and not (clause.days_off and not timed))
                or (clause.words and held.words and not self._one_thing(held, clause))
            ):
                both = TimedClause._make(a or b for a, b in zip(held, clause, strict=True))
                held = both._replace(days_lead=held.days_lead)
            else:
                yield held
                held = clause
        if held:
            yield held

    def _ends(self, first: TimedClause, second: TimedClause) -> bool:
        """Whether they are the two ends of one stretch: `out at five, back at dusk`."""
        single = bool(first.start and second.start and not first.end and not second.end)
        if not single or says("sleep", second.words) or self._kind(first) in _BODILY:
            return False
        if says("close", second.words):
            return True
        # Every trade has its own words for starting and stopping, so two bare times may be a shift.
        jobless = self._employed and all(each.kind != "work" for each in self._found)
        hobbies = self._persona.hobbies
        return (
            jobless
            and self._kind(second) not in _BODILY
            and 2 * _SHIFT <= self._span(first._replace(end=second.start)) <= 4 * _SHIFT
            and not (first.days and second.days)
            and not (first.near or second.near or first.minutes or second.minutes)
            and all(
                self._ctx.similarity.nearest(hobbies, c.words)[0] < RELATED for c in (first, second)
            )
        )

    def _one_thing(self, first: TimedClause, second: TimedClause) -> bool:
        if second.days_off and not second.start:
            return True
        untimed = not (first.start or first.end) and first.near is None
        duties = self._kind(first) == self._kind(second) != "other"
        return untimed and bool(second.start) and duties

    def _adds_to_last(self, clause: TimedClause) -> bool:
        if clause.end and not clause.start:
            return self._closes(clause) or self._ends_early(clause) or self._amends(clause)
        return self._amends(clause) or self._closes(clause)

    def _ends_early(self, clause: TimedClause) -> bool:
        """Takes `on Fridays until one` as a day that starts like those just given."""
        last = self._with_days(len(self._found) - 1, one_day_differs=True) if self._found else None
        if not (last and last.kind in ("work", "school") and last.start and clause.end):
            return False
        if not clause.days or self._kind(clause) in _BODILY or says("evenings", clause.words):
            return False
        start = last.start
        end = min(clause.end.readings(), key=lambda end: (end - start - 61) % DAY)
        others = tuple(day for day in last.days if day not in clause.days)
        if not others or (end - start) % DAY > 12 * 60:
            return False
        own = replace(last, days=tuple(sorted(clause.days)), end=end)
        self._found[-1:] = [replace(last, days=others), own]
        return True

    def _amends(self, clause: TimedClause) -> bool:
        """Takes in days or hours that stand apart from the work that they belong to."""
        duties = [n for n, c in enumerate(self._found) if c.kind in ("work", "school")]
        if not duties or (clause.words and not clause.days_off and self._kind(clause) != "work"):
            return False
        last = self._found[duties[-1]]
        if clause.start:
            if last.start is not None or (clause.days and last.days != EVERY_DAY):
                return False
            hours = self._commitment(clause, last.kind, 0)
            days = hours.days if clause.days else last.days
            self._found[duties[-1]] = replace(last, start=hours.start, end=hours.end, days=days)
        elif clause.days_off:
            for n in duties:
                kept = tuple(day for day in self._found[n].days if day not in clause.days_off)
                self._found[n] = replace(self._found[n], days=kept or self._found[n].days)
        elif clause.days and last.days == EVERY_DAY and clause.near is None:
            self._found[duties[-1]] = replace(last, days=tuple(sorted(clause.days)))
        else:
            return False
        if clause.days:
            self._dayless.discard(duties[-1])
        return True

    def _closes(self, clause: TimedClause) -> bool:
        """Takes `home at six` or `until six` as the end of what came before."""
        time = clause.end if clause.start is None else clause.start
        ends = clause.start is None or (not clause.end and says("close", clause.words))
        open_ended = (
            n
            for n, each in reversed(list(enumerate(self._found)))
            if each.end is None and each.start is not None and each.kind not in ("wake", "meal")
        )
        n = next(open_ended, None)
        if time is None or not ends or n is None or says("sleep", clause.words):
            return False
        begun = self._found[n]
        if begun.kind == "sleep" or (clause.start is None and n < len(self._found) - 1):
            return False
        start = begun.start or 0
        end = min(time.readings(), key=lambda end: (end - start - 61) % DAY)
        shift = begun.kind == "other" and (end - start) % DAY >= _SHIFT
        kind = self._duty() if shift else begun.kind
        days = tuple(sorted((clause.days or set(EVERY_DAY)) - clause.days_off))
        days = days if begun.days == EVERY_DAY else ()
        self._found[n] = replace(begun, kind=kind, end=end, days=days or begun.days, loose=False)
        if clause.days:
            self._dayless.discard(n)
        return True

    def _duty(self) -> CommitmentKind:
        return "school" if self._pupil else "work" if self._employed else "other"

    def _kind(self, clause: TimedClause) -> CommitmentKind:
        ctx, persona, words = self._ctx, self._persona, clause.words
        span = self._span(clause)
        if self._is_nap(clause):
            return "other"
        if says("lie_in", words) or (clause.end and not clause.start and says("sleep", words)):
            return "wake"
        if says("sleep", words):
            return "sleep"
        if says("wake", words):
            return "wake"
        if says("school", words) and (self._pupil or not (self._employed or persona.age)):
            return "school"
        if first_cued("meal", (*MEALS, "any"), words) and span < _SHIFT:
            return "meal"
        if says("work", words) and (self._employed or span >= _SHIFT or not persona.job):
            return "work"
        if not words:
            return self._duty()
        place = place_named(ctx, words)
        like_job = ctx.similarity.between(persona.job, words) if persona.job else 0
        like_hobby = ctx.similarity.nearest(persona.hobbies, words)[0]
        at_work = bool(place and persona.works_at and ctx.within(persona.works_at, place))
        known = any(each.kind in ("work", "school") for each in self._found)
        if span >= _SHIFT and like_hobby < max(like_job, RELATED) + 0.15:
            second_job = known and self._pupil and (self._employed or persona.age >= _WORKING_AGE)
            return "work" if second_job else self._duty()
        if not known and (at_work or like_job >= max(like_hobby, RELATED)):
            return self._duty()
        return "other"

    def _is_nap(self, clause: TimedClause) -> bool:
        """`Sleeps after lunch` is no bedtime."""
        by_day = clause.near in (12, 14) and not (clause.start or clause.end)
        return says("nap", clause.words) or (by_day and says("sleep", clause.words))

    def _span(self, clause: TimedClause) -> int:
        if not (clause.start and clause.end):
            return clause.minutes
        pairs = ((a, b) for a in clause.start.readings() for b in clause.end.readings())
        return min((end - start - 1) % DAY + 1 for start, end in pairs)

    def _commitment(self, clause: TimedClause, kind: CommitmentKind, earliest: int) -> Commitment:
        meal = first_cued("meal", MEALS, clause.words) if kind == "meal" else ""
        start, end = self._hours(clause, "nap" if self._is_nap(clause) else meal or kind, earliest)
        if kind == "wake" and start is None:
            usual = next((c.start for c in self._found if c.kind == "wake"), None)
            later = _LIE_IN if says("lie_in", clause.words) else 0
            start, end = (
                end or (clause.near or 0) * 60 or (usual or self._persona.wakes) + later,
                None,
            )
        if start is not None and end is None and clause.minutes > 2 * _SHIFT:
            end = (start + clause.minutes) % DAY
        if clause.near is None and start is None and self._is_nap(clause):
            clause = clause._replace(near=round(_USUAL_HOUR["nap"]))
        loose = start is None and clause.near is not None
        days = clause.days or (WEEKDAYS if kind == "school" else EVERY_DAY)
        return Commitment(
            kind,
            meal if kind in ("meal", "wake", "sleep") else self._activity(clause.words, kind),
            tuple(sorted(set(days) - clause.days_off or days)),
            (clause.near or 0) * 60 if loose else start,
            end,
            clause.words,  # until `_placed` has read it
            minutes=clause.minutes,
            loose=loose or (kind == "wake" and not (clause.start or clause.end)),
        )

    def _hours(
        self, clause: TimedClause, what: str, earliest: int
    ) -> tuple[int | None, int | None]:
        """Of all that the times could mean, what is likeliest for this kind of thing."""
        usual = _USUAL_HOUR[what]
        nights = says("nights", f"{clause.words} {self._persona.job}") and what == "work"
        if clause.near is not None and what not in ("wake", "sleep"):
            usual = clause.near
        elif nights:
            usual = 21
        elif what == "work" and says("evenings", f"{clause.words} {self._persona.job}"):
            usual = 16
        elif what == "other" and says("evenings", clause.words):
            usual = 19
        elif what == "other" and earliest and self._found[-1].kind == "wake":
            usual = earliest / 60 + 1

        def cost(hours: tuple[int | None, int | None]) -> float:
            start, end = hours
            if start is None:
                return abs((end or 0) - (9 if what == "wake" else 17) * 60)
            off = abs((start - usual * 60 + DAY / 2) % DAY - DAY / 2)
            off += 600 * (what == "other" and start <= earliest and clause.near is None)
            span = (end - start - 1) % DAY + 1 if end is not None else 0
            too_short = what in ("work", "school") and 0 < span <= 60
            off += 120 * (start + span > DAY and not nights and what == "work")
            too_long = span > (15 if what == "school" else 12) * 60
            return off + 1000 * too_long + 1100 * too_short + span / 100

        starts = clause.start.readings() if clause.start else (None,)
        ends = clause.end.readings() if clause.end else (None,)
        return min(((start, end) for start in starts for end in ends), key=cost)

    def _activity(self, words: str, kind: CommitmentKind) -> str:
        """What is done, as it would follow `is`. `Leaves for work` says nothing of the work."""
        what = grammar.predicate(words, self._persona.name) if words else ""
        if kind != "other" and (says("setting_out", words) or not grammar.is_verb_phrase(what)):
            return ""
        return grammar.observed(grammar.gerund(what)) if grammar.is_verb_phrase(what) else what

    def _placed(self, found: Commitment) -> Commitment:
        ctx, persona, words = self._ctx, self._persona, found.place
        if found.kind in ("wake", "sleep"):
            return replace(found, place="")
        duty = found.kind in ("work", "school")
        place = persona.home if says("at_home", words) else place_named(ctx, words)
        place = place or (persona.works_at if duty else "")
        if found.kind == "school":
            school = next((name for name in ctx.places if says("school", name)), "")
            outside = word("school", ctx.brief.language)
            return replace(found, place=place or school or outside, away=not (place or school))
        if place or not ctx.brief.places:
            return replace(found, place=place)
        place, away = self._elsewhere(found, words)
        return replace(found, place=place, away=away)

    def _elsewhere(self, found: Commitment, words: str) -> tuple[str, bool]:
        """Where something happens that names no place of the world."""
        ctx, job = self._ctx, self._persona.job
        said = (words, job) if found.kind == "work" else (words,)
        named = [name for text in said for name in people.captured("destination", text)]
        outside = [name for name in named if says("outside", name) or name[0].isupper()]
        if found.kind == "work":
            at = people.captured("workplace", words)
            outside += [name for name in at if not says("furniture", name)]
        outside = [name for name in outside if not ctx.people_in(name)]
        if found.kind != "work" or outside:
            calling = says("outing", words) and not ctx.people_in(words)
            venue = found.kind == "other" and ctx.similarity.setting(words) == "venue"
            return next(iter(outside), ""), bool(outside) or calling or venue
        if place := place_named(ctx, job):
            return place, False
        fit = classify("workplace", [people.head(job) or words], ctx.memories.embeddings)[0]
        return "", fit["outside"] > fit["home"] + 0.3
