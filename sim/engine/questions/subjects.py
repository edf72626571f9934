"""What a survey question is about."""

from collections.abc import Iterable, Mapping

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Attribute
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.rules.checker import CHARACTER
from agentlife.worldmaps.text import clean

MOOD = "mood"


def subject_named(typed: str, claims: Iterable[str], attributes: Mapping[str, Attribute]) -> str:
    """The claim or the character's attribute that `about` names. Raises InputError."""
    own = (name for name, each in attributes.items() if each.of == CHARACTER)
    names = Names("claim or attribute", (*claims, *own, MOOD))
    if found := names.find(typed) or names.find(typed.replace(" ", "_")):
        return found
    mend = names.suggest(typed[:100])
    raise InputError(f'There is no claim or attribute called "{clean(typed, 60)}". {mend}')
