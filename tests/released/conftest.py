import shutil

import pytest

from tests.released.stored import RELEASE


@pytest.fixture
def release(tmp_path):
    """A copy of what the release stored, since opening a run may write to it."""
    return shutil.copytree(RELEASE, tmp_path / "release")
