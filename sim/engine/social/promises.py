"""Promises: making them, and telling from the state whether they were kept."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace

from agentlife.sim.engine.claims import tellings
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import meals
from agentlife.sim.engine.questions.answers import Effect
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.social.promise_outcomes import (
    bare_words,
    come_to_light,
    end,
    goes_without_saying,
    is_evident,
    let_down,
)
from agentlife.sim.engine.social.promise_words import (
    as_deed,
    check_for,
    is_a_handover,
    is_same_deed,
    is_vague,
    matter_of,
    recipient_of,
)
from agentlife.sim.text.grammar import reported
from agentlife.sim.text.intentions import dated, found, meal_opens, promised_by, replaced
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import is_negative
from agentlife.sim.text.words import mentions, names_person, terms
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Promise, Spoken
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.text import clean

_EVERY_MINUTES, _MOST_OPEN = 5, 10
_USUAL_HOURS, _UNDATED_HOURS, _MOST_HOURS = 24, 7 * 24, 366 * 24
_RANKLES_MINUTES, _LONGEST_TEXT = 3 * MINUTES_A_DAY, 160
_GRACE_MINUTES = 20
_SAME_TALK_MINUTES, _A_LINE_MINUTES = 10, 2


def make(ctx: EngineContext, by: Agent, to: str, text: str, hours: int = 0) -> str:
    """A promise in words, with whatever test the state has for it. Returns its id, if any."""
    text, now = as_deed(clean(text, _LONGEST_TEXT)), ctx.clock.time(ctx.tick)
    kind, subject, target = check_for(ctx, by, text)
    stated = None if hours > 0 else promised_by(text, now)
    due = ctx.clock.tick_at(stated) if stated else ctx.after(60 * (max(0, hours) or _USUAL_HOURS))
    due = min(due, ctx.after(60 * _MOST_HOURS))
    timed, conditional = bool(stated or hours > 0), bool(found("promise.conditional", text))
    unclear = conditional or (kind == "word" and is_vague(text, timed=timed))
    # A day that a conditional promise names may be the day of its condition.
    undated = conditional or (unclear and not timed)
    if undated:
        due = (due if timed else ctx.tick) + ctx.clock.ticks(60 * _UNDATED_HOURS)
    shown = reported(dated(text, now), by.name, by.profile.pronouns)
    promise = Promise("", by.name, to, shown, kind, subject, ctx.tick, due, target=target)
    promise = replace(promise, unclear=unclear, undated=undated)
    if kind == "give" or (kind == "do" and "shared" in ctx.catalog.tags.get(subject, ())):
        promise = replace(promise, recipient=recipient_of(ctx, by, to, text.replace(subject, " ")))
    if stated and subject in _meals(ctx) and (opens := meal_opens(text, stated)):
        promise = replace(promise, opens=max(0, ctx.clock.tick_at(opens)))
    return _open(ctx, promise)


def to_attend(ctx: EngineContext, by: str, to: str, name: str) -> str:
    occasion = ctx.state.occasions.get(name)
    if occasion is None or occasion.phase == "over":
        return ""
    occasions.answer(ctx, ctx.state.agents[by], name, going=True)
    text = ctx.words.say("promise.attend", occasion=ctx.the(name))
    return _open(ctx, Promise("", by, to, text, "attend", name, ctx.tick, occasion.end))


def to_keep(ctx: EngineContext, by: str, to: str, claim: str) -> str:
    text, due = ctx.words.say("promise.keep"), ctx.after(60 * _UNDATED_HOURS)
    return _open(ctx, Promise("", by, to, text, "keep", claim, ctx.tick, due, undated=True))


def has_just_pledged(ctx: EngineContext, agent: Agent) -> bool:
    """Whether this minute's yes was to hand something over, which is not yet to have done so."""
    fresh = (p for p in ctx.state.promises.values() if (p.by, p.made) == (agent.name, ctx.tick))
    return any(p.kind == "give" or is_a_handover(p.text) for p in fresh)


