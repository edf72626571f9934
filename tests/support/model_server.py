"""A stand-in for a model service, on loopback or in-process. Its switches can be set at any time.

with ModelServer(delay=0.1) as server:      # over HTTP, through litellm
    main(["run", "house", "--model", server.model, "--api-base", server.url])

server = ModelServer()                      # in-process, which spares litellm's slow import
mind = LlmMind(server.gateway(exchanges), fallback)
"""

import json
import re
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from agentlife.sim.minds.llm.gateway import Failure, Gateway
from agentlife.sim.minds.llm.gateway.types import Completion, compact
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.text.messages import load_messages
from tests.support.model_replies import PACKAGE, reply_to

PREAMBLE = "Certainly! Here is the JSON that you asked for:"
AFTERWORD = "Let me know if you would like {anything} changed!"
ERROR_TEXT = "Error: upstream connect failure, request id 7f3a"
INVENTED = {"action": "levitate", "room": "Atlantis", "object": "gramophone of doom"}


def _with_fields(text, change, *keys):
    for key in keys:
        text = re.sub(rf'("{key}": ")([^"]*)', lambda m: m[1] + change(m[2]), text)
    return text


def _invented(text, key, name):
    changed = _with_fields(text, lambda _: INVENTED[name], key)
    return changed if changed != text else ""


