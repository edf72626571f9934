"""A recap as one illustrated HTML page that needs nothing else."""

from functools import partial
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment

from agentlife.sim.history.export.html_names import coloured
from agentlife.sim.history.indexes import event_at
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.story import Recap, Sentence
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.finder import Step
from agentlife.sim.story.pictures import Picture, picture_of
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.recap import paragraphs
from agentlife.sim.story.register import PREMISE_MINUTES
from agentlife.sim.story.threads import lone_strands
from agentlife.sim.world.clock import Clock

_COLOURS = 8


class _Source(NamedTuple):
    seq: int
    time: str
    text: str


class _Section(NamedTuple):
    """`marks` place its sentences in the recap's span, in percent."""

    title: str
    sentences: tuple[Sentence, ...]
    sources: list[_Source]
    marks: list[float]
    picture: Picture | None
    time: str


def story_page(journal: Journal, told: Recap, polished_by: str = "") -> str:
    with finder_of(journal) as finder:
        writer, clock = Writer(finder.register), finder.register.clock
        by_id = {strand.match.id: strand for strand in lone_strands(finder, told.last)}
        steps = {step.seq: step for each in by_id.values() for step in (*each.notes, *each.steps)}
        colours = {name: n % _COLOURS for n, name in enumerate(finder.register.pronouns)}

    def when(tick: int) -> str:
        return f"{writer.day(tick, dated=True)} {clock.hhmm(tick)}"

    def section(title: str, sentences: tuple[Sentence, ...]) -> _Section:
        sources, said = [], {seq: each.text for each in sentences for seq in each.seqs}
        for seq in sorted(said):
            event = event_at(journal, seq)
            text = (event and event.text) or said[seq]
            sources.append(_Source(seq, when(steps[seq].tick), text))
        if sentences is told.still_open:
            return _Section(title, sentences, sources, [], None, "")
        span = max(1, told.last - told.first)
        marks = [round(100 * max(0, each.tick - told.first) / span, 1) for each in sentences]
        scene = max(sentences, key=lambda each: _weight(steps[each.seqs[0]], clock))
        thing = str(by_id[scene.thread].match.variables.get("object", ""))
        picture = picture_of(state_at(journal, scene.tick), scene.agent, thing)
        return _Section(title, sentences, sources, marks, picture, when(scene.tick))

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["named"] = partial(coloured, colours)
    template = (files(__package__) / "page.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        told=told,
        sections=[section(*paragraph) for paragraph in paragraphs(told)],
        colours=colours,
        say=writer.words.say,
        polished_by=polished_by,
        head=journal.head_at(journal.seq_at(told.last)),
    )
    return page + "\n"


def _weight(step: Step, clock: Clock) -> int:
    """What was so from the start makes no picture."""
    return step.rule.weight * (step.tick > clock.ticks(PREMISE_MINUTES))
