"""Reading what a server sent: a reply in OpenAI's format, or an error in any."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from agentlife.sim.minds.llm.gateway.types import Cause, Completion, Failure

# Providers disagree on status codes, so well-known words come first. They only save time: what
# they do not match is found out by trying (negotiation.py).
_SIGNS: tuple[tuple[Cause, str], ...] = (
    ("quota", r"insufficient.(balance|credit)|credit balance|arrearage|payment required"),
    ("key", r"api.?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,6}api.?key"),
    (
        "model",
        r"model.not.(found|exist)|model\b.{0,80}(not found|does not exist)|unknown model|"
        r"invalid model|provider not provided",
    ),
    (
        "refused",
        r"context.?(window|length)|prompt is too long|content.?(policy|filter|management)|"
        r"data.?inspection",
    ),
)
_STATUSES: dict[int, Cause] = {
    401: "key", 402: "quota", 403: "key", 404: "model", 405: "model", 408: "timeout",
    413: "refused",
}  # fmt: skip
_LONGEST_ERROR = 4000


def parsed(body: str) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return _table(value[0] if isinstance(value, list) and value else value)


def completion_in(body: Mapping[str, Any]) -> Completion | None:
    choices = body.get("choices")
    choice = _table(choices[0]) if isinstance(choices, list) and choices else {}
    message, usage = _table(choice.get("message")), _table(body.get("usage"))
    if not message or choice.get("error"):
        return None
    text, ending = _text(message.get("content")), choice.get("finish_reason")
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
    refusal = _text(message.get("refusal")) or (ending if ending == "content_filter" else "")
    if not (text.strip() or refusal or ending == "length"):
        text, reasoning = reasoning, ""  # a server that waits for `</think>` files it all there
    return Completion(
        text,
        _count(usage.get("prompt_tokens")),
        _count(usage.get("completion_tokens")),
        _count(_table(usage.get("prompt_tokens_details")).get("cached_tokens")),
        cut_off=ending == "length",
        reasoning=reasoning,
        refusal=refusal,
    )


def failure_in(status: int, body: str, retry_after: str = "") -> Failure:
    """`status` is 0 where nothing answered. An error under 200 may carry its own."""
    fields, text = parsed(body), body[:_LONGEST_ERROR]
    inner = _table(fields.get("error")) or fields
    if status == 200:
        codes = (str(inner.get(key)) for key in ("code", "status", "status_code"))
        status = next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), 200)
    cause = next((cause for cause, sign in _SIGNS if has(sign, text)), None)
    if status == 429 or (status == 200 and has("rate.?limit|quota|too many requests", text)):
        cause = "quota" if cause == "quota" else _limit(text)
    elif cause is None:
        down = status >= 500 or not status or has("overload|unavailable|server.error", text[:300])
        cause = _STATUSES.get(status, "outage" if down and status not in (400, 422) else "request")
    return Failure(cause, _servers_words(inner, text, status), _wait(retry_after, text), status)


def has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None


def _limit(text: str) -> Cause:
    if has(r"per.?day|daily", text):
        return "daily"
    passing = has(r"retry in|retryDelay|per.?minute|rate.?limit|token.limit|throttl", text)
    return "quota" if has("quota", text) and not passing else "rate"


def _servers_words(error: Mapping[str, Any], text: str, status: int) -> str:
    said = (error.get(key) for key in ("message", "error", "detail", "msg"))
    words = next((each for each in said if each and isinstance(each, str)), text)
    if has(r"<(!doctype|html)", words):
        title = re.search(r"<title>([^<]*)", words, re.IGNORECASE)
        return "it sent a web page" + (f', "{title[1].strip()}"' if title else "")
    code = error.get("code")
    known = isinstance(code, str) and not code.isdigit() and code not in words
    return (f"{words.rstrip('.')} ({code})" if known else words).strip() or f"status {status}"


def _wait(header: str, text: str) -> float | None:
    told = re.search(r"(?:retry|try again) in (\d+(?:\.\d+)?)s", text, re.IGNORECASE)
    value = header or (told[1] if told else "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None


def _text(content: object) -> str:
    """A string, or the text among a list of parts."""
    if isinstance(content, list):
        parts = (_table(part) or {"text": part} for part in content)
        spoken = (p for p in parts if p.get("type", "text") in ("text", "output_text"))
        return "".join(text for part in spoken if isinstance(text := part.get("text"), str))
    return content if isinstance(content, str) else ""


def _count(value: object) -> int:
    return value if type(value) is int else 0


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
