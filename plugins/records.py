"""The base of the values that the bundled plugins decode, or save in a run."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)
class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass
