import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from agentlife.worldmaps.loader import bundled_worlds, load_world, parse_world
from agentlife.worldmaps.model import TERRAIN, WALKABLE, Action, Kind, Place, WorldObject
from agentlife.worldmaps.text import clean
from agentlife.worldmaps.write.saver import save_world
from tests.support.worldmaps import EVERYTHING

WORLD = parse_world(EVERYTHING)

texts = st.text("ab 床'\"\\{[#=", max_size=6).map(clean)
tiles = st.tuples(st.integers(0, 10), st.integers(0, 5))
rects = st.tuples(st.integers(0, 7), st.integers(0, 3), st.integers(1, 4), st.integers(1, 3))
things = st.builds(
    WorldObject,
    id=st.sampled_from([f"{kind}-{n}" for kind in ("bed", "rug", "stove") for n in (1, 2, 3, 7)]),
    kind=st.sampled_from(["bed", "rug", "stove", "hammock"]),
    name=st.just("bed") | texts.filter(bool),
    place=st.sampled_from([place.name for place in WORLD.places]),
    tiles=st.lists(tiles, min_size=1, max_size=3, unique=True).map(tuple),
    use_from=st.lists(tiles, max_size=2).map(tuple),
    blocks=st.booleans(),
    owner=st.sampled_from(["", "Bo"]),
    state=st.sampled_from(["ok", "broken", "removed"]),
)


@st.composite
def edited_worlds(draw):
    """Worlds in any state that live editing could leave them in, and worse."""
    plan = [list(row) for row in WORLD.plan]
    for x, y in draw(st.lists(tiles, max_size=12)):
        plan[y][x] = draw(st.sampled_from(sorted(TERRAIN)))
    if draw(st.booleans()):
        for row in plan:
            row[0] = row[-1] = " "
    objects = {thing.id: thing for thing in (*WORLD.objects, *draw(st.lists(things, max_size=8)))}
    extra = Place("nook", draw(texts), "the hut", draw(st.booleans()), (draw(rects),))
    zoe, bo = WORLD.characters
    bo = replace(bo, job=draw(texts), home=draw(st.sampled_from(["", "yard"])))
    if plan[2][3] not in WALKABLE:
        bo = replace(bo, starts_at=None)
    return replace(
        WORLD,
        description=draw(texts),
        plan=tuple(map("".join, plan)),
        objects=tuple(draw(st.permutations(list(objects.values())))),
        places=WORLD.places + (extra,) * draw(st.integers(0, 1)),
        characters=(zoe, bo),
    )


@settings(max_examples=120)
@given(edited_worlds())
def test_any_world_loads_back_the_same(world):
    assert parse_world(save_world(world)) == world


@pytest.mark.parametrize("name", bundled_worlds())
def test_an_unedited_world_is_saved_as_a_person_would_type_it(name):
    world = load_world(name)
    text = save_world(world)
    assert parse_world(text) == world
    assert "verbatim" not in text
    assert not world.plan or "[[objects]]" not in text


def test_more_kinds_than_ascii_has_glyphs():
    world = parse_world(
        f"format=1\nname='x'\nplan='''\n{'.' * 300}\n{'.' * 300}'''\n[characters]\nname='A'"
    )
    kinds = {f"k{n}": Kind(f"k{n}", f"k{n}", actions=(Action("use", "use"),)) for n in range(300)}
    objects = tuple(
        WorldObject(f"k{n}-1", f"k{n}", f"k{n}", "hallway", ((n, 0),)) for n in range(300)
    )
    world = replace(world, kinds=world.kinds | kinds, objects=objects)
    text = save_world(world)
    assert parse_world(text) == world
    assert "[[objects]]" not in text
