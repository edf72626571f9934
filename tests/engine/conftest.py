import pytest

from tests.support.stage import COTTAGE, Play
from tests.support.talks import MORE, Scene


@pytest.fixture
def play(tmp_path):
    cottage = Play(tmp_path / "run")
    yield cottage
    cottage.close()


@pytest.fixture
def scene(tmp_path):
    play = Scene(tmp_path / "run", COTTAGE + MORE)
    yield play
    play.close()