# Ways to spoil a reply: those that can be read all the same, and those that cannot.
RECOVERABLE = {
    "fence": lambda text: f"```json\n{text}\n```",
    "preamble": lambda text: f"{PREAMBLE}\n{text}",
    "afterword": lambda text: f"{text}\n\n{AFTERWORD}",
    "think": lambda text: f'\n<think>Maybe {{"do": "no"}}? {PREAMBLE}</think>\n{text}',
    "open_think": lambda text: f"<think>{PREAMBLE}\n{text}",
    "single_quotes": lambda text: repr(json.loads(text)),
    "trailing_commas": lambda text: text[:-1].replace("}]", "},]") + ",}",
    "full_width": lambda text: "｛" + text[1:-1].replace('": ', '"：').replace(', "', '，"') + "｝",
    "letter_case": lambda text: re.sub(
        r'"\w+":', lambda key: key[0].title(), _with_fields(text, str.upper, "do", "at", "tone")
    ),
    "label": lambda text: _with_fields(text, lambda name: f"{name} (as listed)", "do", "next"),
}
UNUSABLE = {
    "empty": lambda text: "",
    "cut_off": lambda text: text[: len(text) // 2],
    "error_text": lambda text: ERROR_TEXT,
    "error_json": lambda text: json.dumps({"error": {"message": ERROR_TEXT}}),
    "prose": lambda text: PREAMBLE,
    "invented_action": lambda text: _invented(text, "do", "action"),
    "invented_room": lambda text: _invented(text, "at", "room"),
    "invented_object": lambda text: _invented(text, "at", "object"),
}
SPOILERS = RECOVERABLE | UNUSABLE

_ERRORS = {
    400: ("request", "This response_format type is unavailable now"),
    401: ("key", "Incorrect API key provided: {key}"),
    402: ("quota", "Insufficient Balance"),
    404: ("model", "The model `{model}` does not exist"),
    429: ("rate", "Rate limit reached, slow down"),
    500: ("outage", "The server had an error"),
    503: ("outage", "The server is overloaded"),
}


@dataclass
class Received:
    model: str
    system: str
    user: str
    schema: dict | None
    format: str  # schema, json or plain
    key: str = ""
    body: dict | None = None
    reply: str = ""
    spoiled: str = ""
    seconds: float = 0
    limit: int | None = None  # of the reply's tokens


class Refusal(Exception):
    """`message` is the error's text, or else the whole body to send."""

    def __init__(self, status, message):
        self.status, self.message = status, message


def sketch_of(schema):
    """A schema that describes its own fields, in the form that `reply_to` reads."""
    if "properties" in schema:
        fields = (f'"{name}":{sketch_of(each)}' for name, each in schema["properties"].items())
        return "{" + ",".join(fields) + "}"
    if "items" in schema:
        return f"[{sketch_of(schema['items'])}]"
    return f"<{schema.get('description', '')}>"


def with_sketch(user, schema):
    """The prompt as it would be with a sketch, for a call that has the schema in its place."""
    for book in (load_messages(PACKAGE, language) for language in ("en", "zh")):
        before, found, after = user.partition(book.say("reply.schema"))
        if found and schema:
            sketch = sketch_of(schema)
            for name, hint in re.findall(r"^(\w+): (.*)$", after, re.MULTILINE):
                sketch = sketch.replace(f'"{name}":<>', f'"{name}":<{hint}>')
                sketch = sketch.replace(f'"{name}":[<>]', f'"{name}":[<{hint}>]')
            return f"{before}{book.say('reply.form')}\n{sketch}"
    return user


class ModelServer:
    """`script` holds what the next calls get: a status, a (status, message), a spoiler's name, a
    reply's text, or a dict of fields to lay over the usual reply. After it, the switches decide.

    `check(received)` may raise a Refusal, and `thinking` is the tokens spent before each answer.
    Over HTTP, `reshape(body)` edits a reply, `drip` is the seconds between its bytes, and a path
    that does not start with `prefix` gets the (status, body) of `elsewhere`. `listings` holds the
    bodies for GET requests, by path.
    """

    model = "openai/stand-in"

    def __init__(
        self,
        *,
        delay=0.0,
        concurrency=64,
        bad_share=0.0,
        spoilers=tuple(SPOILERS),
        flaky_share=0.0,
        status=None,
        retry_after=None,
        key=None,
        formats=("schema", "json", "plain"),
        script=(),
        text="A quiet day went by.",
        count_tokens=lambda text: len(text.encode()) // 4 + 1,
        keep=10_000,
        check=lambda received: None,
        thinking=0,
        reshape=lambda body: None,
        drip=0.0,
        prefix="",
        elsewhere=(404, {"error": "no such path"}),
        listings=None,
    ):
        self.check, self.thinking, self.reshape, self.drip = check, thinking, reshape, drip
        self.prefix, self.elsewhere, self.listings = prefix, elsewhere, listings or {}
        self.delay, self.bad_share, self.spoilers = delay, bad_share, spoilers
        self.flaky_share, self.status, self.retry_after = flaky_share, status, retry_after
        self.key, self.formats, self.text = key, formats, text
        self.script, self.count_tokens = deque(script), count_tokens
        self.received = deque(maxlen=keep)
        self.most_at_once = self._at_once = 0
        self._slots = threading.Semaphore(concurrency)
        self._lock = threading.Lock()
        self._weather = Random(0)
        self._http = None

    def __enter__(self):
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()

    @property
    def root(self):
        """The address for Ollama, Anthropic and Gemini models."""
        return f"http://127.0.0.1:{self._http.server_port}"

    @property
    def url(self):
        return f"{self.root}/v1"

    def settings(self, **changes):
        address = self.url if self._http else "http://127.0.0.1/in-process"
        return ModelSettings.read({"name": self.model, "api_base": address, "backoff": 0} | changes)

    def gateway(self, exchanges=None, **settings):
        """A gateway that calls this stand-in directly."""
        return Gateway(self.settings(**settings), exchanges, self.transport)

    def transport(self, call):
        messages = dict(call.request.messages)
        schema = call.request.schema if call.format == "schema" else None
        received = Received(
            call.endpoint.name, messages.get("system", ""), messages["user"], schema, call.format
        )
        received.key, received.limit = call.key, call.room
        try:
            return self.serve(received)
        except Refusal as refusal:
            cause = _ERRORS[refusal.status][0]
            raise Failure(cause, refusal.message, self.retry_after, refusal.status) from None

    def serve(self, received):
        with self._slots:
            started = time.monotonic()
            with self._lock:
                self.received.append(received)
                self._at_once += 1
                self.most_at_once = max(self.most_at_once, self._at_once)
                scripted = self.script.popleft() if self.script else None
            try:
                time.sleep(self.delay)
                self._refuse(received, scripted)
                return self._complete(received, scripted)
            finally:
                received.seconds = time.monotonic() - started
                with self._lock:
                    self._at_once -= 1

    def _refuse(self, received, scripted):
        if isinstance(scripted, tuple):
            raise Refusal(*scripted)
        self.check(received)
        status = scripted if isinstance(scripted, int) else self.status
        if self.key is not None and received.key != self.key:
            status = 401
        elif received.format not in self.formats:
            status = 400
        elif not status and self._weather.random() < self.flaky_share:
            status = self._weather.choice((429, 500, 503))
        if status:
            raise Refusal(status, _ERRORS[status][1].format(key=received.key, model=received.model))

    def _complete(self, received, scripted):
        probe = received.user.endswith('{"ok": true}')
        user = with_sketch(received.user, received.schema)
        fields = {"ok": True} if probe else reply_to(received.system, user)
        if isinstance(scripted, dict):
            fields = (fields or {}) | scripted
        text = self.text if fields is None else json.dumps(fields, ensure_ascii=False)
        dice = Random("spoil" + received.system + received.user)
        if scripted is None and fields and dice.random() < self.bad_share:
            scripted = dice.choice(self.spoilers)
        if isinstance(scripted, str):
            received.spoiled = scripted if scripted in SPOILERS else ""
            text = SPOILERS[scripted](text) if received.spoiled else scripted
        elif fields is not None:
            text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))  # as models write
        starved = bool(self.thinking and received.limit and received.limit <= self.thinking)
        received.reply = text = "" if starved else text
        prompt = received.system + received.user + (compact(received.schema or "") or "")
        return Completion(
            text,
            self.count_tokens(prompt) + 11,  # what a chat template adds round two messages
            received.limit if starved else self.count_tokens(text) + self.thinking,
            cut_off=starved or received.spoiled == "cut_off",
            reasoning="Let me think. " * (self.thinking // 4),
        )


class _Http(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *parts):
        pass

    def do_GET(self):
        listed = [{"id": "stand-in", "name": "stand-in"}]
        usual = {"data": listed, "models": listed}
        self._send(200, self.server.stand_in.listings.get(self.path, usual))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialect = next((each for path, each in _DIALECTS.items() if path in self.path), None)
        stand_in = self.server.stand_in
        if dialect is None or not self.path.startswith(stand_in.prefix):
            self._send(*stand_in.elsewhere)
            return
        received, wrap = dialect(body)
        keys = (self.headers[name] for name in ("x-api-key", "x-goog-api-key", "Authorization"))
        received.key, received.body = next(filter(None, keys), "").removeprefix("Bearer "), body
        received.limit = body.get("max_tokens") or body.get("max_completion_tokens")
        try:
            reply = wrap(stand_in.serve(received))
            stand_in.reshape(reply)
            self._send(200, reply)
        except Refusal as refusal:
            if not isinstance(refusal.message, str):
                self._send(refusal.status, refusal.message)
                return
            error = {"message": refusal.message, "type": "error", "code": refusal.status}
            self._send(refusal.status, {"error": refusal.message if dialect is _ollama else error})

    def _send(self, status, body):
        page = isinstance(body, bytes)
        data, drip = body if page else json.dumps(body).encode(), self.server.stand_in.drip
        with suppress(ConnectionError):  # the client may have given up waiting
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if page else "application/json")
            self.send_header("Content-Length", str(len(data)))
            if status == 429 and self.server.stand_in.retry_after is not None:
                self.send_header("Retry-After", str(self.server.stand_in.retry_after))
            self.end_headers()
            for piece in (data[at : at + 1] for at in range(len(data))) if drip else (data,):
                self.wfile.write(piece)
                time.sleep(drip)


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _received(body, schema, json_mode=False, **messages):
    messages |= {each["role"]: _text(each["content"]) for each in body.get("messages", ())}
    shape = "schema" if schema else "json" if json_mode else "plain"
    system, user = messages.get("system", ""), messages["user"]
    return Received(body.get("model", ""), system, user, schema, shape)


