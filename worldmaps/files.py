"""Reading files as people really save them."""

import json
import os
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

MAX_BYTES = 32_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb2312", "gb18030", "cp1252"]
_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_LONG_DOTTED_KEY = re.compile(r"""^[ \t\[]*+(?:[\w"' \t-]++\.){64}[\w"' \t.-]*+[=\]]""", re.M)
_CREDENTIAL = re.compile(r"(?i)((?:_key|token|cookie|password|secret)\b[\"' \t]{0,9}[=:＝：]).*")
_FENCE = re.compile(r"(\s*+)```\w*")
_ODD_SPACES = str.maketrans("\u00a0\u3000", "  ")
_CURLY = "“”‘’„「」"
_FULL_WIDTH = {
    "＝": "=",
    "，": ",",
    "［": "[",
    "］": "]",
    "【": "[",
    "】": "]",
    "：": ":",
    "＃": "#",
}


def read_bytes(path: Path | str, limit: int = MAX_BYTES) -> bytes:
    try:
        mode = Path(path).stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder, not a file.")
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB.")
    return data


def read_text(path: Path | str, limit: int = MAX_BYTES) -> str:
    """A file's text with `\\n` line ends, from UTF-8, UTF-16, GBK or Windows-1252."""
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, source: str, declared: str = "") -> str:
    """`source` is for the message. A `declared` encoding takes the place of the usual ones."""
    encodings = ["utf_8", declared] if declared else _ENCODINGS
    # Floor plans look like noise, which a lower threshold would refuse. Valid UTF-8 always wins.
    matches = from_bytes(data, cp_isolation=encodings, threshold=10)
    # A name or two is too little for the library's scores. Accented text seldom passes for GB2312,
    # the everyday part of GBK, so a file that does is Chinese.
    chinese = any("gb2312" in match.could_be_from_charset for match in matches)
    ranked = sorted(
        matches, key=lambda m: (m.encoding != "utf_8", chinese and m.encoding != "gb18030")
    )
    if (text := next((str(match) for match in ranked if "\0" not in str(match)), None)) is None:
        raise InputError(f"{source} is not a text file. If it should be, save it as UTF-8.")
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Without the code fence that comes along from a chat or a README. Lines keep their numbers."""
    if opening := _FENCE.match(text):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text


def parse_json(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text := unfenced(text), strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg
        if text[error.pos : error.pos + 1] in tuple(_CURLY):
            cause = "curly quotes cannot open or close a value"
        elif text.startswith(("//", "/*", "#"), error.pos):
            cause = "it cannot hold comments"
        elif re.search(r",\s*[]}]$", text[max(0, error.pos - 200) : error.pos + 1]):
            cause = "no comma may follow the last item"
        line = first_line + error.lineno - 1
        raise InputError(f"{source}, line {line}: this is not valid JSON ({cause}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: a value is too long or nested too deeply.") from None


def read_toml(path: Path | str) -> dict[str, Any]:
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """Parse TOML. A syntax error becomes one message with the line and its likely cause."""
    text = unfenced(text)
    try:
        if _LONG_DOTTED_KEY.search(text):  # tomllib takes quadratic time over these
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{source}: its values are nested too deeply.") from None
    except ValueError as error:
        if (spaced := text.translate(_ODD_SPACES)) != text:
            return parse_toml(spaced, source)
        raise InputError(_explain(str(error), text, source)) from None


def _explain(error: str, text: str, source: str) -> str:
    position = _POSITION.search(error)
    cause = clean(_POSITION.sub("", error), 200)
    if not position:
        return f"{source}: {cause}."
    if not position[1]:
        return (
            f"{source}: the file ends too soon ({cause}). Finish its last value, quote or bracket."
        )
    number, column = int(position[1]), int(position[2])
    line = text.split("\n")[number - 1]
    hint = _hint(cause, line, line[column - 1 : column])
    # A config file holds keys, and error messages get pasted into bug reports.
    shown = _CREDENTIAL.sub(r"\1 …", clean(line, 100))
    return f"{source}, line {number}: {hint}\n    {shown}"


def _hint(cause: str, line: str, char: str) -> str:
    unclosed = cause.startswith(("Illegal character '\\n'", "Found invalid character '\\n'"))
    if (char and char in _CURLY) or (unclosed and any(quote in line for quote in _CURLY)):
        return 'curly quotes cannot open or close a value. Use straight ones: "like this".'
    if char in _FULL_WIDTH:
        return f"`{char}` is a full-width character. Type `{_FULL_WIDTH[char]}` here."
    if unclosed:
        return "a quote is not closed. Close it, or use ''' for text of several lines."
    if cause.startswith(("Cannot overwrite", "Cannot declare", "Duplicate", "Cannot mutate")):
        return "this key or table is given twice. Remove one, or write [[name]] for a list of them."
    if cause.startswith("Unescaped"):
        return "a backslash starts an escape in double quotes. Double it, or use 'single quotes'."
    if cause.startswith(("Invalid value", "Expected newline", "Invalid date")):
        return 'this value is not valid TOML. Put text, times and dates in quotes: key = "value".'
    if cause.startswith(("Invalid statement", "Expected '='", "Invalid initial")):
        return 'expected `key = value`. Quote a key that is not ASCII letters or digits: "床" = ...'
    return f"this is not valid TOML ({cause})."


def write_text(path: Path, text: str, *, overwrite: bool) -> None:
    if not overwrite:
        refuse_existing(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists. Choose another name, or replace it with --force.")
