import shutil

import pytest

from agentlife.sim import api

FLAT = """
format = 1
name = "The flat"
start = 2026-03-02T08:00:00
uses = ["money"]

[[places]]
name = "bedsit"
objects = ["bed", "sofa", "stove", "fridge", "shower", "toilet", "bookshelf", "lamp"]

[[characters]]
name = "Noor"
pronouns = "she"
age = 70
job = "retired"
home = "bedsit"
attributes = { money = 900 }
goals = [{ text = "Win the lottery.", done_when = "self.money > 50000", due = "2026-03-02 20:00" }]
"""


@pytest.fixture(scope="session")
def lived(tmp_path_factory):
    """Four days of one woman, who loses her bed at tick 30 and has a hopeless goal."""
    home = tmp_path_factory.mktemp("flat")
    (home / "flat.toml").write_text(FLAT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(home))
        patch.setenv("XDG_DATA_HOME", str(home))
        options = {"run_dir": home / "flat", "embeddings": "lexical", "no_web": True}
        with api.load(home / "flat.toml", **options) as world:
            world.step(30)
            world.command("remove bed")
            world.step(days=4)
    return home / "flat"


@pytest.fixture
def flat(lived, tmp_path):
    return shutil.copytree(lived, tmp_path / "flat-1")


@pytest.fixture
def fresh(tmp_path):
    (tmp_path / "flat.toml").write_text(FLAT)
    with api.load(tmp_path / "flat.toml", embeddings="lexical", no_web=True) as world:
        yield world
