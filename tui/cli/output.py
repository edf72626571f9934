"""Plain tables and JSON on stdout."""

import codecs
import json
import sys
from collections.abc import Sequence

import click
from rich.cells import cell_len


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def to_json(value: object, indent: int | None = None) -> str:
    """Escaped to ASCII where the locale could not carry it whole."""
    unicode = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    return json.dumps(value, ensure_ascii=not unicode, indent=indent)


def say(line: str) -> None:
    """A line on stderr, in place of any progress bar there."""
    click.echo(("\r\x1b[K" if sys.stderr.isatty() else "") + line, err=True)
