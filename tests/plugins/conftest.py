import pytest

from tests.support.web import StandIn


@pytest.fixture
def server():
    with StandIn() as stand_in:
        yield stand_in
