"""The effects that reach someone from outside: a message, a guest, and an animal."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.questions import apply_reading
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.named_effects import HANDLERS
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.text.words import mentions
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Step, Tie, Trigger
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Character, Later
from agentlife.worldmaps.text import clean, normalize

_LONGEST_NAME, _LONGEST_STAY, _IMPORTANCE = 60, 24 * 14, 7
_ACQUAINTED = Tie(familiarity=50, liking=20)


def send_message(ctx: EngineContext, actor: Agent | None, to: Agent, words: str) -> None:
    """It is from `self`, unless that is who gets it."""
    sender = actor.name if actor and actor is not to else ""
    how = "aside" if actor and to in ctx.around(actor, ctx.state.settings.sight) else "sent"
    text = ctx.say(f"message.{how}.got", name=sender, words=words) if sender else words
    people = (sender,) if sender else ()
    memory = ctx.remember(
        to, "observation", text, _IMPORTANCE, "seen", people=people, topic="message"
    )
    if sender:
        line = ctx.say(f"message.{how}.arrives", name=sender, to=to.name, words=words)
        ctx.emit(e.Noticed("message", "ok", agent=to.name, text=line))
    for name in [name for name in actor.occasions if mentions(words, name)] if actor else ():
        occasions.learn(ctx, to, name, memory)
    alert(ctx, to, Trigger("heard", text, sender, words))


def visit(
    ctx: EngineContext, actor: Agent | None, host: Agent, name: str, about: str, hours: int
) -> None:
    """Someone from outside the world comes to see the host. On a second visit they remember."""
    state, name = ctx.state, clean(name, _LONGEST_NAME)
    if not name or normalize(name) in map(normalize, state.agents):
        return
    place = host.place if host.place not in ctx.space.away else host.persona.home
    known = next((n for n in state.departed if normalize(n) == normalize(name)), name)
    guest = population.join(
        ctx,
        Character(
            known, background=about, starts_in=place, planning=False, reflection=False, guest=True
        ),
        announced=True,
    )
    for one, other in ((guest, host), (host, guest)):
        if other.name not in one.ties:
            ctx.emit(e.TieChanged(other.name, _ACQUAINTED, agent=one.name))
    apply_reading.ask_about(ctx, [guest.name])
    hours = max(1, min(_LONGEST_STAY, hours))
    until = ctx.clock.hhmm(ctx.after(60 * hours))
    purpose = ctx.say("visit.i_came", host=host.name, time=until)
    ctx.remember(guest, "action", purpose, _IMPORTANCE, "did", people=(host.name,))
    ctx.emit(e.WorkingMemorySet(purpose, ctx.tick, agent=guest.name))
    ctx.emit(e.StepsSet((Step("talk", host.name, thought=purpose),), agent=guest.name))
    if guest.place == host.place:
        fact = ctx.say("visit.came", name=guest.name, host=host.name)
        ctx.remember(host, "observation", fact, _IMPORTANCE, "seen", people=(known,), fact=fact)
    leaving = Later(hours, ("leave_world(self)",), ctx.say("visit.ends", name=guest.name))
    effects.postpone(TrueScope(ctx, subjects_of(ctx, of_character(guest.name))), leaving, "guest")


def adopt(ctx: EngineContext, actor: Agent | None, owner: Agent, species: str) -> None:
    taken = ctx.state.agents.keys() | ctx.state.departed
    if names := [name for name in ctx.words.variants("visit.pets") if name not in taken]:
        pet = Character(
            names[ctx.roll(owner.name, "pet") % len(names)],
            home=owner.persona.home,
            starts_in=owner.persona.home or owner.place,
            species=clean(species, _LONGEST_NAME),
            tie_kinds={owner.name: "owner"},
        )
        population.join(ctx, pet, announced=True)
        apply_reading.ask_about(ctx, [pet.name])


HANDLERS.update(send_message=send_message, visit=visit, adopt=adopt)
