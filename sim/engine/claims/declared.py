"""Bringing the claims of a worldmap, or of an effect, into a run."""

from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.engine.claims.beliefs import learn
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.names import secret_id

_CONVINCED = 75


def establish(
    ctx: EngineContext,
    claims: Iterable[Claim],
    source: str = "worldmap",
    *,
    announced: bool = False,
) -> None:
    """Add or redefine claims. Whoever has a view of one already keeps it."""
    for declared in claims:
        claim = replace(declared, believed_by=(), rejected_by=())
        if ctx.state.claims.get(claim.id) != claim:
            ctx.emit(e.ClaimChanged(claim.id, claim))
        for side, names in ((1, declared.believed_by), (-1, declared.rejected_by)):
            for agent in filter(None, map(ctx.state.agents.get, names)):
                if claim.id not in agent.beliefs:
                    strength = CERTAIN if agent.name == claim.blames else _CONVINCED
                    learn(ctx, agent, claim, side * strength, source, announced=announced)


def standing(state: State) -> tuple[Claim, ...]:
    """The claims as a worldmap would declare them now. Passing news is left out."""

    def holders(claim: Claim, stance: str) -> tuple[str, ...]:
        views = ((name, agent.beliefs.get(claim.id)) for name, agent in state.agents.items())
        return tuple(name for name, belief in views if belief and belief.stance == stance)

    def owner(claim: Claim) -> str:
        """Whose secret in prose it is. That is saved with the character."""
        return next(
            (n for n in holders(claim, "believes") if claim.id.startswith(secret_id(n, 0))), ""
        )

    return tuple(
        Claim(
            claim.id,
            claim.text,
            claim.true,
            tuple(name for name in holders(claim, "believes") if name != owner(claim)),
            claim.secret,
            claim.blames if claim.blames in state.agents else "",
            tuple(name for name in claim.wrongs if name in state.agents),
            claim.hurt,
            holders(claim, "rejects"),
            tuple(name for name in claim.evidence if name in state.items),
        )
        for claim in state.claims.values()
        if not claim.news and holders(claim, "believes") != (owner(claim),)
    )
