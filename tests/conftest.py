"""Keeps every test off the web and out of the user's folders."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Downloaded models stay where they are, though the cache folder moves.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
os.environ.setdefault("HF_HOME", str(_CACHE / "huggingface"))


def pytest_configure(config):
    # A shell's background job ignores these, and so would every process that a test signals.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_addoption(parser):
    parser.addoption("--real", action="store_true", help="also test with real servers and models")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--real"):
        for item in items:
            if item.get_closest_marker("real"):
                item.add_marker(pytest.mark.skip(reason="needs --real"))


@pytest.fixture(autouse=True)
def isolated_user(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith("AGENTLIFE_") or name.endswith("_API_KEY") or name == "NO_COLOR":
            monkeypatch.delenv(name)
    for folder in ("config", "data", "cache", "state"):
        monkeypatch.setenv(f"XDG_{folder.upper()}_HOME", str(home / folder))
    monkeypatch.setenv("AGENTLIFE_NO_WEB", "1")
    monkeypatch.setenv("AGENTLIFE_EMBEDDINGS", "lexical")
    return home


@pytest.fixture
def shared():
    """The folder of outside samples beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "samples").is_dir():
        pytest.skip("no outside samples beside the checkout")
    return folder
