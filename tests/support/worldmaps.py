"""Small worldmaps, and made-up files in other simulators' formats."""

import json

HUT = """\
format = 1
name = "The hut"
start = "2026-03-02 07:00"
plan = '''
###########
#BB..#K.F.#
#.1..+..2.#
#H.T.#.DD.#
#########+#
,,,,,,,,,,,
'''

[legend]
1 = { place = "bedroom" }
2 = { place = "kitchen" }
B = { kind = "bed", owner = "Zoë" }
H = "shower"
T = "toilet"
K = "stove"
F = "fridge"
D = "table"

[[characters]]
name = "Zoë"
job = "map maker"
hobbies = ["charts"]
home = "bedroom"
wakes = "08:00"
"""

EVERYTHING = (
    HUT.replace("plan =", 'locked = [[9, 4]]\ncut = ["water"]\nplan =')
    + """
secrets = ["I drew the wrong chart."]
relationships = { Bo = "My brother." }
memories = ["I came here young.", { text = "The ferry sank.", time = "2025-11-02", importance = 9 }]

[[characters]]
name = "Bo"
age = 30
home = "the hut"
works_at = "yard"
starts_at = [3, 2]
needs = { food = 30 }
planning = false

[kinds.hammock]
like = "bed"
blocks = false
actions = [{ name = "sway", does = "sway", minutes = 5, needs = { fun = 5 } }]

[[objects]]
kind = "hammock"
rect = [0, 5, 2, 1]
use_from = [2, 5]

[[places]]
name = "kitchen"
inside = "the hut"

[[places]]
name = "yard"
rect = [0, 5, 6, 1]
public = false

[[items]]
name = "key"
place = "kitchen"
hidden_by = "Bo"

[[occasions]]
name = "supper"
host = "Bo"
place = "kitchen"
start = "day 2 19:00"
end = "21:30"

[[events]]
at = "17:30"
do = "break stove"

[[feeds]]
url = "https://example.org/feed.xml"

[settings]
recency_weight = 0.29
talk_frequency = 2

[[procedures]]
name = "meeting"
roles = { chair = "Zoë", member = "everyone" }
starts_when = { object = "stove", state = "broken" }

[[procedures.states]]
name = "discuss"
prompts.chair = { task = "Keep it short.", rules = "Be fair." }
transitions = [{ to = "mend", when = { turns = 4, time = "9pm" }, judge = "OK?", default = true }]

[[procedures.states]]
name = "mend"
roles = ["member"]
actions = ["repair"]
"""
)


def rooms():
    """Two rooms as AgentLife keeps them. The second has a bin boxed into a corner."""

    def item(name, at, size, **more):
        return {"name": name, "gridPosition": at, "size": size, **more}

    resident = {
        "name": "林夏",
        "position": [5, 6],
        "job": "编辑",
        "hobby": ["做饭"],
        "current_hunger": 20,
        "max_hunger": 50,
        "current_energe": 90,
        "memories": ["昨天搬了家。"],
    }
    items = [
        item("厨房_洗菜池", [0, 0], [1, 1]),
        item("厨房_燃气灶", [1, 0], [2, 2], entryGridPosition=[3, 1]),
        item("厨房_冰箱", [0, 1], [1, 2]),
        item("林夏_蓝色单人床", [4, 6], [2, 4], rotation=3),
        item("客厅_沙发_拐角", [7, 0], [1, 3]),
        item("椭圆形地毯", [3, 5], [3, 2], walkable=True),
        item("猫爬架", [0, 7], [1, 1]),
    ]
    size = {"size": [4, 4], "gridDivision": 2}
    return [
        {"id": 1, "name": "空房", "items": [], "characters": [], **size},
        {"id": 2, "name": "小屋", "items": items, "characters": [resident], **size},
    ]


# Letters are rooms. Digits are objects in the room to their left, and @ is solid furniture.
_VILLAGE = """\
################
#aa1aa#bbb@@bbb#
#aaaaa#bbb33bbb#
#a2aaa#bbbbbb4b#
###a######b#####
#..............#
################
""".splitlines()


def write_village(matrix, base, residents=("Nell Ash",)):
    """A map and a simulation in the layout of Generative Agents."""
    tiles = [(x, char) for row in _VILLAGE for x, char in enumerate(row)]
    indoors = [0 if char in "#." else 1 if x < 6 else 2 for x, char in tiles]
    layers = {
        "collision": [9 * (char in "#@") for _, char in tiles],
        "sector": [room and 10 + room for room in indoors],
        "arena": [room and 20 + room for room in indoors],
        "game_object": [30 + int(char) if char.isdigit() else 0 for _, char in tiles],
    }
    objects = ("bed", "bathroom sink", "behind the cafe counter", "jukebox")
    blocks = {
        "sector": "11, Fen, Ash's house \n12, Fen, Reed Cafe",
        "arena": "21, Fen, Ash's house, main room\n22, Fen, Reed Cafe, cafe",
        "game_object": "\n".join(f"{31 + n}, Fen, <all>, {o}" for n, o in enumerate(objects)),
    }
    meta = {"curr_time": "May 4, 2023, 05:00:00", "sec_per_step": 10, "persona_names": residents}
    files = {
        matrix / "maze_meta_info.json": {"maze_width": 16, "maze_height": 7},
        base / "reverie/meta.json": meta,
        base / "environment/0.json": {name: {"x": 2, "y": 2} for name in residents},
    }
    for name in residents:
        files[base / "personas" / name / "bootstrap_memory/scratch.json"] = {
            "age": 52,
            "innate": "brisk, kind",
            "learned": f"{name} is a baker who loves birds and old songs.",
            "currently": f"{name} is planning a harvest party at Reed Cafe on May 5th at 6pm.",
            "lifestyle": f"{name} goes to bed around 9:30pm, awakes up around 5am.",
            "daily_plan_req": f"{name} opens Reed Cafe at 7am.",
            "living_area": "Fen:Ash's house:main room",
        }
    texts = {path: json.dumps(value) for path, value in files.items()}
    texts |= {matrix / f"maze/{k}_maze.csv": ", ".join(map(str, v)) for k, v in layers.items()}
    texts |= {matrix / f"special_blocks/{k}_blocks.csv": v for k, v in blocks.items()}
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
