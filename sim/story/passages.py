"""One plot as a paragraph: how it began, its turns in order of time, and how things stand."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from agentlife.sim.protocol.story import Sentence
from agentlife.sim.story.finder import Finder, Step
from agentlife.sim.story.plots import Plot, matters_of, named_in, references, subject_of
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.selection import Selection
from agentlife.sim.story.threads import Strand, protagonist
from agentlife.sim.story.timing import Timing
from agentlife.sim.text.words import terms

_ECHO_MINUTES, _MOST_UNSETTLED = 60, 2
_RESUMED = 0.4  # the share of a goal's words that makes a later one the same again
_OLD = 0.4  # what a beat from before the recap counts for


class _Line(NamedTuple):
    """The steps that one sentence tells."""

    strand: Strand
    steps: list[Step]
    felt: bool = False  # they are the last of threads that it sums up

    @property
    def is_premise(self) -> bool:
        return self.strand.premise and self.steps[0] is self.strand.steps[0]

    @property
    def order(self) -> tuple[int, int]:
        """What ends a talk belongs at the `moment` of the words that settled it."""
        step = (self.strand if self.felt else self).steps[0]
        moment = step.fields.get("moment")
        return moment if isinstance(moment, int) else step.tick, step.seq


class Narrator:
    def __init__(self, finder: Finder, first: int, last: int, plots: list[Plot]) -> None:
        self.writer = Writer(finder.register)
        self._finder, self._first, self._last = finder, first, last
        self._clock = finder.register.clock
        self.selection = Selection(finder, self.writer, plots)
        self._timing = Timing(self.writer, self._clock, first, last)
        self._rows = [strand for plot in plots for strand in plot if strand.pattern.recurs]
        self._joins = {match.id: match.joins for match in finder.matches}

    def tell(self, plot: Plot, parts: int, turns: int, told: str) -> tuple[Sentence, ...]:
        """With at most so many of its parts, and so many beats that it could do without.

        It does not quote again what is quoted in `told`.
        """
        lead, crowded = plot.strand, self._finder.register.is_crowded
        beats = {
            lead: self.selection.steps(lead, plot),
            **dict(islice(self.selection.parts(plot, plot), parts)),
        }
        for strand, steps in beats.items():
            beats[strand] = [s for s in steps if s is strand.steps[0] or not _is_quoted(s, told)]
        current = [s for s in beats if s is lead or not self.selection.has_strayed(s, plot)]
        for secret in [s for s in beats if s.pattern.needs and (beats[s][1:] or s is lead)]:
            wanted = secret is not lead or self.selection.is_one_to_one(lead)
            if wanted and (want := self.selection.seekers_want(secret)) and not beats.get(want):
                beats[want] = want.steps[:1]
        if any(strand.premise and strand.pattern.minor and beats[strand] for strand in beats):
            beats[lead] = [step for step in beats[lead] if not step.rule.foreseen]
        lines = self._thinned(self._lines(beats), turns)
        people = {name for line in lines for s in line.steps for name in named_in(self._finder, s)}
        felt = [
            s for s in plot if parts and not crowded and s is not lead and self.selection.is_felt(s)
        ]
        felt = [s for s in felt if s.steps[0].agent in people and self._comes_of(s, lines)]
        onsets: dict[tuple[date, str], list[Strand]] = {}
        for strand in {s.match.key: s for s in felt if not s.ongoing}.values():
            onset = strand.steps[0]
            time = self._clock.time(onset.tick).date(), self._timing.part_of_day(onset)
            onsets.setdefault(time, []).append(strand)
        lines += [line for group in onsets.values() for line in self._aftermath(group)]
        lines.sort(key=lambda line: (not line.is_premise, () if line.is_premise else line.order))
        lasting = self._aftermath([strand for strand in felt if strand.ongoing])
        standings = {each.text: each for each in (*self._answered(lead), *self._standings(current))}
        unsettled = islice(self._unsettled(lead, set(beats), people), _MOST_UNSETTLED)
        return (*self._sentences([*lines, *lasting], lead), *unsettled, *standings.values())

    def still_open(self, strand: Strand) -> Sentence | None:
        """How a matter stands, for a reader who has been told nothing of it."""
        step = self.selection.latest(strand)
        if step is None or not self.writer.has(step, "open"):
            return None
        return self._sentence(self.writer.write(step, "open"), _Line(strand, [step]))

    def thread_of(self, strand: Strand) -> str:
        """The id under which it is listed."""
        id = strand.match.id
        while self._joins[id]:
            id = self._joins[id]
        return id

    def _comes_of(self, low: Strand, lines: list[_Line]) -> bool:
        """Whether what brought it on is the last thing told before it."""
        onset = low.steps[0]
        since = onset.fields.get("since")
        moment = since if isinstance(since, int) else onset.tick
        told = (step for line in lines if not line.is_premise for step in line.steps)
        last = max((step.tick for step in told if step.seq < onset.seq), default=None)
        return last is not None and abs(moment - last) <= self._clock.ticks(low.pattern.follows)

    def _lines(self, beats: dict[Strand, list[Step]]) -> list[_Line]:
        """What was so from the start comes first. Only neighbours are summed up together."""
        lines = [_Line(strand, [step]) for strand, steps in beats.items() for step in steps]
        premises = [line for line in lines if line.is_premise]
        premises.sort(
            key=lambda line: (not line.strand.pattern.once, not line.strand.pattern.minor)
        )
        # Where two threads have one event, an opening tells it, or else the weightier thread.
        lines.sort(key=lambda line: (line.order, line.steps[0] is not line.strand.steps[0]))
        told, echo = list[_Line](), self._clock.ticks(_ECHO_MINUTES)
        for line in (line for line in lines if not line.is_premise):
            step, before = line.steps[0], told[-1].steps[-1] if told else None
            if before is None:
                told.append(line)
            elif before.seq == step.seq or (step.rule.implied and step.tick <= before.tick + echo):
                continue
            elif self.writer.grouping(before) == self.writer.grouping(step):
                told[-1].steps.append(step)
            else:
                told.append(line)
        return [*premises, *told]

    def _thinned(self, lines: list[_Line], turns: int) -> list[_Line]:
        """Each thread keeps its first and last line, and one that must be whole keeps all."""
        lasts = {line.strand: line for line in lines}
        worth, seen = dict[int, float](), Counter[tuple[Strand, str]]()
        for number, line in enumerate(lines):
            strand, step = line.strand, line.steps[0]
            if not (strand.pattern.whole or step is strand.steps[0] or line is lasts[strand]):
                seen[strand, step.clause] += 1
                recent = 1 if line.steps[-1].tick >= self._first else _OLD
                worth[number] = recent * step.rule.weight / seen[strand, step.clause] ** 0.5
        spare = sorted(worth, key=lambda number: -worth[number])[turns:]
        return [line for number, line in enumerate(lines) if number not in spare]

    def _aftermath(self, felt: list[Strand]) -> list[_Line]:
        """What it did to people, in one line, placed where it last did so."""
        latest = {strand.match.key: strand for strand in felt}.values()
        last = max(latest, key=lambda strand: strand.steps[0].seq, default=None)
        return [_Line(last, [strand.steps[-1] for strand in latest], True)] if last else []

    def _sentences(self, lines: list[_Line], lead: Strand) -> Iterator[Sentence]:
        before, previous, told, said = "", None, set[str](), ""
        day_said = ""  # one `the next day` can be followed, and a chain of them cannot
        matters = {m for s, *_ in lines if not s.pattern.recurs for m in references(s)}
        for line in lines:
            step, group = line.steps[0], line.steps
            if line.felt:
                before = self.writer.write(step, "aftermath", group)
                onset = line.strand.steps[:1]
                when = "" if line.strand.ongoing else self._timing.when(onset, previous)
                yield self._sentence(self.writer.after(when * (when != said), before), line)
                previous, said = onset, when or said
                continue
            plain = self.writer.write(step)
            within, named = line.strand is not lead, matters_of(step)
            aside = within and bool(named) and named.isdisjoint(matters)
            relapse = step.rule.pattern.relapses and step is not line.strand.steps[0]
            later = previous and self._timing.days(previous[-1], step)
            fitting = {"aside": aside, "many": group[1:], "again": plain in told or relapse}
            fitting |= {"over": within and named and later, "within": within}
            form = next((f for f, fits in fitting.items() if fits and self.writer.has(step, f)), "")
            text = self.writer.write(step, form, group)
            if step.rule.unfinished and self._is_dropped(line.strand, step):
                text = self.writer.words.say("unfinished", what=text.rstrip(".。"))
            if text == before:
                continue
            when = "" if line.is_premise else self._timing.when(group, previous)
            if when and (when == said or when == self._timing.next_day == day_said):
                when = self._timing.when(group, None)
            day_said = when if previous is None or later else day_said
            worded = self.writer.after(when, self.writer.with_pronoun(text, before))
            yield self._sentence(worded, line)
            before, previous, said = text, None if line.is_premise else group, when or said
            told.add(plain)

    def _unsettled(self, lead: Strand, told: set[Strand], people: set[str]) -> Iterator[Sentence]:
        """The untold quarrels over a secret that are not made up, wherever they began."""
        matter = set(references(lead)) if lead.pattern.once else set()
        for row in self._rows:
            among = people.issuperset(self._finder.people_in(row.steps[0]))
            over_it = among and row not in told and not matter.isdisjoint(references(row))
            over_it = over_it and self.selection.follows(lead, row.steps[0])
            over_it = over_it and not self.selection.has_strayed(row, Plot(lead))
            if over_it and row.deserter:
                yield from self._standings([row])
            elif over_it and (sentence := self.still_open(row)):
                yield sentence

    def _answered(self, lead: Strand) -> Iterator[Sentence]:
        """Among many people, a secret is told for its seeker's sake, and ends with the search."""
        want = self.selection.seekers_want(lead) if self.selection.is_one_to_one(lead) else None
        if want and not want.ongoing and self.writer.has(last := want.steps[-1], "stands"):
            yield self._sentence(self.writer.write(last, "stands"), _Line(want, [last]))

    def _is_dropped(self, strand: Strand, step: Step) -> bool:
        """Whether nothing follows the step, not even a fresh try in much the same words."""
        words, about = terms(subject_of(strand)), strand.pattern.about
        return step is strand.steps[-1] and not any(
            len(words & terms(str(each.fields.get(about)))) > _RESUMED * len(words)
            for each in (match.steps[0] for match in self._finder.matches)
            if step.seq < each.seq and each.tick <= self._last and each.agent == step.agent
            if each.rule.pattern is strand.pattern
        )

    def _standings(self, chosen: list[Strand]) -> Iterator[Sentence]:
        """A secret that is only the background of a story needs no last word of its own."""
        for strand in reversed(chosen):
            step = self.selection.latest(strand)
            if step and (strand is chosen[0] or not strand.pattern.once):
                form = "stands" if self.writer.has(step, "stands") else "open"
                text = self.writer.write(step, form)
                if strand.deserter and not strand.pattern.once:
                    if strand is not chosen[0] and chosen[0].pattern.whole:
                        continue
                    both = self.writer.words.join(
                        sorted(set(self._finder.people_in(strand.steps[0])))
                    )
                    key = "unreconciled" if strand.pattern.recurs else "deserted"
                    text = self.writer.words.say(key, name=strand.deserter, both=both)
                yield self._sentence(text, _Line(strand, [step]))

    def _sentence(self, text: str, line: _Line) -> Sentence:
        strand, steps, _ = line
        seqs, who = tuple(step.seq for step in steps), protagonist(self._finder, strand, steps[0])
        return Sentence(text, seqs, steps[0].tick, who, self.thread_of(strand))


def _is_quoted(step: Step, text: str) -> bool:
    words = step.fields.get("line.words")
    return isinstance(words, str) and words in text
