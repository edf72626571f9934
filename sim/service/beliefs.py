from agentlife.sim.protocol.beliefs import ClaimStanding, ListBeliefs
from agentlife.sim.service.context import Context
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Claim


def list_beliefs(context: Context, request: ListBeliefs) -> tuple[ClaimStanding, ...]:
    return standings(context.state)


def standings(state: State) -> tuple[ClaimStanding, ...]:
    claims = sorted(state.claims.values(), key=lambda claim: claim.news)
    return tuple(standing_of(state, claim) for claim in claims)


def standing_of(state: State, claim: Claim) -> ClaimStanding:
    held = {n: a.beliefs[claim.id] for n, a in state.agents.items() if claim.id in a.beliefs}
    believe, reject, doubt = (
        tuple(name for name, belief in held.items() if belief.stance == stance)
        for stance in ("believes", "rejects", "doubts")
    )
    return ClaimStanding(
        claim.id, claim.text, claim.true, believe, reject, doubt, claim.secret, claim.news,
        claim.blames, claim.wrongs, claim.version_of, held,
    )  # fmt: skip
