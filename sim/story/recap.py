"""A few paragraphs on what mattered, within a budget of words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from agentlife.sim.protocol.story import Passage, Recap, Sentence
from agentlife.sim.story.finder import Finder, Step
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.threads import LEAST_SCORE, Strand, people_of, protagonist, strands
from agentlife.sim.text.languages import language_of

_WEEK_WORDS, _WORDS_A_FURTHER_DAY, _MOST_WORDS = 380, 25, 700
_OPEN_SHARE, _MOST_OPEN = 0.2, 4
_MOST_SENTENCES, _FEWEST_SENTENCES = 7, 3
_SAMENESS = 0.75  # what a thread counts for after each other of its pattern
_LEAST_SHARE = 0.12  # of the weightiest thread
_SURE_SCORE = 45  # of a thread that is told if there is room, however weighty the others are
_CANDIDATES, _ECHO_MINUTES = 60, 60
_LEAST_ASIDE, _LEAST_TURN = 3, 6  # of an opening that a whole story takes in; of a turning point
_PARTS_OF_DAY = ((5, "night"), (12, "morning"), (18, "afternoon"), (22, "evening"), (24, "night"))


def recap(finder: Finder, first: int, last: int, words: int = 0, agent: str = "") -> Recap:
    """With `agent`, of that person's threads alone."""
    return _Teller(finder, first, last).tell(words, agent)


def paragraphs(told: Recap) -> Iterator[tuple[str, tuple[Sentence, ...]]]:
    """Each heading with its sentences, what is still open included."""
    yield from ((passage.title, passage.sentences) for passage in told.passages)
    if told.still_open:
        yield told.open_heading, told.still_open


def length(texts: Iterable[str]) -> int:
    """In words. Where a language has no spaces, two characters count as one."""
    return sum(
        len(text.split()) if language_of(text).word_gap else len(re.sub(r"\W", "", text)) // 2
        for text in texts
    )


