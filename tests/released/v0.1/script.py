"""A user's script that touches every public name of `agentlife.sim.api` in release 0.1."""

import json
from datetime import datetime
from pathlib import Path

from agentlife.sim.api import InputError, Paused, World, load

EVENT_KINDS = """
    world_created world_rebuilt agent_joined agent_left persona_changed seat_changed god
    undo_stacked schedule_changed object_changed terrain_changed utilities_changed item_changed
    sources_changed asked answered withdrawn thought reacted alerted planned block_split steps_set
    goal_changed remembered memories_rated memory_erased working_memory_set reflected self_revised
    noticed held set_out moved waited action_started action_finished action_failed abandoned
    needs_set tool_used posted attempted conversation_changed said tie_changed occasion_changed
    rsvp_changed rumour_changed procedure_moved procedure_progressed procedure_primed
"""
STATS = "run world seed tick start time people only mind agents words puzzles occasions stories"


def has(record, names):
    missing = set(names.split()) - record.keys()
    assert not missing, f"{missing} not in {record}"


def raises(kind, work):
    try:
        work()
    except kind as error:
        assert str(error)
    else:
        raise AssertionError(f"no {kind.__name__}")


def with_the_built_in_mind(inputs, folder):
    world = load(
        world=inputs / "pottery.toml",
        seed=7,
        run_dir=folder / "first",
        model="builtin",
        api_base=None,
        budget=None,
        embeddings="lexical",
        feeds=[inputs / "gazette.xml"],
        no_web=True,
    )
    assert isinstance(world, World)
    assert (world.name, world.mind, world.tick) == ("first", "built-in mind", 0)
    assert isinstance(world.folder, Path) and world.folder.samefile(folder / "first")
    assert world.time == datetime(2026, 3, 2, 7)
    assert world.agents == ["Ines", "Oskar", "Wren"]
    assert "first" in repr(world)

    assert world.step() is None
    world.step(2)
    world.step(ticks=3, minutes=9, hours=0.5, days=1 / 18)
    assert (world.tick, world.time) == (720, datetime(2026, 3, 2, 9))

    caused = world.command(text="break kiln")
    assert (caused[0]["kind"], caused[0]["command"]) == ("god", "break kiln")
    assert "object_changed" in [event["kind"] for event in caused]

    everything = world.events()
    assert json.loads(json.dumps(everything)) == everything
    for event in everything + caused:
        has(event, "seq tick time kind agent text")
    assert world.events(*EVENT_KINDS.split())
    some = world.events("action_started", "action_finished", agent="Ines", since=60)
    assert {event["kind"] for event in some} == {"action_started", "action_finished"}
    assert all(event["agent"] == "Ines" and event["tick"] >= 60 for event in some)
    has(world.events("action_started")[0], "action thought mind")

    answer = world.ask(name="Ines", question="Who built the kiln?", tick=360)
    has(answer, "name tick question answer knows mind memories")
    assert (answer["name"], answer["tick"], answer["mind"]) == ("Ines", 360, "builtin")
    assert answer["answer"] and isinstance(answer["knows"], bool)
    has(answer["memories"][0], "id text")
    assert world.ask("Wren", "How are you?")["tick"] == 720
    assert world.events() == everything

    stats = world.stats()
    has(stats, f"{STATS} density model")
    has(stats["agents"][0], "name minutes needs counts hours")
    has(stats["agents"][0]["needs"], "food energy hygiene fun social")
    has(stats["agents"][0]["hours"][0], "minutes needs")
    has(stats["words"], "read search post")
    has(stats["occasions"][0], "name host start phase knew knew_before attended curve")
    two = world.stats("Ines", "Wren", tick=360)
    assert ([agent["name"] for agent in two["agents"]], two["tick"]) == (["Ines", "Wren"], 360)

    with world.fork() as now, world.fork(tick=360, run_dir=folder / "second") as past:
        assert isinstance(past, World)
        assert (now.tick, past.tick, past.name) == (720, 360, "second")
        past.step(hours=1.1)
        assert [event["command"] for event in past.events("god")] == ["break kiln"]

    raises(InputError, lambda: world.command("break zeppelin"))
    raises(InputError, lambda: world.ask("Nobody", "Who are you?"))
    raises(InputError, lambda: world.events("no_such_kind"))
    raises(InputError, lambda: world.step(-1))
    raises(InputError, lambda: load(world.folder))
    raises(InputError, lambda: load("no-such-world"))
    world.close()
    world.close()
    raises(InputError, world.step)
    with load(str(world.folder)) as again:
        assert again.tick == 720


def with_a_model(inputs, model, address):
    with load(inputs / "pottery.toml", model=model, api_base=address, budget="10 tokens") as world:
        assert world.mind == model
        raises(Paused, lambda: world.step(minutes=20))
    with load(world.name, budget="1M tokens") as world:
        world.step(minutes=20)
        assert world.ask("Ines", "Who built the kiln?")["mind"] == "llm"
        has(world.stats()["model"][0], "answers calls tokens dollars unpriced fallbacks")
