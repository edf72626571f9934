"""The bundled worlds load cleanly, can be lived in, and hold what their descriptions promise."""

import re
from datetime import timedelta
from functools import cache

import pytest

from agentlife.sim.world.events import WorldCreated
from agentlife.sim.world.reducers import first_state
from agentlife.sim.world.space import space_of
from agentlife.worldmaps.loader import bundled_worlds, inspect_world, load_world
from agentlife.worldmaps.parse.places import outwards

RESIDENTS = {"debate": 6, "house": 4, "jianghu": 11, "studio": 1, "theatre": 10, "town": 25}
ESSENTIALS = [{"bed"}, {"stove"}, {"fridge"}, {"shower", "bath"}, {"toilet"}]

world_named = cache(load_world)
every_world = pytest.mark.parametrize("name", RESIDENTS)


def usable_by(world, person):
    """The objects that someone may use and can walk to from home."""
    space = space_of(first_state(WorldCreated(tick=0, world=world, seed=0)))
    places = {place.name: place for place in world.places}
    building = list(outwards(person.home, places))[-1]
    start = space.spots_in(person.home)[0] if world.plan else None
    return [
        thing
        for thing in world.objects
        if thing.owner in ("", person.name)
        and (places[thing.place].public or space.within(thing.place, building))
        and space.reaches(start, space.spots_at(thing))
    ]


def mentions(person, word):
    texts = [
        person.personality,
        person.background,
        person.routine,
        *person.goals,
        *person.secrets,
        *person.relationships.values(),
        *(memory.text for memory in person.memories),
    ]
    return any(word in text.lower() for text in texts)


def procedure_named(world, name):
    return next(procedure for procedure in world.procedures if procedure.name == name)


def test_the_five_worlds_are_bundled():
    assert set(RESIDENTS) <= set(bundled_worlds())


@every_world
def test_loads_with_no_warning(name):
    report = inspect_world(name)
    assert report.problems == []
    assert len(report.world.characters) == RESIDENTS[name]
    assert 0 < len(report.world.description) <= 100


@every_world
def test_everyone_can_reach_their_own_bed_food_and_washing(name):
    world = world_named(name)
    for person in world.characters:
        things = usable_by(world, person)
        kinds = {world.kinds[thing.kind].base or thing.kind for thing in things}
        assert [needed for needed in ESSENTIALS if not needed & kinds] == [], person.name
        assert any(t.kind == "bed" and t.owner == person.name for t in things), person.name


@every_world
def test_everyone_has_a_life_and_initials_of_their_own(name):
    people = world_named(name).characters
    assert len({person.name[0] for person in people}) == len(people)
    for person in people:
        assert person.job and person.hobbies and person.goals and person.memories, person.name
        assert person.relationships or len(people) == 1, person.name


def test_studio_is_one_programmer_in_a_plan_for_a_small_terminal():
    world = world_named("studio")
    assert world.characters[0].job == "programmer"
    assert len(world.plan[0]) <= 21 and len(world.plan) <= 12


def test_house_has_a_morning_routine_and_a_meeting_for_the_stove():
    world = world_named("house")
    routine = procedure_named(world, "morning routine")
    assert routine.each and routine.starts_on_waking
    meeting = procedure_named(world, "house meeting")
    assert (meeting.starts_when.object, meeting.starts_when.state) == ("stove", "broken")
    for procedure in (routine, meeting):
        members = {name for names in procedure.roles.values() for name in names}
        assert members == {person.name for person in world.characters}


def test_town_has_public_places_and_private_homes():
    world = world_named("town")
    public = {place.name for place in world.places if place.public}
    assert {"cafe", "bakery", "grocer", "school", "park", "library", "pub"} <= public
    assert not public & {person.home for person in world.characters}


def test_only_the_host_knows_of_the_party_on_day_two():
    world = world_named("town")
    (party,) = world.occasions
    assert party.start.date() == world.start.date() + timedelta(days=1)
    assert [p.name for p in world.characters if mentions(p, "party")] == [party.host]


def test_only_the_candidate_knows_who_stands_for_mayor():
    world = world_named("town")
    (candidate,) = [p for p in world.characters if mentions(p, "mayor")]
    assert candidate.name != world.occasions[0].host
    assert any("mayor" in goal for goal in candidate.goals)
    assert any("mayor" in m.text and m.importance >= 8 for m in candidate.memories)


def test_jianghu_is_eleven_places_in_chinese_where_everyone_has_a_secret():
    world = world_named("jianghu")
    assert (world.language, world.plan, len(world.places)) == ("zh", (), 11)
    assert all(person.secrets for person in world.characters)
    assert any(item.hidden for item in world.items)
    assert [thing.name for thing in world.objects if re.search("[A-Za-z]", thing.name)] == []


def test_debate_starts_within_the_hour_and_ends_in_a_verdict():
    world = world_named("debate")
    debate = procedure_named(world, "debate")
    assert timedelta(0) <= debate.starts_at - world.start < timedelta(hours=1)
    (floor,) = [state for state in debate.states if state.next_actor == "controller"]
    assert [way.default for way in floor.transitions if way.judge] == [True, False]
    (last,) = [state for state in debate.states if not state.transitions]
    assert (last.name, last.roles) == ("verdict", ("judge",))
