"""The base of whatever a viewer may ask of the host.

A request `class Why(Request[Explanation])` lives in `sim/protocol/<topic>.py`, and its handler
in `sim/host/queries/<topic>.py`. The host imports both when the first such request arrives.
"""

from __future__ import annotations

from functools import cache
from types import NoneType
from typing import Any, Generic, TypeVar, get_args

from agentlife.worldmaps.model import Record

Result = TypeVar("Result")


class Request(Record, Generic[Result]):
    """`Result` is any type that msgspec can decode, given as a real type and not as a string."""


def request_name(kind: type) -> str:
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"


@cache
def result_type(kind: type) -> Any:
    (result,) = get_args(vars(kind)["__orig_bases__"][0])
    return None if result is NoneType else result
