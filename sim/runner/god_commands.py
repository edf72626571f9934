"""God commands as a run takes them: a few need files or a fork's script, unlike the engine."""

import os
from pathlib import Path

from msgspec.structs import replace

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.interpreter import LONGEST_COMMAND, verb_of
from agentlife.sim.engine.commands.schedule import cancellable, matching
from agentlife.sim.engine.engine import Engine
from agentlife.sim.runner.inherited_inputs import InheritedInputs
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean


def carry_out(engine: Engine, inherited: InheritedInputs, text: str) -> None:
    """If it raises InputError, nothing has changed."""
    state, line = engine.state, clean(text[: LONGEST_COMMAND + 1])
    verb, words = verb_of(w.split(line))
    if verb.name == "add card":
        from agentlife.worldmaps.casts.acquaintances import among, by_any_name
        from agentlife.worldmaps.casts.card_files import read_card

        file, where = w.divide(words, "in")
        character = among(read_card(_path(file)).character, by_any_name(state.agents))
        place = w.place(state, where) if where else ""
        line = f'add card "{_path(file)}"' + (f' in "{place}"' if place else "")
        engine.god.admit(line, replace(character, starts_in=place))
    elif verb.name == "add history":
        _add_history(engine, words)
    elif (
        verb.name == "cancel"
        and words
        and (found := matching(w.text_of(words), inherited.cancellable(state)))
    ):
        found += matching(w.text_of(words), cancellable(state))
        if len(found) > 1:
            raise w.ambiguous(w.text_of(words), found)
        inherited.cancellable(state)[found[0]]()
        engine.note(line, "god.cancel", what=found[0])
    else:
        engine.god.command(text)


def _add_history(engine: Engine, words: w.Words) -> None:
    from agentlife.worldmaps.casts.acquaintances import by_any_name
    from agentlife.worldmaps.casts.histories import read_history

    named = len(words) > 1 or by_any_name(engine.state.agents).find(w.text_of(words))
    if named and not os.path.isfile(_path(words)):
        agent, file = w.leading_person(engine.state, words)
        past = read_history(_path(file)).of(agent.name)
        engine.god.give_pasts(f'add history "{agent.name}" "{_path(file)}"', {agent.name: past})
        return
    history = read_history(_path(words))
    pasts, strangers = history.shared_among(engine.state.agents)
    if not pasts:
        named = f"names only {history.named()}" if history.named() else "names nobody"
        raise InputError(f"{history.source} {named}. Say whose it is: add history NAME FILE")
    engine.god.give_pasts(f'add history "{_path(words)}"', pasts, strangers)


def _path(words: w.Words) -> Path:
    """In full, so that a fork can replay the command from any folder."""
    return Path(os.path.expanduser(w.required(words, "The file"))).absolute()