def turn_down(ctx: EngineContext, agent: Agent, offer: Spoken) -> None:
    """A no to a promise that has just been made frees its maker from it."""
    for promise in list(ctx.state.promises.values()):
        offered = (promise.by, promise.to, promise.status) == (offer.speaker, agent.name, "open")
        if offered and promise.kind != "attend" and promise.made >= ctx.after(-_A_LINE_MINUTES):
            line = ctx.say("promise.waived", name=promise.by, other=agent.name, what=promise.text)
            ctx.emit(e.PromiseChanged(promise.id, agent=agent.name, text=line))
            if by := ctx.state.agents.get(promise.by):  # the gist may hold only the promise
                ctx.remember(by, "observation", line, 5, "seen", topic="promise")


def keep_time(ctx: EngineContext) -> None:
    if ctx.tick % ctx.clock.ticks(_EVERY_MINUTES):
        return
    for promise in list(ctx.state.promises.values()):
        gone = {promise.by, promise.to} - ctx.state.agents.keys()
        # A word given to or by a guest still counts when the guest has left.
        stands = promise.kind in ("word", "do") and promise.status == "open"
        unheard = promise.kind != "keep" and not promise.known and ctx.tick < promise.due
        if gone and (not (stands or unheard) or len(gone) > 1):
            ctx.emit(e.PromiseChanged(promise.id))
        elif gone and unheard:
            continue
        elif promise.by in gone or (gone and promise.recipient):
            if ctx.tick >= promise.due:
                end(ctx, promise, "lapsed")
        elif promise.status != "open" and ctx.after(-_RANKLES_MINUTES) > promise.due:
            ctx.emit(e.PromiseChanged(promise.id))
        elif promise.status == "open" and (status := _verdict(ctx, promise)) != "open":
            end(ctx, promise, status)
        elif not promise.known and promise.kind != "keep" and is_evident(ctx, promise):
            come_to_light(ctx, promise)


def note_action(ctx: EngineContext, agent: Agent, doing: str = "") -> None:
    """A promise is kept as the deed ends, so that no next step is planned with it still open."""
    for promise in bare_words(ctx, agent.name):
        matter = matter_of(ctx, promise.text)
        # Only of money and of real items does the state show that they were not handed over.
        real = found("promise.pays", promise.text) or matter & terms(" ".join(ctx.state.items))
        if not (real and is_a_handover(promise.text)) and matter & terms(doing):
            _cast_doubt(ctx, promise)
    for promise in list(ctx.state.promises.values()):
        doable = promise.by == agent.name and promise.kind in ("do", "give")
        if doable and promise.status == "open" and _verdict(ctx, promise) == "kept":
            end(ctx, promise, "kept")


def note_gift(ctx: EngineContext, agent: Agent, item: str) -> None:
    """A thing that its giver did not have when promising it is known only by its name."""
    holder = ctx.state.items[item].holder if item in ctx.state.items else ""
    for promise in bare_words(ctx, agent.name):
        meant = holder == promise.to or (holder and names_person(promise.text, holder))
        if holder != agent.name and meant and found("promise.brings", promise.text):
            if matter_of(ctx, promise.text) & terms(item):
                end(ctx, promise, "kept")
            else:
                _cast_doubt(ctx, promise)
    for promise in [p for p in ctx.state.promises.values() if (p.by, p.to) == (agent.name, holder)]:
        untold = promise.status == "kept" and not promise.known
        if untold and matter_of(ctx, promise.text) & terms(item):  # the thing is the proof
            come_to_light(ctx, promise)
    note_action(ctx, agent)


def note_telling(ctx: EngineContext, said: e.Said, claim: str) -> None:
    """Telling a secret breaks the promise to keep it. Its owner finds out when it comes back."""
    speaker = ctx.state.agents[said.agent]
    for promise in [p for p in ctx.state.promises.values() if p.subject == claim]:
        if promise.status == "open" and promise.by == said.agent and said.to != (promise.to,):
            end(ctx, replace(promise, known=promise.to in said.to), "broken")
        elif promise.status == "broken" and not promise.known and promise.to in said.to:
            belief = speaker.beliefs.get(claim)
            if belief and promise.by in belief.heard and promise.by in ctx.state.agents:
                found_out = replace(promise, known=True, due=ctx.tick)
                ctx.emit(e.PromiseChanged(promise.id, found_out, agent=promise.by))
                let_down(ctx, found_out)


