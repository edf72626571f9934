"""A world made for these tests, and ways to put its people in a given frame of mind."""

from msgspec.structs import replace

from agentlife.sim.service.story import story_record
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Feeling, Tie
from tests.support.stage import Play, lived_in

DAY = 24 * 60
FITTINGS = '"stove", "fridge", "shower", "toilet", "sofa", "tv", "table", "computer"'
TERRACE = """
format = 1
name = "Terrace"
start = "2026-05-04 08:00"
plugins = []
{top}
[[places]]
name = "number one"
objects = [{{ kind = "bed", owner = "Nell" }}, {{ kind = "bed", owner = "Ravi" }}, {fittings}]
[[places]]
name = "number two"
objects = [{{ kind = "bed", owner = "Tam" }}, {fittings}]

[[characters]]
name = "Nell"
age = 31
job = "translator"
routine = "Works from home on weekdays from nine until five."
home = "number one"
{nell}
[[characters]]
name = "Ravi"
age = 30
home = "number one"
{ravi}
[[characters]]
name = "Tam"
home = "number two"
{tam}
{more}
"""


def terrace(folder, *, scripted=False, seed=1, top="", nell="", ravi="", tam="age = 33", more=""):
    world = TERRACE.format(fittings=FITTINGS, top=top, nell=nell, ravi=ravi, tam=tam, more=more)
    play = Play(folder, world, seed=seed) if scripted else lived_in(folder, world, seed)
    play.run(5)
    return play


def given(play, key, amount, name="Nell", about="", days=60):
    """Straight into the state, and so not for tests that read the journal back."""
    tick = play.state.tick
    until = tick + play.state.clock.ticks(days * DAY)
    play.state.agents[name].feelings[key] = Feeling(key, key, amount, tick, until, about)


def tied(play, one, other, **fields):
    for a, b in ((one, other), (other, one)):
        ties = play.state.agents[a].ties
        known = replace(ties.get(b, Tie()), familiarity=70, talks=9, unjudged=False)
        ties[b] = replace(known, **fields)


def run_until(play, done, days):
    for _ in range(days * 24):
        play.run(60)
        if done():
            return
    raise AssertionError(f"it did not happen in {days} days")


def turns(play):
    return [event.turn for event in play.events if isinstance(event, e.TieChanged) and event.text]


def stories(play):
    play.simulation.commit()
    threads = story_record(play.journal)["threads"]
    return "\n".join(f"{each['title']}: {b['text']}" for each in threads for b in each["beats"])


def felt(play, name="Nell"):
    return {f.text: f.at(play.state.tick) for f in play.state.agents[name].felt(play.state.tick)}