class _Teller:
    def __init__(self, finder: Finder, first: int, last: int) -> None:
        self._finder, self._first, self._last = finder, first, last
        self._clock, self._writer = finder.register.clock, Writer(finder.register)
        self._told: set[int] = set()
        self._titles: set[str] = set()
        self._turns: list[Sentence] = []  # what has been told of secrets and incidents

    def tell(self, words: int, agent: str) -> Recap:
        first, last, say = self._first, self._last, self._writer.words.say
        days = self._clock.minutes(last - first) // (24 * 60)
        words = words or min(_MOST_WORDS, _WEEK_WORDS + _WORDS_A_FURTHER_DAY * max(0, days - 7))
        start, end = (self._writer.day(tick, dated=True) for tick in (first, last))
        span = start if start == end else say("span", start=start, end=end)
        heading = say("heading", world=self._finder.register.name, span=span)
        setting = "" if first else self._finder.register.description
        words -= length([heading, setting, say("still_open")])
        ranked = strands(self._finder, last, first)
        ranked = [s for s in ranked if not agent or agent in people_of(self._finder, s)]
        reserved = length(s.text for s in self._still_open(ranked, round(words * _OPEN_SHARE)))
        passages = self._passages(ranked, words - reserved)
        words -= sum(map(_size, passages))
        still_open = self._still_open(ranked, words)
        language, quiet = self._finder.register.language, "" if passages else say("quiet")
        told = Recap(heading, language, first, last, passages, say("still_open"), still_open, quiet)
        return replace(told, setting=setting)

    def _passages(self, ranked: list[Strand], words: int) -> tuple[Passage, ...]:
        chosen, share = list[Passage](), max(words // 3, 45)
        began: dict[str, int] = {}
        queue, put_off = self._in_order(self._varied(ranked)), set[str]()
        for strand in queue:
            fresh = [s for s in strand.news if s.tick >= self._first and s.seq not in self._told]
            worth = sum(s.rule.weight for s in fresh) * strand.stakes / 10
            if not fresh or 2 * worth < strand.score(self._first):
                continue
            pattern = strand.steps[0].rule.pattern
            if not strand.ongoing and strand.steps[-1].seq in self._told and not pattern.whole:
                continue
            if strand.match.id not in put_off and self._echoes(strand):
                put_off.add(strand.match.id)
                queue.append(strand)
                continue
            for most in range(_MOST_SENTENCES, _FEWEST_SENTENCES - 1, -1):
                passage = self._passage(strand, most)
                if _size(passage) <= min(words, share if most > _FEWEST_SENTENCES else words):
                    words -= _size(passage)
                    self._told.update(seq for each in passage.sentences for seq in each.seqs)
                    self._titles.add(passage.title)
                    if pattern.whole or pattern.once:
                        self._turns += passage.sentences
                    began[passage.thread] = fresh[0].seq
                    chosen.append(passage)
                    break
        # The weightiest leads, and the rest follow in the order in which they came about.
        merged = _merged(chosen)
        return (*merged[:1], *sorted(merged[1:], key=lambda passage: began[passage.thread]))

    def _echoes(self, strand: Strand) -> bool:
        """Whether it ends with a turn already told of the same person, and so can wait."""
        brief = sum(not step.rule.passing for step in strand.news) == 1
        near, lead = self._clock.ticks(_ECHO_MINUTES) * brief, people_of(self._finder, strand)[:1]
        end = strand.steps[-1].tick
        return any(abs(each.tick - end) <= near and each.agent in lead for each in self._turns)

    def _varied(self, ranked: list[Strand]) -> list[Strand]:
        seen, worth = Counter[str](), list[tuple[float, Strand]]()
        for strand in ranked:
            if (score := strand.score(self._first)) >= LEAST_SCORE:
                name = strand.steps[0].rule.pattern.name
                worth.append((score * _SAMENESS ** min(seen[name], 2), strand))
                seen[name] += 1
        worth.sort(key=lambda pair: -pair[0])
        least = min(_SURE_SCORE, worth[0][0] * _LEAST_SHARE) if worth else 0
        return [strand for value, strand in worth[:_CANDIDATES] if value >= least]

    def _in_order(self, chosen: list[Strand]) -> list[Strand]:
        """Threads that share a title change places, so that the earlier is told first."""
        titles = [self._writer.write(strand.steps[0], "title") for strand in chosen]
        queues: dict[str, list[Strand]] = {}
        for title, strand in sorted(zip(titles, chosen, strict=True), key=_begins):
            queues.setdefault(title, []).append(strand)
        return [queues[title].pop(0) for title in titles]

    def _passage(self, strand: Strand, most: int) -> Passage:
        """Its opening, its latest beat, and the weightiest of those between."""
        opening, *rest = strand.steps
        title = self._writer.write(opening, "title")
        grouped: dict[tuple[str, ...], list[Step]] = {}
        whole = opening.rule.pattern.whole
        chain = _chain(strand, asides=most > _FEWEST_SENTENCES) if whole else []
        for step in rest:
            spare = step.seq in self._told or step.rule.passing
            if step in chain if whole else not spare or step is rest[-1]:
                grouped.setdefault(self._writer.grouping(step), []).append(step)
        groups, repeats = list(grouped.values()), Counter[str]()

        def worth(group: list[Step]) -> float:
            repeats[group[0].clause] += 1
            ending = group[0] is rest[-1] and not strand.ongoing
            discount = 1 if group[0].rule.weight >= _LEAST_TURN else repeats[group[0].clause] ** 2
            recent = 1 if group[-1].tick >= self._first else 0.4
            return 100 * ending + recent * group[0].rule.weight / discount

        best = sorted(groups, key=worth, reverse=True)[: max(most - 1, len(chain))]
        sentences, before, previous = list[Sentence](), "", None
        for group in [[opening], *sorted(best, key=lambda group: group[0].seq)]:
            step = group[0]
            again = title in self._titles and self._writer.has(step, "again")
            text = self._writer.write(step, "many" if group[1:] else "again" * again, group)
            if text == before:
                continue
            premise = strand.premise and step is opening
            lead = "" if premise else self._lead(group, previous)
            if lead and sentences and sentences[-1].text.startswith(lead):
                lead = "" if self._spreads(group) else self._lead(group, None)
            worded = self._writer.after(lead, self._writer.with_pronoun(text, before))
            sentences.append(self._sentence(worded, strand, group))
            before, previous = text, None if premise else group
        return Passage(strand.match.id, title, tuple(sentences))

    def _lead(self, group: list[Step], previous: list[Step] | None) -> str:
        """When it was, as seen from the sentence before."""
        say, time = self._writer.words.say, self._clock.time(group[0].tick)
        dated = (self._clock.time(self._last) - time).days >= 7 or self._is_long
        day = self._writer.day(group[0].tick, dated=dated)
        if self._spreads(group):
            return say("lead.onward", day=day)
        if previous is None or self._spreads(previous):
            return say("lead.on", day=day)
        earlier = self._clock.time(previous[0].tick)
        if days := (time.date() - earlier.date()).days:
            return say("lead.next_day") if days == 1 else say("lead.on", day=day)
        times = (time, earlier, self._clock.time(group[-1].tick))
        now, then, end = (next(p for h, p in _PARTS_OF_DAY if t.hour < h) for t in times)
        return say("lead.same_day") if now != end else "" if now == then else say(f"lead.{now}")

    @property
    def _is_long(self) -> bool:
        return self._clock.minutes(self._last - self._first) >= 8 * 24 * 60

    def _spreads(self, group: list[Step]) -> bool:
        return self._clock.time(group[0].tick).date() != self._clock.time(group[-1].tick).date()

    def _still_open(self, ranked: list[Strand], words: int) -> tuple[Sentence, ...]:
        """Each person's weightiest matter comes before anybody's second."""
        lines, seen = list[tuple[float, Sentence]](), Counter[tuple[str, ...]]()
        for strand in ranked:
            for steps in strand.ongoing:
                worth = strand.score() + steps[0].rule.weight * strand.stakes / 10
                if worth >= LEAST_SCORE and (sentence := self._standing(strand, steps)):
                    who, sort = (
                        people_of(self._finder, strand)[:1],
                        ("", steps[0].rule.pattern.name),
                    )
                    seen.update((who, sort))
                    lines.append((worth / seen[who] / seen[sort] ** 0.5, sentence))
                    break
        kept: dict[str, Sentence] = {}
        for _, sentence in sorted(lines, key=lambda line: -line[0]):
            if len(kept) < _MOST_OPEN and (size := length([sentence.text])) <= words:
                kept[sentence.text], words = sentence, words - size
        return tuple(kept.values())

    def _standing(self, strand: Strand, steps: list[Step]) -> Sentence | None:
        """How a matter stands or, if it has not been told, how it began and what came last."""
        opening, write = steps[0], self._writer.write
        latest = next((step for step in reversed(steps) if self._writer.has(step, "open")), None)
        pattern, told = opening.rule.pattern, strand.steps[0].seq in self._told
        if latest is None or (opening.rule.passing and opening is not strand.steps[0]):
            return None
        if pattern.once and latest is opening and (told or steps[1:]):
            return None  # it would only be said again, or no longer be so
        if not told and (pattern.whole or (opening.tick >= self._first and latest is opening)):
            lead = "" if strand.premise else self._lead([opening], None)
            group = [opening, *steps[1:][-1:]] if pattern.whole else [opening]
            text = language_of(write(opening)).word_gap.join(map(write, group))
            return self._sentence(self._writer.after(lead, text), strand, group)
        return self._sentence(write(latest, "open"), strand, [latest])

    def _sentence(self, text: str, strand: Strand, group: list[Step]) -> Sentence:
        seqs, who = tuple(step.seq for step in group), protagonist(self._finder, strand, group[0])
        return Sentence(text, seqs, group[0].tick, who, strand.match.id)


def _chain(strand: Strand, asides: bool) -> list[Step]:
    """The beats of a story that must be whole, and how what it set off began and ended."""
    chain, begun = list[Step](), set[str]()
    for step in strand.steps[1:]:
        rule = step.rule
        if rule.pattern is strand.steps[0].rule.pattern:
            chain.append(step)
        elif asides and not rule.passing:
            if rule.stage == "opens" and rule.weight >= _LEAST_ASIDE:
                begun.add(rule.pattern.name)
            turn = rule.weight >= _LEAST_TURN and all(each.rule is not rule for each in chain)
            if (turn or rule.stage != "beats") and rule.pattern.name in begun:
                chain.append(step)
    return chain if chain or asides else _chain(strand, asides=True)


def _begins(entry: tuple[str, Strand]) -> int:
    return 0 if entry[1].premise else entry[1].steps[0].seq


def _merged(passages: list[Passage]) -> tuple[Passage, ...]:
    """Those with the same title, such as one person's goals, make one paragraph."""
    by_title: dict[str, Passage] = {}
    for each in passages:
        same = by_title.get(each.title)
        by_title[each.title] = (
            replace(same, sentences=same.sentences + each.sentences) if same else each
        )
    return tuple(by_title.values())


def _size(passage: Passage) -> int:
    return length([passage.title, *(sentence.text for sentence in passage.sentences)])
