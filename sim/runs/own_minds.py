"""Which characters have a mind of the user's own, and what a run remembers of that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from agentlife.sim.engine.commands.parser import one_of
from agentlife.sim.minds.llm.settings import NO_MODEL
from agentlife.sim.minds.outside.loading import Policy, anchored, installed, load_policy
from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.folders import config_file
from agentlife.sim.validation import validate
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import clean, normalize

EVERYONE = "*"


class StoredMind(Record):
    name: str
    source: str = ""


@dataclass(frozen=True)
class OwnMinds:
    """By character, or under EVERYONE. None exempts a character from the mind of everyone."""

    policies: Mapping[str, Policy | None] = field(default_factory=dict)
    absent: Mapping[str, StoredMind] = field(default_factory=dict)  # the run had these before

    def of(self, character: str) -> Policy | None:
        if character in self.absent:
            return None
        return self.policies.get(character, self.policies.get(EVERYONE))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(policy.name for policy in self.policies.values() if policy))

    def stored(self) -> dict[str, StoredMind]:
        present = {
            who: StoredMind(policy.name, policy.source) if policy else StoredMind("")
            for who, policy in self.policies.items()
        }
        return present | dict(self.absent)

    def introduction(self) -> list[str]:
        return [
            f"The {policy.name} mind thinks for {_whom(who)}."
            for who, policy in self.policies.items()
            if policy
        ]

    def absences(self) -> list[str]:
        return [
            f"The {mind.name} mind, which thought for {_whom(who)}, is not loaded, so the usual "
            "mind takes over. To have it back, give it again with "
            + (f"--mind {_flag(who, mind.source)!r}." if mind.source else "`minds=`.")
            for who, mind in self.absent.items()
        ]


def given_minds(given: object, characters: Collection[str]) -> OwnMinds:
    """From one mind for everyone, or from a mapping of names to minds. Raises InputError."""
    named = given if isinstance(given, Mapping) else {EVERYONE: given}
    return _loaded(
        {
            who if who == EVERYONE else one_of(clean(str(who), 200), characters, "character"): mind
            for who, mind in named.items()
        }
    )


def configured_minds(characters: Collection[str]) -> OwnMinds:
    """The config file serves every world, so a name that this one lacks is passed over."""
    here = {normalize(name): name for name in (*characters, EVERYONE)}
    return _loaded(
        {here[normalize(who)]: src for who, src in _configured().items() if normalize(who) in here}
    )


def resumed_minds(stored: Mapping[str, StoredMind]) -> OwnMinds:
    """A run may come from anyone, so it gets only code that this user installed or configured."""
    trusted = {*installed(), *_configured().values()} if stored else set()
    usable = {
        who: mind.source or None
        for who, mind in stored.items()
        if mind.source in trusted or not mind.name
    }
    absent = {who: mind for who, mind in stored.items() if who not in usable}
    return OwnMinds(_loaded(usable).policies, absent)


def _loaded(named: Mapping[str, object]) -> OwnMinds:
    """A mind that is named twice is loaded once."""
    loaded: dict[object, Policy] = {}
    policies: dict[str, Policy | None] = {}
    for who, mind in named.items():
        if mind is None or (isinstance(mind, str) and normalize(mind) in NO_MODEL):
            policies[who] = None
            continue
        key = mind if isinstance(mind, str) else id(mind)
        policies[who] = loaded[key] = loaded.get(key) or load_policy(mind)
    return OwnMinds(policies)


def _configured() -> dict[str, str]:
    table = read_config().get("minds", {})
    table = {EVERYONE: table} if isinstance(table, str) else table
    if not isinstance(table, dict):
        raise InputError(f"{config_file()}: `minds` must be a mind's name in quotes, or a table.")
    sources = validate(table, dict[str, str], str(config_file()), "minds")
    return {who: anchored(source, config_file().parent) for who, source in sources.items()}


def _whom(who: str) -> str:
    return "everyone" if who == EVERYONE else who


def _flag(who: str, source: str) -> str:
    return source if who == EVERYONE else f"{who}={source}"
