"""New worldmaps: the commented starter, and drafts by a model that are repaired until they pass."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.parse.document import CommandCheck
from agentlife.worldmaps.parse.kinds import stock_kinds
from agentlife.worldmaps.parse.packs import pack_names
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.text import clean

ATTEMPTS = 6

_MOST_PROBLEMS = 12
_FENCED = re.compile(r"^ *```[\w ]*\n(.*?)(?:^ *```|\Z)", re.S | re.M)
_FIRST_KEY = re.compile(r"^[ \t]*(format|name) *=", re.M)


@dataclass(frozen=True)
class Attempt:
    text: str
    errors: list[str]
    warnings: list[str]


def starter() -> str:
    return (files(__package__) / "starter.toml").read_text(encoding="utf-8")


def rules_example() -> str:
    return (files(__package__) / "rules" / "example.toml").read_text(encoding="utf-8")


def draft_world(
    description: str, ask: Callable[[str, str], str], check_command: CommandCheck | None = None
) -> Iterator[Attempt]:
    """Each draft in turn. `ask(system, prompt)` is the model. Warnings get one try at mending."""
    language = language_of(description).code
    words = load_messages(__package__, language)
    kinds = ", ".join(kind.label for kind in stock_kinds(language).values())
    system = words.say(
        "drafting.system",
        kinds=kinds,
        example=starter(),
        rules=rules_example(),
        packs=", ".join(pack_names()),
    )
    prompt = words.say("drafting.draft", description=description)
    passed_before = False
    for _ in range(ATTEMPTS):
        attempt = _checked(_worldmap_in(ask(system, prompt)), check_command)
        yield attempt
        if passed_before or not (attempt.errors or attempt.warnings):
            return
        passed_before = not attempt.errors
        faults = (attempt.errors + attempt.warnings)[:_MOST_PROBLEMS]
        problems = "\n".join(f"- {fault}" for fault in faults)
        prompt = words.say(
            "drafting.repair", description=description, text=attempt.text, problems=problems
        )


def _worldmap_in(reply: str) -> str:
    """The file within a reply, less code fences and the chat around it."""
    reply = clean(reply, lines=True)
    text = max(_FENCED.findall(reply), key=len, default=reply)
    first = _FIRST_KEY.search(text)
    lines = text[first.start() if first else 0 :].rstrip().split("\n")
    while lines[1:] and not re.search(r"""=|^\s*[\[\]#"']""", lines[-1]):
        lines.pop()
    return "\n".join(lines) + "\n"


def _checked(text: str, check_command: CommandCheck | None) -> Attempt:
    try:
        report = inspect_text(text, "the draft", check_command=check_command)
    except InputError as error:
        return Attempt(text, [str(error)], [])
    warnings = [str(problem) for problem in report.problems if problem.warning]
    return Attempt(text, [str(problem) for problem in report.errors], warnings)