def note_meal(ctx: EngineContext, cook: Agent, diners: Collection[str]) -> None:
    """A promise to cook is kept when the one whom it was for sits down to the meal."""
    for promise in meals.promised(ctx, cook):
        if promise.recipient in diners and promise.to in ctx.state.agents:
            end(ctx, promise, "kept")


def note_attempt(ctx: EngineContext, agent: Agent, what: str, effects: Sequence[Effect]) -> None:
    """An attempt that works keeps a promise in much the same words, or one to pay whom it pays."""
    paid = [each.to for each in effects if each.kind == "transfer" and each.amount > 0]
    kinds = {each.kind for each in effects}
    for promise in bare_words(ctx, agent.name):
        pays = found("promise.pays", promise.text)
        if promise.to in paid if pays else is_same_deed(ctx, promise.text, what, kinds):
            end(ctx, promise, "kept")
    note_try(ctx, agent, what)


def note_entry(ctx: EngineContext, agent: Agent, owners: Collection[str]) -> bool:
    """Whether one of a room's owners has promised to let the agent in, which is now kept."""
    room = terms(agent.place) - terms(" ".join(owners))
    given = (p for name in owners for p in bare_words(ctx, name) if p.to == agent.name)
    leave = [p for p in given if found("promise.permits", p.text) and room & terms(p.text)]
    for promise in leave:
        end(ctx, promise, "kept")
    return bool(leave)


def note_try(ctx: EngineContext, agent: Agent, what: str) -> None:
    """A promise that was attempted, without being plainly kept, can only lapse."""
    for promise in bare_words(ctx, agent.name):
        if matter_of(ctx, promise.text) & terms(what):
            _cast_doubt(ctx, promise)


def note_line(ctx: EngineContext, said: e.Said, earlier: Spoken | None) -> None:
    """Words can tell how a promise ended. A promise to speak is kept by speaking."""
    for promise in list(ctx.state.promises.values()):
        if not promise.known and promise.kind != "keep" and _tells_of(ctx, said, earlier, promise):
            come_to_light(ctx, promise)
    for promise in bare_words(ctx, said.agent):
        named = any(name != promise.to and names_person(promise.text, name) for name in said.to)
        speaks = found("promise.speaks", promise.text)
        wanted = matter_of(ctx, replaced("promise.speaks", promise.text, " "))
        shared = len(wanted & terms(said.line.words))
        later = promise.made < ctx.after(-_SAME_TALK_MINUTES)
        owns_up = tellings.owns_up(said.line)
        told = 2 * shared >= len(wanted) or (owns_up and found("wish.confess", promise.text))
        if named and speaks and promise.made < ctx.tick and told:
            # Nothing shows whether its condition was met, so it is no credit to its maker.
            end(ctx, promise, "lapsed" if found("promise.conditional", promise.text) else "kept")
        elif not is_a_handover(promise.text) and (
            named or (later and (speaks or shared or _meet_by_appointment(ctx, promise)))
        ):
            _cast_doubt(ctx, promise)


def _meet_by_appointment(ctx: EngineContext, promise: Promise) -> bool:
    """What two have met for is often what one of them has promised."""
    private = (o for o in ctx.state.occasions.values() if o.private and o.phase == "on")
    return any({promise.by, promise.to}.issubset(o.attended) for o in private)


def _tells_of(ctx: EngineContext, said: e.Said, earlier: Spoken | None, promise: Promise) -> bool:
    """Whether a line, or the question that it answers, gives the hearer the promise's outcome."""
    line, speaker = said.line, said.agent
    if promise.to not in said.to or line.candour in ("lie", "withhold"):
        return False
    concerned = speaker == promise.by or names_person(promise.text, speaker)
    if not (concerned or names_person(line.words, promise.by)):
        return False
    if speaker == promise.by and promise.status == "kept" and found("promise.done", line.words):
        untold = (p for p in ctx.state.promises.values() if not p.known)
        if [p for p in untold if (p.by, p.to) == (promise.by, promise.to)] == [promise]:
            return True  # `it is done` can mean no other
    wanted = matter_of(ctx, promise.text)

    def bears(words: str) -> bool:
        return len(wanted & terms(words)) >= min(2, len(wanted) or 1)

    stated = [each for each in sentences(line.words) if not each.endswith(("?", "？"))]
    asked = earlier and earlier.speaker == promise.to and earlier.act in ("ask", "accuse")
    answer = stated[:1] if earlier and asked and bears(earlier.words) else []
    telling = [each for each in stated if bears(each)] or answer
    undone = any(map(is_negative, telling)) or line.act in ("apologise", "refuse")
    return bool(telling) and undone == (promise.status == "broken")


