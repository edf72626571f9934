"""The command that sets an attribute of a character, an object or the world."""

from __future__ import annotations

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandSyntaxError
from agentlife.sim.engine.rules import values
from agentlife.sim.world import attributes
from agentlife.sim.world.households import household_of
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize


def set_value(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    words = list(order.words)
    words = words[:-2] + words[-1:] if len(words) > 3 and words[-2].text in ("to", "=") else words
    if len(words) < 3:
        raise CommandSyntaxError("An attribute and a number must follow the name.")
    # A label may have several words.
    labelled = {normalize(each.label) for each in ctx.catalog.attributes.values()}
    cut = next(
        (n for n in range(1, len(words) - 1) if normalize(w.text_of(words[n:-1])) in labelled), -2
    )
    holder, name = _holder(order, words[:cut])
    if name in ctx.state.agents and ctx.state.attributes:
        home = attributes.of_home(household_of(ctx.state, name))
        shared = (ctx.catalog.attributes[each] for each in attributes.values(ctx.state, home))
        typed = normalize(w.text_of(words[cut:-1]))
        holder = (
            home if any(typed in (each.name, normalize(each.label)) for each in shared) else holder
        )
    own = [
        *(ctx.catalog.needs if attributes.character_in(holder) else ()),
        *attributes.values(ctx.state, holder),
    ]
    if not own:
        raise InputError(f"{name[:1].upper()}{name[1:]} has no attributes.")
    labels = {ctx.catalog.attributes[each].label: each for each in own} | {
        each: each for each in own
    }
    noun = "need" if set(own) == set(ctx.catalog.needs) else "attribute"
    attribute = ctx.catalog.attributes[labels[w.one_of(w.text_of(words[cut:-1]), labels, noun)]]
    what = "A need" if attribute.need else f"`{attribute.name}`"
    named = {normalize(word): n for n, word in enumerate(attribute.words, attribute.min)}
    level = named.get(normalize(words[-1].text))
    if level is None or level > attribute.max:
        level = w.number_in(words[-1].text, what, attribute.min, attribute.max)
    shown = next((word for word, n in named.items() if n == level), level)

    def act() -> None:
        values.assign(ctx, holder, {attribute.name: level}, "god")
        if attribute.need:
            ctx.start_cooldown(ctx.state.agents[name], attribute.name, 0)

    return CommandPlan(ctx.say("god.set", name=name, need=attribute.label, level=shown), act)


def _holder(order: CommandArgs, words: w.Words) -> tuple[str, str]:
    """The holder that the words name, and how a sentence calls it."""
    state, typed = order.state, normalize(w.text_of(words))
    the_world = order.ctx.words.say("the_world")
    if typed not in map(normalize, state.agents) and typed in ("world", "the world", the_world):
        return attributes.WORLD, the_world
    try:
        agent = w.person(state, words)
    except w.UnknownName as no_person:
        try:
            thing = w.thing(state, words, ("ok", "broken"))
        except w.UnknownName:
            raise no_person from None
        return attributes.of_object(thing.id), order.ctx.the(thing.name)
    return attributes.of_character(agent.name), agent.name
