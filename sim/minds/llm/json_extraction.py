"""Finding the JSON object in whatever a model sent."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

import json_repair

LONGEST_REPLY = 40_000
_DEEPEST = 8
_MOST_OBJECTS = 20
_THINK_TAG = r"(?:think|thinking|reasoning)>"
_WIDE = dict(zip("｛｝［］【】：，、", "{}[][]:,,", strict=True))
_QUOTES = {'"': '"', "'": "'", "“": '”"“', "”": '”"', "‘": "’'", "＂": '＂"', "「": "」"}
_AFTER_STRING = re.compile(
    r"""\s*(?:$|[:：]|[}\]｝］]|[,，]\s*(?:$|["'“”‘＂「{｛\[［}\]｝］]|-?\d|\w+\s*[:：]|//))"""
    r"""|[ \t]*(?:\n|//)"""
)
_ERROR_TEXT = re.compile(
    r"\W{0,3}(?:(?:api |http |server |upstream )?(?:error|exception)\s*(?:code)?\s*[:：\]\d]"
    r"|[45]\d\d (?:bad|internal|service|too many|unauthori|forbidden|gateway|not found)"
    r"|internal server error|rate.limit (?:exceeded|reached)|traceback \(most|token limit exceeded"
    r"|(?:invalid|incorrect) api.key|chatgpt error|!doctype html|html>"
    r"|错误[:：]|请求失败|服务器繁忙|as an ai\b|作为(?:一个)?(?:ai|人工智能))",
    re.IGNORECASE,
)


class Unusable(Exception):
    """Why a reply cannot be used: a key under `[problem]` in the wording, and its fields."""

    def __init__(self, problem: str, **fields: object) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fields = fields


def without_thinking(text: str) -> str:
    """Drop `<think>` blocks. One that never closes takes the rest of the text with it."""
    after = re.split(f"</{_THINK_TAG}", text, flags=re.IGNORECASE)[-1]
    return re.split(f"<{_THINK_TAG}", after, flags=re.IGNORECASE)[0]


def is_error_text(text: str) -> bool:
    return _ERROR_TEXT.match(text.strip()) is not None


def recover(text: str, keys: Collection[str], *, cut_off: bool = False) -> dict[str, Any]:
    """The object that has most of `keys`, the last if several do, with its keys in lower case."""
    if len(text) > LONGEST_REPLY:
        raise Unusable("too_long")
    answer = without_thinking(text)
    if not answer.strip() and not cut_off:
        # Some models never close the block, and give their answer at the end of it.
        answer = re.split(f"</{_THINK_TAG}", text, flags=re.IGNORECASE)[-1]
    found: list[dict[str, Any]] = []
    unfinished = False
    for source in _objects(answer):
        if source is None:
            unfinished = True
        elif isinstance(value := _parsed(source), dict):
            found += [value, *(inner for inner in value.values() if isinstance(inner, dict))]
    best: dict[str, Any] = max(reversed(found or [{}]), key=lambda value: len(value.keys() & keys))
    if best.keys() & keys and not (unfinished and cut_off):
        return best
    if cut_off or unfinished:
        raise Unusable("cut_off")
    if is_error_text(answer) or any("error" in value for value in found):
        raise Unusable("error_text")
    raise Unusable("not_json" if answer.strip() else "empty")


def _objects(text: str) -> Iterator[str | None]:
    """Each outermost `{…}` with plain punctuation, and None for one that is left open."""
    position = 0
    for _ in range(_MOST_OBJECTS):
        opening = re.compile("[{｛]").search(text, position)
        if opening is None:
            return
        try:
            end = json.JSONDecoder().raw_decode(text, opening.start())[1]
            source: str | None = text[opening.start() : end]
        except (ValueError, RecursionError):
            source, end = _straightened(text, opening.start())
        yield source
        # A stray brace in a preamble must not swallow the answer; a cut-off object has no answer.
        stray = source is None and not re.match(r"""\s*["'“＂‘]""", text[opening.end() :])
        position = opening.end() if stray else end


def _straightened(text: str, start: int) -> tuple[str | None, int]:
    """Rewrite quotes and full-width punctuation outside strings, and leave the strings alone."""
    out: list[str] = []
    depth, closers, index = 0, "", start
    while index < len(text):
        char = text[index]
        index += 1
        if closers:
            if char == "\\":
                escaped = text[index : index + 1]
                out.append(escaped if escaped == "'" else char + escaped)
                index += 1
            elif char in closers and _AFTER_STRING.match(text, index):
                out.append('"')
                closers = ""
            else:
                out.append({'"': '\\"', "\n": "\\n"}.get(char, char))
        elif char in _QUOTES:
            out.append('"')
            closers = _QUOTES[char]
        else:
            char = _WIDE.get(char) or unicodedata.normalize("NFKC", char)
            out.append(char)
            depth += (char in ("{", "[")) - (char in ("}", "]"))
            if depth == 0:
                return "".join(out), index
            if depth > _DEEPEST:
                return "", index
    return None, index


def _parsed(source: str) -> object:
    try:
        return _lowered(json_repair.loads(source), _DEEPEST)
    except (ValueError, RecursionError):
        return None


def _lowered(value: object, depth: int) -> object:
    if depth == 0:
        return None
    if isinstance(value, dict):
        return {str(key).strip().lower(): _lowered(each, depth - 1) for key, each in value.items()}
    return [_lowered(each, depth - 1) for each in value] if isinstance(value, list) else value
