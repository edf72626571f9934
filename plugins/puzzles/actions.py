"""The puzzles plugin: an agent picks by taste, writes a solution, and gets the verdict it earns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from agentlife.plugins.html_text import web_address
from agentlife.plugins.phrases import say, wording
from agentlife.plugins.puzzles.leetcode import LeetCode
from agentlife.plugins.puzzles.puzzle import DIFFICULTIES, Judgement, Puzzle, bundled, cases
from agentlife.sim.extend import (
    InputError,
    Offer,
    Plugin,
    Poll,
    Setup,
    SourceError,
    Visit,
    action,
    clean,
)

_OF_EACH_DIFFICULTY = 2
_FENCED = re.compile(r"```[\w ]*\n(.*?)(?:```|\Z)", re.DOTALL)


@dataclass(frozen=True)
class PuzzleSettings:
    source: Literal["bundled", "leetcode"] = "bundled"
    url: str = "https://leetcode.cn"
    plan: str = "top-100-liked"
    cookie: str = field(default="", repr=False)


@action(
    at=("computer",),
    minutes=40,
    gains={"fun": 16},
    when=lambda situation: situation.minutes_since("solve_puzzle") >= 600,
    tags=("leisure", "specialist"),
    wording=wording("solve_puzzle"),
    tool=True,
)
def solve_puzzle(visit: Visit[Puzzles]) -> None:
    """Solve a coding puzzle."""
    puzzles, language = visit.plugin, visit.language
    choices = visit.once(list[Puzzle], lambda: puzzles.choices(visit))
    offers = [
        Offer(p.title, say(language, f"puzzles.offer.{p.difficulty}", text=p.text)) for p in choices
    ]
    index = visit.pick("puzzle", say(language, "puzzles.task_pick"), offers)
    if index is None:
        visit.log(say(language, "puzzles.none", name=visit.agent))
        return
    puzzle = visit.once(Puzzle, lambda: puzzles.open(choices[index]))
    level = say(language, f"puzzles.level.{puzzle.difficulty}")
    fields = {"name": visit.agent, "title": puzzle.title, "level": level}
    heading = say(language, "puzzles.heading", **fields)
    visit.mark(f"puzzle:{puzzle.id}")
    visit.show(heading, puzzle.title, puzzle.text)
    visit.log(say(language, "puzzles.log", **fields))
    task, text = say(language, "puzzles.task_code"), f"{puzzle.text}\n\n{puzzle.starter}"
    written = visit.write("code", task, title=puzzle.title, text=text, limit=6000)
    verdict = "none"
    if not written:
        result = say(language, "puzzles.unjudged.no_code")
    else:
        code = fenced[1] if (fenced := _FENCED.search(written)) else written
        visit.show(heading, puzzle.title, code)
        try:
            judged = puzzles.judge(puzzle, code)
        except SourceError:
            result = say(language, f"puzzles.unjudged.{'leetcode' if puzzle.remote else 'sandbox'}")
        else:
            verdict = judged.outcome
            result = say(
                language, f"puzzles.verdict.{verdict}", passed=judged.passed, of=judged.cases
            )
            result += say(language, "puzzles.by_leetcode") if puzzle.remote else ""
    visit.count("puzzle", puzzle.title, difficulty=puzzle.difficulty, verdict=verdict)
    visit.log(say(language, "puzzles.result", **fields, result=result))
    importance = 3 if verdict == "none" else 4 + DIFFICULTIES.index(puzzle.difficulty)
    visit.remember(say(language, "puzzles.memory", **fields, result=result), importance)


class Puzzles(Plugin):
    actions = (solve_puzzle,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        settings = setup.settings(PuzzleSettings)
        self._listed: list[Puzzle] = []
        self._leetcode: LeetCode | None = None
        setup.report("bundled", "ok", "easy, medium and hard puzzles")
        if not web_address(settings.url):
            raise InputError("config, plugins.puzzles.url: give an http(s) address")
        if settings.source == "leetcode" and not setup.web.permits(settings.url):
            setup.report("leetcode", "off", "the web is switched off")
        elif settings.source == "leetcode":
            translated = say(setup.language, "edition.leetcode") == "translated"
            self._leetcode = LeetCode(
                setup.web, settings.url, settings.cookie, settings.plan, translated
            )
            setup.report("leetcode", "waiting", "not fetched yet")

    def polls(self) -> Iterable[Poll]:
        if self._leetcode:
            yield Poll("leetcode", 3600, self._list)

    def check(self) -> None:
        from agentlife.plugins.puzzles.sandbox import judge

        with suppress(SourceError), self.setup.using("sandbox", "bubblewrap runs code"):
            if judge("def solve(n): return n + 1", [([1], 2)]).outcome != "accepted":
                raise SourceError("outage", "Python does not work inside bubblewrap")
        if self._leetcode:
            self._list()
            with suppress(SourceError), self.setup.using("leetcode login", "the cookie works"):
                self._leetcode.check_login()

    def choices(self, visit: Visit[Puzzles]) -> list[Puzzle]:
        """Some of each difficulty, untried ones first, so that taste decides and not supply."""
        pool = list(self._listed or bundled(visit.language))
        visit.dice().shuffle(pool)
        chosen = []
        for difficulty in DIFFICULTIES:
            level = [puzzle for puzzle in pool if puzzle.difficulty == difficulty]
            untried = [p for p in level if not visit.memories.marked(f"puzzle:{p.id}")]
            chosen += (untried or level)[:_OF_EACH_DIFFICULTY]
        return [Puzzle(p.id, p.title, p.difficulty, clean(p.text, 100)) for p in chosen]

    def open(self, chosen: Puzzle) -> Puzzle:
        for puzzle in bundled(self.setup.language):
            if puzzle.id == chosen.id:
                return puzzle
        with self.setup.using("leetcode"):
            return self._client().open(chosen)

    def judge(self, puzzle: Puzzle, code: str) -> Judgement:
        from agentlife.plugins.puzzles.sandbox import judge

        if puzzle.remote:
            with self.setup.using("leetcode login"):
                return self._client().judge(puzzle, code)
        with self.setup.using("sandbox"):
            return judge(code, cases(puzzle.id))

    def _client(self) -> LeetCode:
        if self._leetcode is None:  # a run that was saved with LeetCode, and resumed without
            raise SourceError("off", "LeetCode is switched off")
        return self._leetcode

    def _list(self) -> None:
        with suppress(SourceError), self.setup.using("leetcode", "lists its problems"):
            self._listed = self._client().puzzles()
