"""Writing plain values as tidy TOML. tomlkit would take minutes over a large world."""

import json
import re
from collections.abc import Iterator, Mapping

_WIDTH = 100


def table_lines(values: Mapping[str, object]) -> Iterator[str]:
    for key, value in values.items():
        line = f"{_key(key)} = {_value(value)}"
        if len(line) <= _WIDTH or not isinstance(value, list | tuple):
            yield line
            continue
        yield f"{_key(key)} = ["
        row = "   "
        for part in map(_value, value):
            if row.strip() and len(row) + len(part) + 2 > _WIDTH:
                yield row
                row = "   "
            row += f" {part},"
        yield from (row, "]")


def header(*keys: str) -> str:
    return f"\n[{'.'.join(map(_key, keys))}]"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_value(part)}" for key, part in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
