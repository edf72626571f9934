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


def replace_file(path: Path, content: bytes) -> None:
    """Write all of `content` or nothing, keeping the file's permissions and any link to it."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
