"""Recognising files that are not read, so that an error can say what they are."""

import re
from typing import Any

from agentlife.worldmaps.errors import InputError

_CARD = "Export the character as a Character Card, in JSON, PNG or charx."
_CSV = "Save it as CSV."
_SIGNATURES = (
    (rb"\xff\xd8\xff", "a JPEG image", _CARD),
    (rb"RIFF....WEBP", "a WebP image", _CARD),
    (rb"GIF8[79]a", "a GIF image", _CARD),
    (rb"%PDF-", "a PDF document", ""),
    (rb"SQLite format 3\0", "an SQLite database", _CSV),
    (rb"PAR1.*PAR1\Z", "a Parquet table", _CSV),
    (rb"\$FL[23]@", "an SPSS data file", _CSV),
    (rb"<stata_dta>", "a Stata data file", _CSV),
    (rb"\xd0\xcf\x11\xe0", "an Excel or Word file", _CSV),
    (rb"\x1f\x8b", "a gzip archive", "Unpack it first."),
    (rb"PK\x03\x04.*xl/workbook\.", "an Excel workbook", _CSV),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet", _CSV),
    (rb"PK\x03\x04.*word/document\.", "a Word document", ""),
    (rb"PK\x03\x04.*/character\.json", "a Backyard AI archive", _CARD),
    (rb"PK\x03\x04", "a zip archive with no card.json", "Unpack it first."),
)
_FOLDER = "Import the folder that holds the whole town."
# Each is known by having all of these keys.
_SHAPES = (
    ("char_name char_persona", "a Pygmalion or text-generation-webui character", _CARD),
    ("name context greeting", "a text-generation-webui character", _CARD),
    ("kind persona sampleChat", "an Agnai character", _CARD),
    ("name bio style", "an ElizaOS character", _CARD),
    ("name bio adjectives", "an ElizaOS character", _CARD),
    ("name greeting definition", "a Character.AI character", _CARD),
    ("character user__username", "a Character.AI character", _CARD),
    ("aiName aiPersona", "a Backyard AI character", _CARD),
    ("agent_type llm_config", "a Letta agent file", ""),
    ("agents blocks tools", "a Letta agent file", ""),
    ("lorebookVersion entries", "a NovelAI lorebook", "A lorebook is read only within a card."),
    ("entries", "a lorebook", "A lorebook is read only within a card."),
    ("tilewidth layers", "a Tiled map", ""),
    ("innate learned", "one persona of Generative Agents", _FOLDER),
    ("scratch spatial", "one persona of GenerativeAgentsCN", _FOLDER),
)
_YAML_START = re.compile(r"---|\w+:(?: |$)")
_YAML_CARD_KEY = re.compile(
    r"^(?:char_name|char_persona|context|greeting|persona|personality|first_mes|spec):", re.M
)


def refuse_known_binary(data: bytes, source: str) -> None:
    for signature, what, mend in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise not_read(source, what, mend)


def refuse_yaml_card(text: str, source: str) -> None:
    lines = (line for line in text.splitlines() if line.strip() and line[0] not in "#%")
    if _YAML_START.match(next(lines, "")) and _YAML_CARD_KEY.search(text):
        raise not_read(source, "a character card in YAML", _CARD)


def refuse_known_json(data: Any, source: str) -> None:
    for keys, what, mend in _SHAPES if isinstance(data, dict) else ():
        if all(key in data for key in keys.split()):
            raise not_read(source, what, mend)


def not_read(source: str, what: str, mend: str) -> InputError:
    return InputError(f"{source} is {what}, which agentlife-tui does not read. {mend}".strip())
