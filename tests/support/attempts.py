"""A cottage in which Ann attempts things, and a test says what comes of them."""

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Resolution
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.world.records import Step
from tests.support.stage import COTTAGE, Puppeteer

TICKET = """
[[items]]
name = "pawn ticket"
description = "Signed by Bo."
place = "Bo's room"
hidden = true
hidden_by = "Bo"
[[claims]]
id = "pawned"
text = "Bo pawned the watch in Ludlow."
true = true
secret = true
believed_by = ["Bo"]
"""
MONEYED = COTTAGE.replace("format = 1", 'format = 1\nuses = ["money"]')
BOAST = "It all comes true."


class Refereed(Puppeteer):
    """The built-in mind referees, and lives the life of any guest."""

    def answer(self, question, memories):
        if isinstance(question, q.Resolve) or question.brief.name not in ("Ann", "Bo"):
            return BuiltinMind().answer(question, memories)
        return super().answer(question, memories)


def attempt(play, what, *effects):
    if effects:
        play.mind.queued["Ann", q.Resolve].append(Resolution(100, BOAST, "No luck.", effects))
    play.tell("Ann", Step("attempt", args={"what": what}))
    play.run(30)
    return play.find("attempted")[-1]
