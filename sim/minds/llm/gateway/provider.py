"""The one module that touches litellm: a Call goes out, a Completion or Failure comes back."""

import logging
import os
import re
import threading
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

from agentlife.sim.minds.llm.gateway.responses import completion_in, failure_in, parsed
from agentlife.sim.minds.llm.gateway.suggestions import HOSTED_PROVIDERS
from agentlife.sim.minds.llm.gateway.types import Call, Completion, Failure
from agentlife.sim.proxies import prepare_proxies
from agentlife.sim.threads import Hung, within

_OLLAMA_CONTEXT = 8192

_loading = threading.Lock()


def send(call: Call) -> Completion:
    endpoint = call.endpoint
    if not call.key and not endpoint.api_base and endpoint.provider in HOSTED_PROVIDERS:
        raise Failure("key", f"{endpoint.key_variable} is not set")
    if not (call.key.isascii() and call.key.isprintable()):
        raise Failure("key", "it holds a character that no key has")
    with _loading:
        prepare_proxies(call.api_base)
        litellm = _litellm()
    try:
        # litellm's own timeout is for each read, so a server that drips bytes never reaches it.
        return within(call.timeout, lambda: _complete(litellm, call))
    except Hung:
        raise _timed_out(call) from None


def _complete(litellm: Any, call: Call) -> Completion:
    model = call.route
    if call.api_base and model.partition("/")[0] not in litellm.provider_list:
        model = f"openai/{model}"  # a name like Qwen/Qwen3-8B, on a compatible server
    options = dict(call.options)
    if call.format == "schema":
        shape = {"name": call.request.kind, "schema": call.request.schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    elif call.format == "json":
        options["response_format"] = {"type": "json_object"}
    if call.endpoint.provider == "ollama_chat":
        options["num_ctx"] = _OLLAMA_CONTEXT  # or it cuts long prompts without a word
    needs_any_key = call.api_base and model.partition("/")[0] in HOSTED_PROVIDERS
    bodies: list[str] = []

    def keep_body(details: dict[str, Any]) -> None:
        if isinstance(body := details.get("original_response"), str):
            bodies.append(body)

    try:
        response = litellm.completion(
            model=model,
            messages=[{"role": role, "content": text} for role, text in call.request.messages],
            api_base=call.api_base or None,
            api_key=call.key or ("none" if needs_any_key else None),
            timeout=call.timeout,
            max_retries=0,
            drop_params=True,
            logger_fn=keep_body,
            **options,
        )
    except Exception as error:  # litellm's errors have no common base, and it lets others through
        # It also gives up on replies that can be read, such as one whose content is a list.
        if completion := completion_in(parsed(next(iter(bodies), ""))):
            return completion
        raise _failure(error, next(iter(bodies), ""), call) from None
    body = next(iter(bodies), "")
    completion = completion_in(parsed(body)) or completion_in(response.model_dump())
    if completion is None or (not completion.text and parsed(body).get("error")):
        raise failure_in(200, body)
    return completion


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


def _failure(error: Exception, body: str, call: Call) -> Failure:
    """litellm rewords errors and their statuses, so the server's own response is looked for."""
    for link in reversed(list(_chain(error))):
        if type(link).__name__.endswith("HTTPStatusError"):
            response = getattr(link, "response")  # noqa: B009
            wait = response.headers.get("retry-after", "")
            return failure_in(response.status_code, response.text, wait)
    if "Timeout" in type(error).__name__:
        return _timed_out(call)
    text = str(error).partition("Traceback (most recent")[0]
    if parsed(body) or re.search("invalid response|get json|Expecting value", text, re.IGNORECASE):
        return failure_in(200, body)
    status = getattr(error, "status_code", 0)
    words = re.sub(r"litellm\.\w+: |\w+Error: |\w+Exception ?[-:] ?", "", text)
    return failure_in(status if isinstance(status, int) and status < 500 else 0, words)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _timed_out(call: Call) -> Failure:
    return Failure("timeout", f"no whole reply came in {call.timeout:g} s")
