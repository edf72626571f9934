"""Routes on a floor plan, against a plain search."""

from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.sim.world.grid import Grid, walk

TILES = st.tuples(st.integers(0, 11), st.integers(0, 7))


def distance(grid, start, goals):
    reached, steps = {start}, 0
    while reached.isdisjoint(goals):
        wider = reached.union(*map(grid.beside, reached))
        if wider == reached:
            return None
        reached, steps = wider, steps + 1
    return steps


@settings(max_examples=300, derandomize=True)
@given(st.sets(TILES, min_size=15, max_size=40), TILES, st.lists(TILES, min_size=1, max_size=3))
def test_a_route_is_a_shortest_one_over_open_tiles(walls, start, goals):
    plan = ["".join(".#"[(x, y) in walls - {start}] for x in range(12)) for y in range(8)]
    grid = Grid(plan, (), {}, ())
    route = grid.route(start, tuple(goals))
    assert (None if route is None else len(route)) == distance(grid, start, goals)
    if route is not None:
        assert walk(start, route) in goals
        assert all(grid.is_open(walk(start, route[:n])) for n in range(len(route)))
