"""A cottage in which a test writes both sides of a conversation."""

from agentlife.sim.engine.questions.answers import (
    Line,
    Telling,
)
from agentlife.sim.world.records import Step
from tests.support.stage import Play

CLAIMS = """
[[claims]]
id = "ghost"
text = "The attic is haunted."
true = false
believed_by = "ann"
[[claims]]
id = "jam"
text = "Ann ate the prize jam."
true = true
believed_by = ["Ann"]
secret = true
blames = "Ann"
wrongs = ["Bo"]
hurt = 60
evidence = ["brass key"]
"""
MORE = f"""
[[characters]]
name = "Cy"
home = "lounge"
[[characters]]
name = "Di"
home = "lounge"
{CLAIMS}
[settings]
talk_frequency = 0.01
earshot = 1
"""


class Scene(Play):
    def talk(self, *turns):
        """Each turn is a speaker and a line. The first two speakers are the conversation."""
        first, second = (name for name, _ in turns[:2])
        for number, name in enumerate(self.state.agents):
            spot = {first: "7,4", second: "8,4"}.get(name, f"{1 + 4 * number},8")
            self.god(f"move {name} to {spot}")
        self.state.agents[first].cooldowns.clear()
        self.tell(first, Step("talk", second))
        for name, line in turns:
            self.lines(name, line)
        self.run(8 + len(turns))
        assert not self.state.conversations

    def citing(self, name, claim, words, **fields):
        memory = self.state.agents[name].beliefs[claim].memory
        telling = Telling(memory, claim, words, 7, denies=fields.get("act") == "deny")
        return name, Line(words, tells=(telling,), **{"act": "tell"} | fields)

    def stance(self, name, claim):
        belief = self.state.agents[name].beliefs.get(claim)
        return belief and belief.stance

    def tie(self, name, other):
        return self.state.agents[name].ties[other]


def says(name, words="I see.", **fields):
    return name, Line(words, **fields)
