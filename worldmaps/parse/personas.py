"""The part of a character that belongs to no particular world."""

from msgspec.structs import replace

from agentlife.worldmaps.limits import MAX_NAME, MAX_NUMBER
from agentlife.worldmaps.model import Backstory, Character
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.parse.profile_keys import read_profile_keys
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean


def read_persona(table: Table, base: Character) -> Character:
    """`base`, with whatever the table gives laid over it. Memories add up."""
    wakes, sleeps = table.time_of_day("wakes"), table.time_of_day("sleeps")
    ties = {
        clean(name, MAX_NAME): entry.text("view")
        for name, entry in table.table("relationships").entries(short="view")
    }
    goals = [entry.text("text") for entry in table.tables("goals", short="text")]
    memories = []
    for entry in table.tables("memories", short="text"):
        memories.append(read_memory(entry))
        entry.finish()
    return replace(
        read_profile_keys(table, base),
        name=table.name("name", base.name),
        age=table.integer("age", base.age, 0, 100_000),
        job=table.text("job", base.job),
        hobbies=table.texts("hobbies", base.hobbies),
        personality=table.text("personality", base.personality),
        background=table.text("background", base.background),
        routine=table.text("routine", base.routine),
        goals=tuple(filter(None, goals)) if "goals" in table else base.goals,
        wakes=base.wakes if wakes is None else wakes,
        sleeps=base.sleeps if sleeps is None else sleeps,
        needs=base.needs | table.numbers("needs", 0, 100),
        attributes=base.attributes | table.numbers("attributes", -MAX_NUMBER, MAX_NUMBER),
        memories=(*base.memories, *(memory for memory in memories if memory.text)),
        secrets=table.texts("secrets", base.secrets),
        relationships=ties if "relationships" in table else base.relationships,
        self_views=table.texts("self_views", base.self_views),
        played_by_human=table.flag("played_by_human", base.played_by_human),
        long_term_memory=table.flag("long_term_memory", base.long_term_memory),
        working_memory=table.flag("working_memory", base.working_memory),
        planning=table.flag("planning", base.planning),
        reflection=table.flag("reflection", base.reflection),
    )


def read_memory(table: Table) -> Backstory:
    return Backstory(
        text=table.text("text"),
        time=table.moment("time"),
        importance=table.integer("importance", 0, 0, 10),
        type=slug(table.name("type") or "background", "_"),  # `Secret` must stay a secret
    )
