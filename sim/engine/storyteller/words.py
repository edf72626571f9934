"""An incident's text, with its roles filled in."""

from re import Match

from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.openings import project_of
from agentlife.sim.engine.rules.scope import TrueScope
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.sentences import bare
from agentlife.worldmaps.parse.incidents import WORD_FIELD
from agentlife.worldmaps.rules.syntax import Variable


def worded(scope: TrueScope, text: str, *, sentence: bool = True) -> str:
    words = load_messages("agentlife.sim.engine.storyteller", scope.ctx.state.language)

    def field(found: Match[str]) -> str:
        who, form = scope.character(Variable(found[1])), found[2]
        if who and form == "goal":
            goal = project_of(who)
            return bare(goal.text) if goal else ""
        if who and form == "hobby":
            return next(iter(who.persona.hobbies), "")
        usual = words.get(f"they.{form}", found[0])
        return words.get(f"{who.profile.pronouns}.{form}", usual) if who else usual

    # The space keeps the first letter as it was typed.
    return effects.filled(scope, " " * (not sentence) + WORD_FIELD.sub(field, text)).lstrip()
