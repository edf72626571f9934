"""The one module that touches litellm: a Call goes out, a Completion or Failure comes back."""

import logging
import os
import re
import threading
import time
import warnings
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from agentlife.sim.minds.llm.gateway.prices import tariff
from agentlife.sim.minds.llm.gateway.types import Call, Cause, Completion, Failure, Format
from agentlife.sim.minds.llm.settings import Endpoint

_KEYED = ("openai", "anthropic", "gemini", "deepseek", "dashscope")
_OLLAMA_CONTEXT = 8192

# Providers disagree on status codes, so their words come first.
_SIGNS: tuple[tuple[Cause, str], ...] = (
    ("quota", r"insufficient.(quota|balance|credit)|credit balance|arrearage|payment required"),
    ("key", r"api.?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,6}api.?key"),
    (
        "model",
        r"model.not.(found|exist)|model\b.{0,80}(not found|does not exist)|unknown model|"
        r"invalid model|provider not provided",
    ),
    (
        "refused",
        r"context.?(window|length)|prompt is too long|content.?(policy|filter|management)|"
        r"data.?inspection|exists risk",
    ),
)
_STATUSES: dict[int, Cause] = {
    401: "key", 402: "quota", 403: "key", 404: "model", 408: "timeout", 413: "refused", 429: "rate",
}  # fmt: skip

_loading = threading.Lock()
_refuses_hints: set[tuple[str, str]] = set()


def first_format(endpoint: Endpoint) -> Format:
    """DeepSeek rejects schemas, and Qwen takes them without keeping to them."""
    return "json" if endpoint.provider in ("deepseek", "dashscope") else "schema"


def send(call: Call) -> Completion:
    endpoint = call.endpoint
    if not call.key and not endpoint.api_base and endpoint.provider in _KEYED:
        raise Failure("key", f"{endpoint.key_variable} is not set")
    if not (call.key.isascii() and call.key.isprintable()):
        raise Failure("key", "it holds a character that no key has")
    server = (endpoint.route, endpoint.api_base)
    hints = {} if server in _refuses_hints else _less_thinking(endpoint)
    try:
        return _complete(call, hints)
    except Failure as failure:
        if not hints or failure.cause != "request" or not _has("think|reasoning", failure.detail):
            raise
    _refuses_hints.add(server)
    return _complete(call, {})


def _complete(call: Call, hints: dict[str, Any]) -> Completion:
    with _loading:
        litellm = _litellm()
    endpoint = call.endpoint
    model = endpoint.route
    if endpoint.api_base and endpoint.provider not in litellm.provider_list:
        model = f"openai/{model}"  # a name like Qwen/Qwen3-8B, on a compatible server
    options = dict(hints)
    if call.format == "schema":
        shape = {"name": call.request.kind, "schema": call.request.schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    elif call.format == "json":
        options["response_format"] = {"type": "json_object"}
    if endpoint.provider == "ollama_chat":
        options["num_ctx"] = _OLLAMA_CONTEXT  # or it cuts long prompts without a word
    needs_any_key = endpoint.api_base and model.partition("/")[0] in _KEYED
    try:
        response = litellm.completion(
            model=model,
            messages=[{"role": role, "content": text} for role, text in call.request.messages],
            api_base=endpoint.api_base or None,
            api_key=call.key or ("none" if needs_any_key else None),
            max_tokens=call.max_tokens,
            timeout=call.timeout,
            max_retries=0,
            drop_params=True,
            **options,
        )
    except Exception as error:  # litellm's errors have no common base, and it lets others through
        raise _failure(error) from None
    choice = response.choices[0] if response.choices else None
    usage = getattr(response, "usage", None)
    return Completion(
        text=(choice and choice.message.content) or "",
        prompt_tokens=getattr(usage, "prompt_tokens", 0) or 0,
        reply_tokens=getattr(usage, "completion_tokens", 0) or 0,
        cached_tokens=getattr(getattr(usage, "prompt_tokens_details", 0), "cached_tokens", 0) or 0,
        cut_off=bool(choice and choice.finish_reason == "length"),
    )


@cache
def _litellm() -> Any:
    # Without these it downloads prices, and reads whichever .env file lies above it.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    # Its use of pydantic warns about things that are no concern of the user's.
    warnings.filterwarnings("ignore", r"Items? .* `ReadOnly`|Pydantic serializer", UserWarning)
    import litellm

    litellm.suppress_debug_info = True
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logger = logging.getLogger(name)
        logger.handlers = [logging.NullHandler()]
        logger.propagate = False
    return litellm


def _less_thinking(endpoint: Endpoint) -> dict[str, Any]:
    """Hidden reasoning costs many times the answer, and a day's small choices do not need it."""
    if endpoint.provider == "dashscope":
        return {"extra_body": {"enable_thinking": False}}
    if endpoint.provider in ("deepseek", "ollama_chat"):
        return {"reasoning_effort": "none"}
    price = tariff(endpoint)
    thinks = price and price.thinks and endpoint.provider in ("openai", "gemini")
    return {"reasoning_effort": "low"} if thinks else {}


def _failure(error: Exception) -> Failure:
    text = str(error).partition("Traceback (most recent")[0][:4000]
    status = getattr(error, "status_code", None)
    status = status if isinstance(status, int) else 500
    name = type(error).__name__
    cause = next((cause for cause, sign in _SIGNS if _has(sign, f"{name} {text}")), None)
    if cause is None and status == 429 and _has("exceeded your current quota", text):
        # Gemini words its limit per minute in the same way as a spent quota.
        cause = "rate" if _has("retry in|retryDelay|per.?minute", text) else "quota"
    if cause is None and "Timeout" in name:
        cause = "timeout"
    if cause is None and status not in _STATUSES:
        about_format = _has("response.format|json.schema|json.object|grammar", text)
        cause = "format" if about_format else "outage" if status >= 500 else "request"
    return Failure(cause or _STATUSES[status], _servers_words(text), _retry_after(error, text))


def _servers_words(text: str) -> str:
    if quoted := re.search(r"""["'](?:message|error)["']: ?(["'])((?:\\.|(?!\1).)+)\1""", text):
        return quoted[2]
    return re.sub(r"litellm\.\w+: |\w+Error: |\w+Exception ?[-:] ?", "", text).strip()


def _retry_after(error: Exception, text: str) -> float | None:
    headers = getattr(error, "litellm_response_headers", None) or {}
    told = re.search(r"retry in (\d+(?:\.\d+)?)s", text)
    value = str(headers.get("retry-after") or (told[1] if told else ""))
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None
