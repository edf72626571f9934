"""Chance keyed by seed, tick, agent and purpose, so that no draw depends on another."""

from hashlib import blake2b
from random import Random


def draw(*key: object) -> int:
    """A 64-bit number that depends on `key` alone."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest())


def generator(*key: object) -> Random:
    """A generator for several draws under one key."""
    return Random(draw(*key))
