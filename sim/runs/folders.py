"""Where things are kept."""

import os
from pathlib import Path

import platformdirs

_APP = "agentlife-tui"


def config_file() -> Path:
    named = os.environ.get("AGENTLIFE_CONFIG")
    return (
        Path(named).expanduser() if named else platformdirs.user_config_path(_APP) / "config.toml"
    )


def runs_folder() -> Path:
    return platformdirs.user_data_path(_APP) / "runs"
