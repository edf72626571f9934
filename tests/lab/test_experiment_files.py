import msgspec
import pytest

from agentlife.sim.lab.experiments.loader import Overrides, load_experiment, studies
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import find_world

TOP = 'world = "house"\ndays = 1.5\n'
FULL = f"""{TOP}seeds = [3, 9]
focus = ["Ada"]
commands = ["12:00 break stove"]

[everyone]
wakes = "6:30"

[[variants]]
name = "as is"

[[variants]]
name = "Café"
model = {{ name = "ollama/tiny", depth = 2 }}
memory = false
commands = ['whisper Ada "rest"']
characters.Ada = {{ name = "Zoë", job = "baker", goals = ["Open a shop."], memories = [] }}

[[questions]]
ask = "Who is Ada?"
who = ["Ada", "Dev"]
"""


def test_a_variant_changes_only_what_it_names(experiment_file):
    experiment = load_experiment(experiment_file(FULL))
    plain, changed = experiment.variants
    assert [t.key for t in experiment.trials()] == ["as-is-3", "cafe-3", "as-is-9", "cafe-9"]
    assert plain.ticks == 36 * 360
    assert (plain.model, changed.model) == ({}, {"name": "ollama/tiny", "depth": 2})
    ada, zoe = plain.world.characters[0], changed.world.characters[0]
    assert (zoe.name, zoe.job, zoe.goals, zoe.memories) == ("Zoë", "baker", ("Open a shop.",), ())
    assert (zoe.hobbies, zoe.wakes, ada.wakes) == (ada.hobbies, 390, 390)
    assert ada.long_term_memory and not any(p.long_term_memory for p in changed.world.characters)
    assert changed.commands == ("at 12:00 break stove", 'whisper Zoë "rest"')
    assert (plain.focus, changed.focus) == (("Ada",), ("Zoë",))
    assert b"Ada" not in msgspec.json.encode(changed)


def test_flags_beat_the_top_of_the_file_but_not_a_variant(experiment_file):
    file = experiment_file(f'model = "openai/a"\nbudget = "$1"\n{FULL}')
    experiment = load_experiment(file, Overrides({"name": "openai/b", "budget": "9k"}, seeds=1))
    assert [variant.model["name"] for variant in experiment.variants] == ["openai/b", "ollama/tiny"]
    assert (experiment.budget, experiment.seeds) == ("9000 tokens", (1,))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(experiment_file, encoding):
    file = experiment_file(FULL)
    clean = load_experiment(file)
    file.write_bytes(FULL.replace("\n", "\r\n").replace("days", "Days").encode(encoding))
    assert load_experiment(file) == clean


def test_a_world_is_looked_for_beside_the_file(experiment_file, tmp_path):
    text = find_world("studio").read_text(encoding="utf-8").replace('"Studio"', '"Mine"')
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    experiment = load_experiment(experiment_file('world = "mine"\nhours = 1'))
    assert experiment.variants[0].world.name == "Mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("days = 1", "`world` is missing"),
        ('world = "twon"\ndays = 1', 'Did you mean "town"'),
        ('world = "house"', "needs a length"),
        (TOP + "seeds = 100000", "line 3: `seeds`"),
        (TOP + "seeds = [1, 1]", "each once"),
        (TOP + "sedes = 3", 'Did you mean "seeds"'),
        (TOP + 'budget = "lots"', "not a budget"),
        (TOP + 'measures = ["minuts.sleep"]', 'Did you mean "minutes"'),
        (TOP + 'commands = ["break zeppelin"]', "zeppelin"),
        (TOP + 'commands = ["12:00 play Ada"]', "nobody can be played"),
        (TOP + '[characters.Adda]\njob = "x"', 'Did you mean "Ada"'),
        (TOP + '[characters.Ada]\nname = "Dev"', "Two characters"),
        (TOP + 'variants = [{ name = "A b" }, { name = "a-b" }]', "Two variants"),
        (TOP + '[[variants]]\nname = "a"\nseeds = 3', "Move it above"),
        (TOP + 'model = { name = "gpt-4o", api_base = "https://a.example" }', "on this machine"),
        (TOP + 'model = { name = "gpt-4o", api_key = "x" }', "`api_key` is not a key"),
    ],
)
def test_a_mistake_is_named(experiment_file, text, cause):
    with pytest.raises(InputError, match=cause):
        load_experiment(experiment_file(text))


def test_the_studies_load_by_name():
    assert set(studies()) == {
        "jobs",
        "tastes",
        "party",
        "ablation",
        "broken-home",
        "control",
        "commons",
        "rumour",
    }
    switches = [
        {(p.reflection, p.planning, p.long_term_memory) for p in variant.world.characters}
        for variant in load_experiment("ablation").variants
    ]
    assert switches == [{(1, 1, 1)}, {(0, 1, 1)}, {(0, 0, 1)}, {(0, 0, 0)}]
    for name in studies():
        assert not any(variant.model for variant in load_experiment(name).variants)
