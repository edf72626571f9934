"""The base of whatever may be asked of a run.

A request `class Why(Request[Explanation], tag="why.Why")` lives in `sim/protocol/<topic>.py`, and
its handler in `sim/service/<topic>.py`. The tag is its name on the socket, and starts with the
topic. Both modules are imported when the first such request arrives.
"""

from functools import cache
from types import NoneType
from typing import Any, Generic, TypeVar, get_args

from agentlife.worldmaps.model import Record

Result = TypeVar("Result")


class Request(Record, Generic[Result], tag_field="request"):
    """`Result` is any type that msgspec can decode, given as a real type and not as a string."""


def request_name(kind: type[Request[Any]]) -> str:
    return str(kind.__struct_config__.tag)


@cache
def result_type(kind: type) -> Any:
    (result,) = get_args(vars(kind)["__orig_bases__"][0])
    return None if result is NoneType else result
