"""The stock actions. A function runs when its action ends; most need do no more than take time."""

from dataclasses import dataclass

from msgspec.structs import replace

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.actions.spec import ActionSpec, action
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent

_REPAIR_CHANCE, _REPAIR_PRACTICE, _BEST_REPAIR_CHANCE, _REPAIR_PAUSE = 45, 10, 85, 180


@dataclass(frozen=True, slots=True)
class Act:
    ctx: EngineContext
    agent: Agent
    target: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """With a `failure`, the key of its reason. A `memory` replaces the usual one."""

    failure: str = ""
    memory: str = ""
    importance: int = 2
    fact: str = ""


def _if_done(done: bool) -> Outcome:
    return Outcome(importance=4) if done else Outcome(failure="item")


@action(
    at=("bed",),
    minutes=90,
    gains={"energy": 15},
    when=lambda now: now.bedtime or now.needs["energy"] < 35,
    tags=("rest",),
)
def sleep(act: Act) -> None:
    """Sleep in bed."""


@action(
    at=("sofa", "bench"),
    minutes=40,
    gains={"energy": 8},
    when=lambda now: now.bedtime or now.needs["energy"] < 45,
    tags=("rest",),
)
def nap(act: Act) -> None:
    """Take a nap."""


@action(
    at=("stove",),
    minutes=30,
    gains={"food": 55, "fun": 4},
    when=lambda now: now.needs["food"] < 70,
    tags=("meal",),
)
def cook(act: Act) -> None:
    """Cook and eat a hot meal."""


@action(
    at=("fridge",),
    minutes=10,
    gains={"food": 25},
    when=lambda now: now.needs["food"] < 70,
    tags=("meal",),
)
def snack(act: Act) -> None:
    """Eat something cold."""


@action(minutes=25, gains={"food": 45}, when=lambda now: now.needs["food"] < 70, tags=("meal",))
def find_food(act: Act) -> None:
    """Find a bite to eat."""


@action(
    at=("shower", "bath"),
    minutes=15,
    gains={"hygiene": 60},
    when=lambda now: now.needs["hygiene"] < 75,
    tags=("care",),
)
def wash(act: Act) -> None:
    """Have a proper wash."""


@action(
    at=("sink",),
    minutes=5,
    gains={"hygiene": 18},
    when=lambda now: now.needs["hygiene"] < 85 and now.minutes_since("freshen_up") > 120,
    tags=("care",),
)
def freshen_up(act: Act) -> None:
    """Freshen up."""


@action(
    at=("toilet",),
    minutes=4,
    gains={"hygiene": 4},
    when=lambda now: now.minutes_since("toilet") > 180,
    tags=("care",),
)
def toilet(act: Act) -> None:
    """Use the toilet."""


@action(at=("computer", "counter", "desk", "table"), elastic=True, tags=("work",))
def work(act: Act) -> None:
    """Get on with work."""


@action(at=("tv",), elastic=True, gains={"fun": 8}, tags=("leisure",))
def watch_tv(act: Act) -> None:
    """Watch TV."""


@action(at=("sofa", "chair", "bench"), elastic=True, gains={"energy": 1, "fun": 2}, tags=("rest",))
def rest(act: Act) -> None:
    """Rest for a while."""


@action(
    at=("computer",),
    minutes=20,
    gains={"social": 22, "fun": 4},
    when=lambda now: now.needs["social"] < 70,
    tags=("social",),
)
def chat_online(act: Act) -> None:
    """Catch up with friends online."""


@action(
    at=("desk", "table"),
    minutes=20,
    gains={"social": 14},
    when=lambda now: now.needs["social"] < 45 and now.minutes_since("write_letter") > 720,
    tags=("social",),
)
def write_letter(act: Act) -> None:
    """Write a letter to someone far away."""


@action(aim="object", minutes=35, gains={"hygiene": -6, "energy": -3}, tags=("chore",))
def repair(act: Act) -> Outcome:
    """Try to repair something broken."""
    ctx, agent = act.ctx, act.agent
    thing = ctx.state.objects[act.target]
    practice = agent.habits["repair"].count * _REPAIR_PRACTICE if "repair" in agent.habits else 0
    if ctx.roll(agent.name, "repair") >= min(_BEST_REPAIR_CHANCE, _REPAIR_CHANCE + practice):
        ctx.start_cooldown(agent, f"repair:{thing.id}", _REPAIR_PAUSE)
        return Outcome(failure="beyond_me")
    fact = ctx.say("repaired", name=agent.name, thing=thing.name)
    ctx.emit(e.ObjectChanged(replace(thing, state="ok"), agent=agent.name, text=fact))
    ctx.emit(e.Noticed(thing.id, "ok", agent=agent.name))
    witness(ctx, agent, fact, 5)
    return Outcome(importance=6, fact=fact)


@action(aim="place", minutes=10, elastic=True, gains={"fun": 3}, tags=("move",))
def go(act: Act) -> None:
    """Go somewhere and spend time there."""


@action(aim="person", minutes=1, tags=("social",))
def talk(act: Act) -> None:
    """Find someone and talk."""


@action(aim="occasion", elastic=True, gains={"social": 6, "fun": 6, "food": 4}, tags=("social",))
def attend(act: Act) -> None:
    """Take part in an occasion."""


@action(aim="person", elastic=True, tags=("move",))
def follow(act: Act) -> None:
    """Follow someone."""


@action(aim="item", minutes=1, tags=("item",))
def take(act: Act) -> Outcome:
    """Pick something up."""
    return _if_done(items.take(act.ctx, act.agent, act.target))


@action(aim="person", minutes=1, tags=("item", "social"))
def give(act: Act, item: str) -> Outcome:
    """Give someone a thing you carry."""
    return _if_done(items.give(act.ctx, act.agent, item, act.target))


@action(aim="item", minutes=3, tags=("item",))
def hide(act: Act) -> Outcome:
    """Hide a thing you carry."""
    return _if_done(items.put_down(act.ctx, act.agent, act.target, hidden=True))


@action(aim="item", minutes=1, tags=("item",))
def drop(act: Act) -> Outcome:
    """Put down a thing you carry."""
    return _if_done(items.put_down(act.ctx, act.agent, act.target, hidden=False))


@action(minutes=10, when=lambda now: now.minutes_since("search_place") > 30, tags=("item",))
def search_place(act: Act) -> Outcome:
    """Search this place for hidden things."""
    ctx, agent = act.ctx, act.agent
    if found := ctx.words.join(map(ctx.the, items.search(ctx, agent))):
        memory = ctx.say("search.found", things=found, place=agent.place)
        fact = ctx.say("item.find", name=agent.name, thing=found, place=agent.place)
        return Outcome(memory=memory, importance=8, fact=fact)
    return Outcome(memory=ctx.say("search.nothing", place=agent.place), importance=3)


@action(minutes=10, tags=("freeform",))
def attempt(act: Act, what: str) -> None:
    """Try anything else, in your own words."""


BUILTIN_ACTIONS: tuple[ActionSpec, ...] = tuple(
    value for value in globals().values() if isinstance(value, ActionSpec)
)
