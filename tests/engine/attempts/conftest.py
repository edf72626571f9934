import pytest

from tests.support.attempts import MONEYED, TICKET
from tests.support.stage import COTTAGE, Play


@pytest.fixture
def stage(tmp_path):
    plays = []

    def start(world=COTTAGE, mind=None, seed=0):
        plays.append(Play(tmp_path / str(len(plays)), world + TICKET, mind, seed))
        plays[-1].god("move Ann to lounge", "move Bo to lounge")
        plays[-1].run(ticks=2)
        if world == MONEYED:
            plays[-1].god("set Ann money 400", "set Bo money 400")
        return plays[-1]

    yield start
    for play in plays:
        play.close()
