"""Frames that never change, so that pictures of them depend on the drawing alone."""

from msgspec.structs import replace

from agentlife.sim.protocol.frames import AgentView, Frame, LogLine, RunStatus, Scene, SourceView
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Block
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.model import NEEDS

FLAT = """
format = 1
name = "Canal flat"
start = "2026-03-02 07:00"
plan = '''
####################
#BB..L#H.T#SK.N..F.#
#BB...#...#........#
#....C#...#...DD...#
###+####+####+######
#..................#
#.OOO..V....ZZ...P.#
#..................#
##########+#########
,,,,,,,,,,=,,,,~~,,,
'''

[legend]
B = { kind = "bed", owner = "Wren" }
L = "lamp"
H = "shower"
T = "toilet"
S = "stove"
K = "counter"
N = "sink"
F = "fridge"
C = "computer"
D = "table"
O = "sofa"
V = "tv"
Z = "loom"
P = "plant"

[kinds.loom]
actions = [{ name = "weave", does = "weave a scarf", minutes = 30, needs = { fun = 20 } }]

[[places]]
name = "bedroom"
at = [3, 2]

[[places]]
name = "bath"
at = [8, 2]

[[places]]
name = "kitchen"
at = [12, 2]

[[places]]
name = "lounge"
at = [2, 5]

[[characters]]
name = "Wren"
job = "weaver"
home = "bedroom"

[[characters]]
name = "Ivo"
job = "lock keeper"
home = "bedroom"
"""

VILLAGE = """
format = 1
name = "青石村"
language = "zh"
start = "2026-03-02 08:00"

[[places]]
name = "村口"
description = "一棵老槐树，树下总有人歇脚。"

[[places]]
name = "豆腐坊"
objects = ["stove", "bed", "bed"]

[[places]]
name = "祠堂"

[[characters]]
name = "阿禾"
home = "豆腐坊"
"""


def scene_of(worldmap):
    world = parse_world(worldmap)
    return Scene(
        world.name,
        world.language,
        Clock(world.start),
        plan=world.plan,
        places={place.name: place for place in world.places},
        kinds=world.kinds,
        objects={thing.id: thing for thing in world.objects},
    )


def person(name, number, place, tile=None, **fields):
    needs = dict(zip(NEEDS, (25, 80, 60, 45, 95), strict=True))
    return AgentView(name, number, place, needs, tile=tile, **fields)


def frame_with(scene, people, log=(), tick=1825):
    status = RunStatus(
        "test-1", "/runs/test-1", tick, paused=True, sources=(SourceView("news", True),)
    )
    agents = {agent.name: agent for agent in people}
    return Frame(tick, scene, agents, status, log=tuple(log), log_reset=True)


def broken(scene, thing):
    return replace(
        scene, objects=scene.objects | {thing: replace(scene.objects[thing], state="broken")}
    )


def flat():
    wren = person(
        "Wren", 0, "kitchen", (13, 2), job="weaver", phase="walking", route="eeee",
        bound_for="fridge", doing="getting a snack", goal="Finish the blue scarf.",
        thought="The stove is dead. Something cold, then I'll look at it.",
        now=Block(1800, 2160, "lunch"), next=Block(2160, 3000, "weaving"),
    )  # fmt: skip
    ivo = person(
        "Ivo", 1, "lounge", (3, 5), job="lock keeper", phase="doing", target="sofa-1",
        doing="resting", thought="Five minutes, no more.", mind="fallback",
    )  # fmt: skip
    log = (
        LogLine(1, 1700, "action_started", "Ivo rests on the sofa.", "Ivo", 1, mind="fallback"),
        LogLine(2, 1710, "action_finished", "Wren finishes washing.", "Wren", 0),
        LogLine(3, 1806, "god", "The stove breaks.", "", 2),
        LogLine(4, 1818, "noticed", "Wren finds the stove broken.", "Wren", 2),
    )
    return frame_with(broken(scene_of(FLAT), "stove-1"), (wren, ivo), log)


def village():
    thought, rumour = "今天的豆子泡得正好，得赶在晌午前出锅。", "听说祠堂昨夜亮着灯，你看见没有？"
    people = (
        person("阿禾", 0, "豆腐坊", job="磨豆腐的", doing="点卤水", thought=thought),
        person("周婆婆", 1, "村口", doing="聊天", conversation="c", speech=rumour),
        person("Tom", 2, "村口", doing="聊天", conversation="c"),
    )
    log = [
        LogLine(
            1, 1800, "said", "周婆婆对Tom说：“听说祠堂昨夜亮着灯。”", "周婆婆", 1, others=("Tom",)
        )
    ]
    return frame_with(broken(scene_of(VILLAGE), "stove-1"), people, log)


def crowd():
    """Twenty people in twenty huts, on a plan far larger than any window."""
    hut = (
        "##########,,,,",
        "#BB......#,,,,",
        "#........#,,,,",
        "####+#####,,,,",
        *["," * 14] * 4,
        "=" * 14,
    )
    plan = "\n".join(row * 5 for row in hut * 4)
    names = [
        first + last for first in ("Al", "Bo", "Ca", "Du") for last in ("ra", "na", "mi", "to", "x")
    ]
    tiles = [(14 * (n % 5) + 4, 9 * (n // 5) + 2) for n in range(20)]
    places = "".join(
        f'[[places]]\nname = "hut {n}"\nat = {list(at)}\n' for n, at in enumerate(tiles)
    )
    scene = scene_of(
        f'format = 1\nname = "Huts"\nstart = "2026-03-02 07:00"\nplan = """\n{plan}\n"""\n'
        f'legend = {{ B = "bed" }}\n{places}[[characters]]\nname = "Alra"\nhome = "hut 0"\n'
    )
    people = [
        person(name, n, f"hut {n}", tiles[n], doing="mending nets", thought=f"Net {n} is torn.")
        for n, name in enumerate(names)
    ]
    return frame_with(scene, people)


def changed(frame, agent=None, **fields):
    """The next frame, with fields of one agent or of the status changed."""
    frame = replace(frame, log=(), log_reset=False)
    if agent:
        return replace(frame, agents=frame.agents | {agent: replace(frame.agents[agent], **fields)})
    return replace(frame, status=replace(frame.status, **fields))
