"""The games of a world, and which of them some words name."""

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text import intentions
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.words import terms
from agentlife.worldmaps.model import WorldObject

GAME = "game"


def equipment(ctx: EngineContext) -> dict[str, tuple[ActionSpec, list[WorldObject]]]:
    """Each pastime that objects offer, with those objects. The games come first."""
    if "pastimes" not in ctx.derived:
        found: dict[str, tuple[ActionSpec, list[WorldObject]]] = {}
        for thing in ctx.state.objects.values():
            for spec in ctx.catalog.offered_by(ctx.state.kinds[thing.kind]).values():
                if {GAME, "leisure"}.intersection(spec.tags) and not (spec.elastic or spec.tool):
                    found.setdefault(spec.name, (spec, []))[1].append(thing)
        ctx.derived["pastimes"] = dict(
            sorted(found.items(), key=lambda x: GAME not in x[1][0].tags)
        )
    known: dict[str, tuple[ActionSpec, list[WorldObject]]] = ctx.derived["pastimes"]
    return known


def game_named(ctx: EngineContext, text: str, *, any_pastime: bool = True) -> str:
    """The action that the words name. A game that the world has nothing for is played elsewhere."""
    folded = normalize(text)
    for name in ctx.state.agents:
        folded = folded.replace(normalize(name), " ")
    wanted = _telling(folded)
    for spec, _ in equipment(ctx).values():
        if (any_pastime or GAME in spec.tags) and wanted & _telling(ctx.catalog.wording(spec).does):
            return spec.name
    elsewhere = ctx.catalog.tagged(GAME, "elsewhere")
    return elsewhere.name if elsewhere and intentions.found("game.named", text) else ""


def _telling(text: str) -> frozenset[str]:
    """Its terms or, in a script without spaces, its characters, less those that any game has."""
    rest = intentions.replaced("game.generic", text, " ")
    return terms(rest) if language_of(text).word_gap else frozenset(filter(str.isalpha, rest))
