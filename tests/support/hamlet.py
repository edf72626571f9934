"""Small worlds for the built-in mind, and a way to put one question to it."""

from msgspec.structs import replace

from agentlife.sim.engine.questions import build
from agentlife.sim.engine.questions import types as q
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.world.records import Spoken
from tests.support.stage import Play

_PLACES = """
[[places]]
name = "house"
objects = ["bed", "bed", "bed", "stove", "fridge", "shower", "sink", "sofa", "table", "tv"]
[[places]]
name = "market square"
description = "Where people gather."
[[places]]
name = "music room"
objects = ["piano"]
[[places]]
name = "orchard"
"""


def hamlet(*characters, rest="", language="en", start="07:00"):
    """A worldmap. Each character is the body of its table; all of them live in the house."""
    people = "".join(f'[[characters]]\nhome = "house"\n{body}\n' for body in characters)
    head = f'format = 1\nname = "Hamlet"\nlanguage = "{language}"\nstart = "2026-03-02 {start}"\n'
    return head + _PLACES + people + rest


class Life(Play):
    """A world that the built-in mind lives in."""

    def __init__(self, folder, world, seed=0):
        super().__init__(folder, world, BuiltinMind(), seed)

    def brief(self, person, **changes):
        return replace(build.interview(self.state, person, "?").brief, **changes)

    def put(self, person, kind, *arguments, brief=None, **fields):
        """The mind's answer to a question that the engine did not ask."""
        question = kind(f"{person}?0", brief or self.brief(person), *arguments, **fields)
        return self.mind.answer(question, self.streams.view(person))

    def ask(self, person, question, earlier=()):
        return self.simulation.interview(person, question, earlier)

    def replies(self, person, other, words=None, *, intent="", tone="plain", tries=30, **fields):
        """The lines that `person` would say to `other` under as many seeds."""
        lines = (Spoken(other, words, tone, intent=intent),) if words else ()
        brief = self.brief(person)
        return [
            self.put(
                person,
                q.Speak,
                f"talk{n}",
                (q.Seen(other),),
                lines,
                5,
                brief=replace(brief, seed=n),
                **fields,
            )
            for n in range(tries)
        ]

    def started(self, person, action=None):
        found = self.find("action_started", agent=person)
        return [event for event in found if action in (None, event.action)]

    def hour(self, event):
        return self.state.clock.minute_of_day(event.tick) / 60

    def plan(self, person):
        hhmm = self.state.clock.hhmm
        return [(hhmm(b.start), hhmm(b.end), b) for b in self.state.agents[person].blocks]
