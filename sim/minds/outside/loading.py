"""Finding a user's mind by its name, and checking that it has the shape of one."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from hashlib import sha256
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from agentlife.sim.minds.registry import RESERVED
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

GROUP = "agentlife.minds"

_METHODS = ("act", "say", "answer")
_TIMEOUT_SECONDS, _LONGEST_NAME = 30, 40
_FILE = re.compile(r"(.+\.py)(?::([\w.]+))?", re.IGNORECASE)


class Policy(NamedTuple):
    """A user's mind. `source` is the text that named it, and is empty for an object."""

    name: str
    methods: Mapping[str, Callable[[Any], object]]
    timeout: float
    source: str


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def anchored(source: str, folder: str | Path = "") -> str:
    """`source` with the path of a file made absolute, starting from `folder`."""
    source = source.strip()
    if found := _FILE.fullmatch(source):
        path = os.path.abspath(os.path.join(folder, os.path.expanduser(found[1])))
        return path + source[found.end(1) :]
    return source


def code_digest(source: str) -> str:
    """Of the file that `source` names, if it names one."""
    found = _FILE.fullmatch(source)
    return sha256(Path(found[1]).read_bytes()).hexdigest()[:16] if found else ""


def load_policy(mind: object) -> Policy:
    """From an object, a class, a function, or text that names one. Raises InputError."""
    source = anchored(mind) if isinstance(mind, str) else ""
    try:
        found: Any = _find(source) if isinstance(mind, str) else mind
        found = found() if inspect.isclass(found) else found
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"The mind {source or mind} failed to load: {cause}") from error
    name = _name_of(found, source)
    methods = {key: method for key in _METHODS if callable(method := getattr(found, key, None))}
    if not methods and not callable(found):
        hint = f" To use a class in it, write {source}:CLASS." if inspect.ismodule(found) else ""
        raise InputError(f"The mind {name} has none of `act`, `say` and `answer`.{hint}")
    methods = methods or {"act": found}
    if any(map(inspect.iscoroutinefunction, methods.values())):
        raise InputError(f"The mind {name} is async. Call `asyncio.run` inside plain methods.")
    timeout = getattr(found, "timeout", _TIMEOUT_SECONDS)
    if not (isinstance(timeout, Real) and 0 < float(timeout) <= 86_400):
        raise InputError(f"The `timeout` of the mind {name} must be from 0 to 86,400 seconds.")
    return Policy(name, methods, float(timeout), source)


def _find(source: str) -> object:
    if found := _FILE.fullmatch(source):
        return reduce(getattr, found[2].split(".") if found[2] else (), _run_file(Path(found[1])))
    for entry in entry_points(group=GROUP, name=source):
        return entry.load()
    if ":" in source:
        return resolve_name(source)
    raise InputError(
        f'There is no mind called "{clean(source, 60)}". Give FILE.py, FILE.py:NAME, MODULE:NAME '
        f"or an installed one ({', '.join(installed()) or 'there are none'})."
    )


def _run_file(path: Path) -> object:
    spec = spec_from_file_location(f"agentlife_minds.{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError(f"There is no file {path}.")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _name_of(found: object, source: str) -> str:
    name = getattr(found, "name", None)
    if not isinstance(name, str) or not clean(name):
        own = getattr(found, "__name__", type(found).__name__).rpartition(".")[2].strip("<>")
        name = source if source and source in installed() else own
    name = clean(name, _LONGEST_NAME)
    if name.casefold() in RESERVED:
        raise InputError(f'A mind of your own cannot be called "{name}". Give it another `name`.')
    return name
