"""What differs between two worlds, in words: the preview before an edited file is reloaded."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from agentlife.worldmaps.model import POINT, VOID, World, WorldObject
from agentlife.worldmaps.parse.floor_plan import NAME_OF_TERRAIN
from agentlife.worldmaps.text import clean
from agentlife.worldmaps.times import format_datetime, format_time_of_day

R = TypeVar("R", bound=Struct)

_SHAPES = {"rects": "its outline", "tiles": "its position", "use_from": "where it is used from"}


def describe_changes(old: World, new: World) -> list[str]:
    """One line a change, each starting with `+`, `-` or `~`. The start time is left out."""
    lines = [
        f"~ world: {_change(key, getattr(old, key), getattr(new, key))}"
        for key in ("name", "description", "language", "locked", "cut", "uses", "plugins")
        if getattr(old, key) != getattr(new, key)
    ]
    lines += _plan_changes(old.plan, new.plan)
    lines += _compare(old.places, new.places, lambda p: f"place {p.name}")
    lines += _object_changes(old.objects, new.objects)
    lines += _compare(old.kinds.values(), new.kinds.values(), lambda k: f"kind {k.name}")
    lines += _compare(
        old.attributes.values(), new.attributes.values(), lambda a: f"attribute {a.name}"
    )
    lines += _compare(old.actions, new.actions, lambda a: f"action {a.name}")
    lines += _compare(old.rules, new.rules, lambda r: f"rule {r.name}")
    lines += _compare(old.incidents, new.incidents, lambda i: f"incident {i.name}")
    lines += _compare(old.characters, new.characters, lambda c: f"character {c.name}")
    lines += _compare(old.items, new.items, lambda i: f"item {i.name}")
    lines += _compare(old.claims, new.claims, lambda c: f"claim {c.id}")
    lines += _compare(old.occasions, new.occasions, lambda o: f"occasion {o.name}")
    lines += _compare(old.events, new.events, lambda e: f"event {format_datetime(e.at)} {e.do}")
    lines += _compare(old.feeds, new.feeds, lambda f: f"feed {f.url}")
    lines += _compare(old.procedures, new.procedures, lambda p: f"procedure {p.name}")
    lines += _compare([old.settings], [new.settings], lambda _: "settings")
    return lines


def _plan_changes(old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[str]:
    sizes = [f"{len(plan[0])} × {len(plan)}" if plan else "none" for plan in (old, new)]
    if sizes[0] != sizes[1]:
        yield f"~ plan: {sizes[0]} → {sizes[1]}"
    changed: dict[str, list[tuple[int, int]]] = {}
    for y, (before, after) in enumerate(zip_longest(old, new, fillvalue="")):
        if before != after:
            for x, (was, now) in enumerate(zip_longest(before, after, fillvalue=VOID)):
                if was != now:
                    changed.setdefault(now, []).append((x, y))
    for ground, tiles in changed.items():
        where = ", ".join(str(list(tile)) for tile in tiles[:3])
        more = f" and {len(tiles) - 3} more" if len(tiles) > 3 else ""
        yield f"~ plan: {NAME_OF_TERRAIN[ground]} at {where}{more}"


def _object_changes(old: tuple[WorldObject, ...], new: tuple[WorldObject, ...]) -> Iterator[str]:
    """Ids shift when a glyph is added, so objects are paired by what and where they are."""
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    likenesses: tuple[Callable[[WorldObject], object], ...] = (
        lambda thing: (thing.kind, thing.tiles, thing.tiles or thing.place),
        lambda thing: (thing.kind, thing.place, thing.owner),
        lambda thing: (thing.kind, thing.owner),
    )
    for likeness in likenesses:
        unpaired: dict[object, list[int]] = {}
        for index, thing in reversed(gone.items()):
            unpaired.setdefault(likeness(thing), []).append(index)
        for index, thing in list(come.items()):
            if alike := unpaired.get(likeness(thing)):
                before = gone.pop(alike.pop())
                del come[index]
                if changes := _differences(before, thing):
                    yield f"~ {before.name} in {before.place}: {changes}"
    yield from (f"- {thing.name} in {thing.place}" for thing in gone.values())
    yield from (f"+ {thing.name} in {thing.place}" for thing in come.values())


def _compare(old: Iterable[R], new: Iterable[R], title: Callable[[R], str]) -> Iterator[str]:
    before, after = {title(r): r for r in old}, {title(r): r for r in new}
    yield from (f"- {name}" for name in before if name not in after)
    for name, record in after.items():
        if name not in before:
            yield f"+ {name}"
        elif record != before[name]:
            yield f"~ {name}: {_differences(before[name], record)}"


def _differences(old: Struct, new: Struct) -> str:
    return "; ".join(
        _change(key, getattr(old, key), value)
        for key, value in asdict(new).items()
        if key != "id" and value != getattr(old, key)
    )


def _change(key: str, old: object, new: object) -> str:
    if key in _SHAPES:
        return f"{_SHAPES[key]} changes"
    if any(
        isinstance(v, dict | Struct) or (isinstance(v, tuple) and v and not isinstance(v[0], str))
        for v in (old, new)
    ):
        return f"new {key}"
    return f"{key} {_shown(key, old)} → {_shown(key, new)}"


def _shown(key: str, value: object) -> str:
    if isinstance(value, int) and key in ("wakes", "sleeps", "starts_daily", "daily"):
        return format_time_of_day(value)
    if isinstance(value, int) and key.endswith(("_weight", "_frequency")):
        return f"{value / 100:g}"
    if isinstance(value, int) and key in ("per_hour", "asleep"):
        return f"{value / POINT:g}"
    if isinstance(value, tuple):
        value = ", ".join(value)
    return "none" if value in ("", None) else clean(str(value), 50)