def _cast_doubt(ctx: EngineContext, promise: Promise) -> None:
    if not promise.unclear:
        ctx.emit(e.PromiseChanged(promise.id, replace(promise, unclear=True), agent=promise.by))


def have_it_out(ctx: EngineContext, people: set[str]) -> None:
    """Broken promises between people who have spoken of them no longer rankle."""
    for promise in list(ctx.state.promises.values()):
        if promise.status == "broken" and promise.known and {promise.by, promise.to} <= people:
            ctx.emit(e.PromiseChanged(promise.id))


def _meals(ctx: EngineContext) -> list[str]:
    return [name for name, tags in ctx.catalog.tags.items() if "meal" in tags]


def _open(ctx: EngineContext, promise: Promise) -> str:
    own = [p for p in ctx.state.promises.values() if p.by == promise.by and p.status == "open"]
    matter = promise.to, promise.subject or promise.text
    again = any((p.to, p.subject or p.text) == matter for p in own)
    if again or not promise.text:
        return ""
    for earlier in [p for p in own if _takes_back(ctx, promise, p)]:
        ctx.emit(e.PromiseChanged(earlier.id))
        own.remove(earlier)
    if len(own) >= _MOST_OPEN:
        oldest = next((p for p in own if p.undated and p.kind != "keep"), None)
        if oldest is None:
            return ""
        end(ctx, oldest, "lapsed")
    name = f"{promise.by}>{promise.to}@{ctx.tick}"
    while name in ctx.state.promises:
        name += "+"
    promise = replace(promise, id=name)
    line = ctx.say("promise.open", name=promise.by, other=promise.to, what=promise.text)
    line = "" if goes_without_saying(ctx, promise) else line
    ctx.emit(e.PromiseChanged(promise.id, promise, agent=promise.by, text=line))
    return promise.id


def _takes_back(ctx: EngineContext, promise: Promise, earlier: Promise) -> bool:
    """A promise not to do a thing withdraws a threat to do it."""
    threat = earlier.to == promise.to and found("promise.conditional", earlier.text)
    if not (threat and found("promise.refrains", promise.text)):
        return False
    matter = matter_of(ctx, promise.text)
    shared = matter & terms(earlier.text)
    return not found("promise.refrains", earlier.text) and 2 * len(shared) > len(matter)


def _have_met(ctx: EngineContext, promise: Promise) -> bool:
    """Whether both are where a promise to meet says, though it was made no appointment."""
    by, to = ctx.state.agents[promise.by], ctx.state.agents.get(promise.to)
    together = to is not None and to.place == by.place and mentions(promise.text, by.place)
    return together and bool(found("promise.comes", promise.text))


def _verdict(ctx: EngineContext, promise: Promise) -> Literal["open", "kept", "broken", "lapsed"]:
    state, late = ctx.state, ctx.tick >= promise.due
    match promise.kind:
        case "give":
            item = state.items.get(promise.subject)
            done = item is not None and item.holder == (promise.recipient or promise.to)
        case "do":
            habit = state.agents[promise.by].habits.get(promise.subject)
            thing = state.objects.get(promise.target)
            done = habit is not None and habit.last >= max(promise.made, promise.opens)
            if promise.recipient:
                # It is not the cook's fault if the other was not there to eat.
                return "open" if not late else "lapsed" if done or promise.unclear else "broken"
            if thing and thing.state != "broken" and not done:
                return "lapsed"
            done = done and not (thing and thing.state == "broken")
        case "attend":
            if promise.subject not in state.occasions:
                return "lapsed"
            occasion = state.occasions[promise.subject]
            done, late = promise.by in occasion.attended, occasion.phase == "over"
            if occasion.outcome == "called_off" and not occasion.attended:
                return "lapsed"
        case "keep":
            done = late
        case _:
            done = late and _have_met(ctx, promise)
            late = promise.due <= ctx.after(-_GRACE_MINUTES * (not promise.unclear))
    return "kept" if done else "open" if not late else "lapsed" if promise.unclear else "broken"
