"""Where each key stands in a TOML text, which tomllib does not tell."""

import re
import tomllib

from agentlife.worldmaps.text import normalize

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*'|'''
    r"""#[^\n]*|[\[\]{},=.\n]|[^\s\[\]{},=.#"']+""",
    re.S,
)


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of every table, key and list element in valid TOML.

    The path of a string of several lines, with a 0 added, gives the line where its text begins.
    """
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens: list[tuple[str, int]] = []
        line = 1
        for token in _TOKEN.findall(text):
            if token[0] != "#":
                self._tokens.append((token, line))
            line += token.count("\n")
        self._tokens.append(("\n", line))
        self._tokens.reverse()
        self._lines: dict[KeyPath, int] = {}
        self._counts: dict[KeyPath, int] = {}

    def scan(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self._tokens:
            if self._take("["):
                table = self._header()
            elif not self._take("\n"):
                self._value(self._key(table))
        return self._lines

    def _take(self, token: str) -> bool:
        if self._tokens[-1][0] != token:
            return False
        self._tokens.pop()
        return True

    def _header(self) -> KeyPath:
        repeated, line = self._take("["), self._tokens[-1][1]
        path = self._key(())
        while self._take("]"):
            pass
        if repeated:
            self._counts[path] = self._counts.get(path, -1) + 1
            path = (*path, self._counts[path])
        self._lines[path] = line
        return path

    def _key(self, path: KeyPath) -> KeyPath:
        while True:
            token, line = self._tokens.pop()
            path = (*path, tomllib.loads(f"k={token}")["k"] if token[0] in "\"'" else token)
            self._lines.setdefault(path, line)
            if not self._take("."):
                self._take("=")
                return path
            if path in self._counts:
                path = (*path, self._counts[path])

    def _value(self, path: KeyPath) -> None:
        token, line = self._tokens.pop()
        self._lines.setdefault(path, line)
        if token in "[{":
            index = 0
            while not self._take("]" if token == "[" else "}"):
                if not (self._take("\n") or self._take(",")):
                    self._value((*path, index) if token == "[" else self._key(path))
                    index += 1
        elif token[:3] in ('"""', "'''"):
            self._lines[(*path, 0)] = line + (token[3] == "\n")
        else:
            while self._tokens[-1][0] not in ("\n", ",", "]", "}"):
                self._tokens.pop()


def plain_key(key: str) -> str:
    """A key as the format spells it: `Works At` and `works-at` are `works_at`."""
    return normalize(key.replace("-", " ")).replace(" ", "_")
