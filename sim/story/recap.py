"""A few paragraphs on what mattered, within a budget of words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from agentlife.sim.protocol.story import Passage, Recap, Sentence
from agentlife.sim.story.finder import Finder
from agentlife.sim.story.introductions import introduced
from agentlife.sim.story.passages import Narrator
from agentlife.sim.story.plots import Plot, plots
from agentlife.sim.story.threads import LEAST_SCORE, people_of
from agentlife.sim.text.languages import language_of

_WEEK_WORDS, _WORDS_A_FURTHER_DAY, _MOST_WORDS = 390, 45, 800
_OPEN_SHARE, _MOST_OPEN = 0.1, 3
_A_FEUD = 4  # beats, from which a quarrel is worth a line even if its cause is not known
_MOST_PLOTS, _CANDIDATES = 7, 30
# What a plot may take, unless it cannot be told in less.
_FIRST_SHARE, _PLOT_SHARE, _FEWEST_WORDS = 0.15, 0.3, 80
_CHIEF_SHARE = 0.45  # of the weightiest plot's score
_DETAIL = ((4, 6), (3, 4), (3, 2), (2, 2), (1, 2), (1, 1), (0, 1))  # parts, and turns
_MOST_SIDE_PLOTS = 3  # among many people, where each brings more names to keep apart
_SAMENESS = 0.75  # what a plot counts for after each other of its pattern
_LEAST_SHARE = 0.12  # of the weightiest plot
_SURE_SCORE = 45  # of a plot that is told if there is room, however weighty the others are


def recap(finder: Finder, first: int, last: int, words: int = 0, agent: str = "") -> Recap:
    """With `words`, it is for a screen and introduces nobody. With `agent`, it is theirs alone."""
    return _Teller(finder, first, last, words).tell(agent)


def paragraphs(told: Recap) -> Iterator[tuple[str, tuple[Sentence, ...]]]:
    """Each heading with its sentences, what is still open included."""
    yield from ((passage.title, passage.sentences) for passage in told.passages)
    if told.still_open:
        yield told.open_heading, told.still_open


def length(texts: Iterable[str]) -> int:
    """In words. Where a language has no spaces, two characters count as one."""
    halves = sum(
        2 * len(text.split()) if language_of(text).word_gap else len(re.sub(r"\W", "", text))
        for text in texts
    )
    return halves // 2


class _Teller:
    def __init__(self, finder: Finder, first: int, last: int, words: int) -> None:
        self._finder, self._first, self._last = finder, first, last
        self._plots = plots(finder, last, first)
        self._narrator = Narrator(finder, first, last, self._plots)
        self._writer, self._introduces = self._narrator.writer, not words
        further = max(0, finder.register.clock.minutes(last - first) // (24 * 60) - 7)
        self._words = words or min(_MOST_WORDS, _WEEK_WORDS + _WORDS_A_FURTHER_DAY * further)
        self._told: dict[Plot, tuple[Sentence, ...]] = {}
        self._open: list[Sentence] = []

    def tell(self, agent: str) -> Recap:
        found = self._plots
        if agent:
            found = [p for p in found if any(agent in people_of(self._finder, s) for s in p)]
        else:
            found = [p for p in found if not self._narrator.selection.is_overtaken(p.strand)]
        ranked = self._ranked([plot for plot in found if self._is_clear(plot)])
        clear, ranked = bool(ranked), ranked or self._ranked(found)
        # The chief plots all get some room before any gets more, and more before a lesser one.
        top = max((plot.score(self._first) for plot in ranked), default=0)
        chief = [plot for plot in ranked if plot.strand.authored]
        chief = chief or [plot for plot in ranked if plot.score(self._first) >= _CHIEF_SHARE * top]
        chief += [p for p in ranked if p.strand.premise and p.strand.pattern.announced]
        for plot in dict.fromkeys(chief):
            self._add(plot, _FIRST_SHARE)
        for plot in list(self._told):
            self._add(plot, _PLOT_SHARE)
        crowded, most = self._finder.register.is_crowded, len(self._told) + _MOST_SIDE_PLOTS
        for plot in (plot for plot in ranked if plot not in chief):
            if not crowded or len(self._told) < most:
                self._add(plot, _PLOT_SHARE)
        self._add_open([plot for plot in found if plot not in self._told], vague=not clear)
        return self._recap()

    def _is_clear(self, plot: Plot) -> bool:
        """Whether it has a want and an end. A screen also tells of incidents still under way."""
        lead, selection = plot.strand, self._narrator.selection
        endless = self._introduces and lead.pattern.whole and lead.ongoing and not lead.authored
        aimless = selection.is_one_to_one(lead) and not selection.seekers_want(lead)
        return not (plot.is_vague or endless or aimless)

    def _recap(self) -> Recap:
        """The weightiest plot leads, then the world's own and the rest, each in order of time."""
        register, say, told = self._finder.register, self._writer.words.say, list(self._told)
        start, end = (self._writer.day(tick, dated=True) for tick in (self._first, self._last))
        span = start if start == end else say("span", start=start, end=end)
        told[1:] = sorted(told[1:], key=lambda plot: (not plot.strand.authored, self._begins(plot)))
        headed: dict[str, list[Plot]] = {}
        for number, plot in enumerate(told):
            headed.setdefault(self._title(plot, told[:number]), []).append(plot)
        for group in headed.values():
            group.sort(key=lambda plot: (not plot.strand.premise, self._begins(plot)))
        texts = [tuple(s for p in group for s in self._told[p]) for group in headed.values()]
        texts.append(tuple(self._open))
        setting = register.description if self._introduces and not self._first else ""
        if self._introduces and (len(register.people) > 1 or not setting):
            texts = introduced(register, texts, self._last)
        passages = tuple(
            Passage(self._narrator.thread_of(group[0].strand), title, text)
            for (title, group), text in zip(headed.items(), texts, strict=False)
        )
        return Recap(
            say("heading", world=register.name, span=span),
            register.language,
            self._first,
            self._last,
            passages,
            say("still_open"),
            texts[-1],
            "" if passages else say("quiet"),
            setting,
        )

    def _begins(self, plot: Plot) -> int:
        sentences = self._told[plot]
        premises = {strand.steps[0].seq for strand in plot if strand.premise}
        return min((s.seqs[0] for s in sentences if s.seqs[0] not in premises), default=0)

    def _size(self) -> int:
        told = self._recap()
        texts = (t for title, lines in paragraphs(told) for t in (title, *(s.text for s in lines)))
        return length([told.heading, told.setting, *texts])

    def _ranked(self, found: list[Plot]) -> list[Plot]:
        seen, worth = Counter[str](), list[tuple[float, Plot]]()
        scores = {plot: plot.score(self._first) for plot in found}
        for plot in sorted(found, key=lambda plot: -scores[plot]):
            if scores[plot] >= LEAST_SCORE:
                name = plot.strand.pattern.name
                own = plot.strand.authored
                worth.append((scores[plot] * _SAMENESS ** (0 if own else min(seen[name], 2)), plot))
                seen[name] += not own
        worth.sort(key=lambda pair: -pair[0])
        least = min(_SURE_SCORE, worth[0][0] * _LEAST_SHARE) if worth else 0
        return [plot for _, plot in worth[:_CANDIDATES] if scores[plot] >= least]

    def _title(self, plot: Plot, others: Iterable[Plot]) -> str:
        """A heading that none of the others has taken, or one that it can share."""
        title, *rest = (self._writer.write(p.strand.steps[0], "title") for p in (plot, *others))
        if rest.count(title) <= plot.strand.pattern.shares:
            return title
        spare = rest.count(title) == 1 and self._writer.has(plot.strand.steps[0], "retitle")
        return self._writer.write(plot.strand.steps[0], "retitle") if spare else ""

    def _add(self, plot: Plot, share: float) -> None:
        """As fully as there is room for, or not at all."""
        told = self._told
        if plot not in told and (len(told) >= _MOST_PLOTS or not self._title(plot, told)):
            return
        most = self._words * (1 - _OPEN_SHARE * (len(told) > 2 and plot not in told))
        rest = "\n".join(s.text for other in told if other is not plot for s in told[other])
        # What an everyday incident sets off holds its ending, so it is not told without that.
        details = (
            _DETAIL[:-1] if plot.strand.pattern.whole and not plot.strand.authored else _DETAIL
        )
        for detail in details:
            sentences = self._narrator.tell(plot, *detail, rest)
            size = length(each.text for each in sentences)
            if size <= max(_FEWEST_WORDS, share * self._words) or detail == details[-1]:
                self._told = told | {plot: sentences}
                if self._size() <= most:
                    return
        self._told = told

    def _add_open(self, untold: list[Plot], *, vague: bool) -> None:
        """Each person's weightiest matter comes before anybody's second. `vague` lets any in."""
        lines, seen = list[tuple[float, Sentence]](), Counter[tuple[str, ...]]()
        worths = {
            plot: plot.score(0) + plot.strand.steps[0].rule.weight * plot.strand.stakes / 10
            for plot in untold
            if plot.strand.ongoing
        }
        for plot in sorted(worths, key=lambda plot: -worths[plot]):
            # How two people now stand is more of a story than the secret behind it.
            pairs = (s for s in plot if s.pattern.between and s.ongoing and not s.pattern.recurs)
            strand = next(pairs, plot.strand)
            # Its title means nothing to a reader who has not seen it begin.
            unknown = strand.pattern.whole and strand.steps[0].tick >= self._first
            idle = not strand.news and len({note.clause for note in strand.notes}) < 2
            unclear = strand is plot.strand and not (strand.pattern.whole or self._is_clear(plot))
            unclear = unclear and not (strand.pattern.recurs and len(strand.steps) >= _A_FEUD)
            whim = strand.pattern.minor and not (strand.premise or strand.match.cause)
            unknown = unknown or (not vague and (idle or unclear or whim))
            sentence = None if unknown else self._narrator.still_open(strand)
            if sentence and worths[plot] >= LEAST_SCORE:
                who, sort = people_of(self._finder, strand)[:1], ("", strand.pattern.name)
                seen.update((who, sort))
                lines.append((worths[plot] / seen[who] / seen[sort] ** 0.5, sentence))
        for _, sentence in sorted(lines, key=lambda line: -line[0])[:_CANDIDATES]:
            if len(self._open) < _MOST_OPEN and all(s.text != sentence.text for s in self._open):
                self._open.append(sentence)
                if self._size() > self._words:
                    self._open.pop()
