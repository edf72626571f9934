import shutil
from functools import partial
from typing import NamedTuple

import pytest

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world.state import state_hash

COMMANDS = {300: "break stove", 720: 'whisper Ada "you miss your sister"', 1100: "remove bed-1"}


class Morning(NamedTuple):
    folder: object
    hashes: list


@pytest.fixture(scope="session")
def morning(tmp_path_factory):
    """1,600 ticks of `house` with three god commands, and the live state's hash after each tick."""
    home = tmp_path_factory.mktemp("morning")
    options = Options(run_dir=str(home / "house"), embeddings="lexical", no_web=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(home))
        patch.setenv("XDG_DATA_HOME", str(home))
        with open_run("house", options, listed=False) as run:
            hashes = [state_hash(run.simulation.state)]
            for tick in range(1, 1601):
                run.simulation.step()
                if tick in COMMANDS:
                    run.simulation.command(COMMANDS[tick])
                if tick % 97 == 0:
                    run.simulation.commit()
                hashes.append(state_hash(run.simulation.state))
    return Morning(run.folder, hashes)


@pytest.fixture
def house(morning, tmp_path):
    """A copy of that run, to do anything to."""
    return shutil.copytree(morning.folder, tmp_path / "house-1")


@pytest.fixture
def server(monkeypatch):
    """A stand-in model that every gateway in this process calls."""
    from agentlife.sim.minds.llm import gateway
    from tests.support.model_server import ModelServer

    server = ModelServer(text="## kitchen\nAnd so it went.")
    monkeypatch.setattr(gateway, "Gateway", partial(gateway.Gateway, transport=server.transport))
    return server
