import pytest

from tests.support.hamlet import Life


@pytest.fixture
def live(tmp_path):
    """Start a world under the built-in mind, and run it for some hours."""
    lives = []

    def start(world, hours=0.0, seed=0):
        lives.append(Life(tmp_path / f"run{len(lives)}", world, seed))
        lives[-1].run(round(hours * 60), ticks=0 if hours else 1)  # the first tick reads personas
        return lives[-1]

    yield start
    for life in lives:
        life.close()
