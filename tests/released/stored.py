"""What the release stored and printed, and how today's output is compared with it."""

import gzip
import json
from pathlib import Path

from tests.support.hosts import cli

RELEASE = Path(__file__).parent / "v0.1"


def expected(name):
    return json.loads(gzip.decompress((RELEASE / "expected" / f"{name}.json.gz").read_bytes()))


def output(*args):
    """What a command prints. It must succeed."""
    result = cli(*args)
    assert result.exit_code == 0, result.output
    return result.stdout


def record(*args):
    return json.loads(output(*args, "--json"))


def log_of(run):
    return [json.loads(line) for line in output("log", run, "--json").splitlines()]


def assert_kept(old, new, path="$"):
    """Every field of `old` has the same value in `new`, which may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key} is gone"
            assert_kept(value, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index, (was, now) in enumerate(zip(old, new, strict=False)):
            assert_kept(was, now, f"{path}[{index}]")
        assert len(old) == len(new), f"{path} had {len(old)} entries, and has {len(new)}"
    else:
        assert (type(old), old) == (type(new), new), f"{path} was {old!r}, and is {new!r}"