def _openai(body):
    wanted = body.get("response_format") or {}
    return _received(body, wanted.get("json_schema", {}).get("schema"), wanted), lambda done: {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": done.text}
                | ({"reasoning_content": done.reasoning} if done.reasoning else {}),
                "finish_reason": "length" if done.cut_off else "stop",
            }
        ],
        "usage": {
            "prompt_tokens": done.prompt_tokens,
            "completion_tokens": done.reply_tokens,
            "total_tokens": done.prompt_tokens + done.reply_tokens,
        },
    }


def _ollama(body):
    wanted = body.get("format")
    return _received(body, wanted if isinstance(wanted, dict) else None, wanted), lambda done: {
        "model": body["model"],
        "message": {"role": "assistant", "content": done.text},
        "done": True,
        "done_reason": "length" if done.cut_off else "stop",
        "prompt_eval_count": done.prompt_tokens,
        "eval_count": done.reply_tokens,
    }


def _anthropic(body):
    tool = next(iter(body.get("tools", ())), {})
    native = body.get("output_format") or body.get("output_config", {}).get("format") or {}

    def wrap(done):
        part = {"type": "text", "text": done.text}
        if tool:
            part = {"type": "tool_use", "id": "t1", "name": tool["name"]}
            part["input"] = json.loads(done.text)
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [part],
            "stop_reason": "max_tokens" if done.cut_off else "tool_use" if tool else "end_turn",
            "usage": {"input_tokens": done.prompt_tokens, "output_tokens": done.reply_tokens},
        }

    schema = tool.get("input_schema") or native.get("schema")
    return _received(body, schema, system=_text(body.get("system", ""))), wrap


def _gemini(body):
    config = body.get("generationConfig", {})
    schema = config.get("response_json_schema") or config.get("response_schema")
    system = _text(body.get("system_instruction", {}).get("parts", ()))
    user = _text(body["contents"][0]["parts"])
    received = _received(body, schema, config.get("response_mime_type"), system=system, user=user)
    return received, lambda done: {
        "candidates": [
            {
                "content": {"role": "model", "parts": [{"text": done.text}]},
                "finishReason": "MAX_TOKENS" if done.cut_off else "STOP",
            }
        ],
        "usageMetadata": {
            "promptTokenCount": done.prompt_tokens,
            "candidatesTokenCount": done.reply_tokens,
            "totalTokenCount": done.prompt_tokens + done.reply_tokens,
        },
    }


_DIALECTS = {
    "/chat/completions": _openai,
    "/api/chat": _ollama,
    "/messages": _anthropic,
    ":generateContent": _gemini,
}
