import pytest

from tests.support.stage import Play


@pytest.fixture
def play(tmp_path):
    cottage = Play(tmp_path / "run")
    yield cottage
    cottage.close()
