"""The files that a Character Card's JSON travels in: PNG images and `.charx` archives."""

import base64
import io
import struct
import zipfile
import zlib

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import MAX_BYTES

PNG, ZIP = b"\x89PNG\r\n\x1a\n", b"PK\x03\x04"

_PORTRAIT = (400, 600)


def from_png(data: bytes, source: str) -> bytes:
    found: dict[bytes, bytes] = {}
    at = len(PNG)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"tEXt":
            keyword, _, text = data[at + 8 : at + 8 + length].partition(b"\0")
            found.setdefault(keyword.lower(), text)
        at += length + 12
    if not (text := found.get(b"ccv3") or found.get(b"chara", b"")):
        raise InputError(
            f"{source} is a PNG image with no character card in it. Editing an image or sending "
            "it through a chat removes the card, so use the original file."
        )
    try:
        return base64.b64decode(text + b"==")
    except ValueError:
        raise InputError(f"{source}: the character card in this image is damaged.") from None


def from_charx(data: bytes, source: str) -> bytes | None:
    """None for an archive of another kind."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "card.json" not in archive.namelist():
                return None
            with archive.open("card.json") as file:
                card = file.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise InputError(f"{source} is a damaged or encrypted zip archive.") from None
    if len(card) > MAX_BYTES:
        raise InputError(f"{source}: its card is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    return card


def to_png(card: bytes, name: str) -> bytes:
    """A portrait of one colour, which follows from the name, that holds the card."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4)

    width, height = _PORTRAIT
    colour = bytes(64 + part // 2 for part in zlib.crc32(name.encode()).to_bytes(4)[:3])
    return b"".join(
        (
            PNG,
            chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)),
            chunk(b"tEXt", b"chara\0" + base64.b64encode(card)),
            chunk(b"IDAT", zlib.compress((b"\0" + colour * width) * height)),
            chunk(b"IEND", b""),
        )
    )
