from functools import partial

import pytest

from agentlife.sim.minds.llm import gateway
from tests.support.model_server import ModelServer


@pytest.fixture
def server(monkeypatch):
    """The stand-in model behind every run's gateway, with no HTTP in between."""
    server = ModelServer()
    monkeypatch.setattr(gateway, "Gateway", partial(gateway.Gateway, transport=server.transport))
    return server
