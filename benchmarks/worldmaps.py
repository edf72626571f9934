"""Loading is linear in a worldmap's size, and refusal past the limits is quick."""

import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from benchmarks.figure import Figure

_HOUSE = """\
####################,,,,,
#BB....#H.T#K.S.F..#,,,,,
#......#...#.......#,,t,,
###+#####+#####+####,,,,,
#..................#,,,,,
#OO..V.....DD.....C#,,,,,
#########+##########,,,,,
,,,,,,,,,,,,,,,,,,,,,,,,,
=========================
,,,,,,,,,,,,,,,,,,,,,,,,,""".splitlines()
_LEGEND = {"B": "bed", "H": "shower", "T": "toilet", "K": "stove", "S": "sink", "F": "fridge"}
_LEGEND |= {"O": "sofa", "V": "tv", "D": "table", "C": "computer", "t": "tree"}


def suburb(side: int) -> str:
    """A square of furnished houses, with a resident in every other one."""
    across, down = side // len(_HOUSE[0]), side // len(_HOUSE)
    lines = ["format = 1", "name = 'Suburb'", "plan = '''"]
    lines += [row * across for row in _HOUSE] * down
    lines += ["'''", "[legend]", *(f"{glyph} = '{kind}'" for glyph, kind in _LEGEND.items())]
    for n in range(0, across * down, 2):
        x, y = n % across * len(_HOUSE[0]), n // across * len(_HOUSE)
        lines += ["[[places]]", f"name = 'room {n}'", f"at = [{x + 4}, {y + 2}]"]
        lines += [f"inside = 'house {n}'", "[[characters]]", f"name = 'Resident {n}'"]
        lines += [f"home = 'room {n}'", "job = 'clerk'", "memories = ['I moved in last year.']"]
    return "\n".join(lines)


def _seconds(work: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    work(text)
    return time.process_time() - start


def _refuse(text: str) -> None:
    with suppress(InputError):
        parse_world(text)
        raise AssertionError("a worldmap past the limits was loaded")


def measure(quick: bool) -> Iterator[Figure]:
    side = 400 if quick else 1000
    small, large = suburb(side // 2), suburb(side)
    quarter, whole = _seconds(parse_world, small), _seconds(parse_world, large)
    residents = large.count("[[characters]]")
    yield Figure(
        f"Load {side:,} × {side:,} furnished tiles with {residents:,} characters",
        f"{whole:.2f} s, {whole / quarter:.1f}× the baseline",
        target="linear: at most 5×",
        baseline=f"{quarter:.2f} s for a quarter of it",
        met=whole <= 5 * quarter,
    )
    oversized = suburb(2100)
    yield Figure(
        "Refuse 2,100 × 2,100 tiles",
        f"{_seconds(_refuse, oversized):.2f} s",
        baseline=f"{_seconds(tomllib.loads, oversized):.2f} s to parse its TOML",
    )
