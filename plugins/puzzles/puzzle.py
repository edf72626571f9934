"""A puzzle, a verdict, and the bundled set."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from agentlife.plugins.phrases import bundled_language
from agentlife.plugins.records import Record

DIFFICULTIES = ("easy", "medium", "hard")

Outcome = Literal[
    "accepted", "wrong_answer", "runtime_error", "compile_error", "time_limit", "memory_limit",
    "output_limit",
]  # fmt: skip


class Puzzle(Record):
    """A list of LeetCode's puzzles gives no `text`, `starter` or `remote` until one is opened."""

    id: str
    title: str
    difficulty: str
    text: str = ""
    starter: str = ""
    remote: dict[str, str] = {}


class Judgement(Record):
    outcome: Outcome
    passed: int = 0
    cases: int = 0


def bundled(language: str) -> list[Puzzle]:
    puzzles = []
    for key, entry in _table().items():
        words, (arguments, answer) = entry[bundled_language(language)], cases(key)[0]
        example = f"solve({', '.join(map(repr, arguments))}) == {answer!r}"
        starter = f"def solve({entry['parameters']}):"
        puzzles.append(
            Puzzle(key, words["title"], entry["difficulty"], f"{words['text']}\n{example}", starter)
        )
    return puzzles


def cases(puzzle_id: str) -> list[tuple[list[Any], Any]]:
    """Arguments and the right answer. The first case is shown as the example."""
    return [(case[:-1], case[-1]) for case in map(json.loads, _table()[puzzle_id]["cases"])]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "bundled.toml").read_text(encoding="utf-8"))
