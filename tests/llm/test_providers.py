"""The gateway through litellm, against a loopback stand-in that speaks each provider's dialect."""

import socket
import time

import pytest

from agentlife.sim.minds.llm.gateway import Failure, Gateway, ModelRequest
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.protocol import Halted
from tests.support.model_server import ModelServer

KEY = "sk-test-0123456789abcdef"
SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}
REQUEST = ModelRequest("choose", (("system", "Be brief."), ("user", 'JSON: {"ok": true}')), SCHEMA)
FORMATS = {
    "openai/gpt-4o-mini": "schema",
    "anthropic/claude-haiku-4-5": "schema",
    "gemini/gemini-2.5-flash": "schema",
    "dashscope/qwen-plus": "json",
    "deepseek/deepseek-chat": "json",
    "ollama/llama3.2": "schema",
    "Qwen/Qwen3-8B": "schema",
    "local-model": "schema",
}
PROVIDERS = list(FORMATS)[:6]


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def gateway(server, name="openai/stand-in", **settings):
    own_dialect = name.startswith(("ollama", "anthropic", "gemini"))
    address = server.root if own_dialect else server.url
    return Gateway(server.settings(name=name, api_base=address, **{"api_key": KEY} | settings))


@pytest.mark.parametrize("name", FORMATS)
def test_each_provider_gets_the_prompt_the_key_and_the_best_format_it_takes(server, name):
    door = gateway(server, name)
    assert "true" in door.send(REQUEST).text
    (received,) = server.received
    assert (received.system, received.key, received.format) == ("Be brief.", KEY, FORMATS[name])
    assert door.meter().calls == 1
    assert 10 < door.meter().tokens < 80


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize(
    ("status", "cause"),
    [(401, "key .* was refused"), (404, "was not found"), (402, "is spent"), (503, "is down")],
)
def test_a_lasting_fault_halts_with_its_true_cause(server, name, status, cause):
    server.status = status
    with pytest.raises(Halted, match=cause) as halt:
        gateway(server, name, retries=1).send(REQUEST)
    assert KEY not in str(halt.value)
    assert "litellm" not in str(halt.value)
    # A model that is not found is looked for under its whole name too.
    assert len(server.received) in {503: (2,), 404: (1, 2, 3, 4)}.get(status, (1,))


@pytest.mark.parametrize(
    ("name", "status", "message", "cause"),
    [
        (PROVIDERS[0], 429, "You exceeded your current quota, please check your plan", "is spent"),
        (PROVIDERS[1], 400, "Your credit balance is too low to access the API.", "is spent"),
        (PROVIDERS[2], 400, "API key not valid. Please pass a valid API key.", "was refused"),
        (PROVIDERS[2], 429, "You exceeded your current quota. Please retry in 0.1s.", "rate limit"),
        (PROVIDERS[4], 400, "Model Not Exist", "was not found"),
    ],
)
def test_causes_that_hide_behind_another_status(server, name, status, message, cause):
    server.script.extend([(status, message)] * 2)
    with pytest.raises(Halted, match=cause):
        gateway(server, name, retries=0).send(REQUEST)


@pytest.mark.parametrize("name", PROVIDERS)
def test_retry_after_is_obeyed(server, name):
    server.script.append(429)
    server.retry_after = 3600
    with pytest.raises(Halted, match="rate limit"):
        gateway(server, name).send(REQUEST)
    assert len(server.received) == 1

    server.script.extend([429, 500])
    server.retry_after = 0.2
    started = time.monotonic()
    assert gateway(server, name).send(REQUEST).text
    assert time.monotonic() - started >= 0.2


@pytest.mark.parametrize("formats", [("json", "plain"), ("plain",)])
def test_a_refused_format_is_stepped_down_from_once(server, formats):
    server.formats = formats
    door = gateway(server)
    door.send(REQUEST)
    door.send(REQUEST)
    tried = ["schema", "json", "plain"][: 4 - len(formats)]
    assert [each.format for each in server.received] == [*tried, formats[0]]


def test_a_prompt_that_is_too_long_is_refused_without_halting(server):
    server.script.append((400, "This model's maximum context length is 512 tokens."))
    with pytest.raises(Failure, match="maximum context length"):
        gateway(server).send(REQUEST)


def test_a_slow_server_times_out(server):
    server.delay = 1
    with pytest.raises(Halted, match="timing out"):
        gateway(server, timeout=0.1, retries=0).send(REQUEST)


@pytest.mark.parametrize(("name", "remedy"), [("ollama/x", "ollama serve"), ("x", "the address")])
def test_a_closed_port_is_an_outage(name, remedy):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        probe = Gateway(ModelSettings(name=name, api_base=address)).test()
    assert not probe.ok
    assert "cannot be reached" in probe.detail
    assert remedy in probe.remedy


def test_a_missing_key_is_named_before_any_call():
    with pytest.raises(Halted, match=r"missing.*ANTHROPIC_API_KEY"):
        Gateway(ModelSettings(name="claude-haiku-4-5")).send(REQUEST)


def test_a_local_model_given_without_its_provider_gets_the_full_name():
    assert "ollama/qwen3:8b" in Gateway(ModelSettings(name="qwen3:8b")).test().remedy


@pytest.mark.parametrize("name", ["openai/stand-in", "ollama/llama3.2"])
def test_a_cut_off_reply_is_marked(server, name):
    server.script.append("cut_off")
    assert gateway(server, name).send(REQUEST).cut_off


def test_ollama_is_given_room_for_long_prompts(server):
    gateway(server, "ollama/llama3.2").send(REQUEST)
    assert server.received[0].body["options"]["num_ctx"] >= 8192


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_but_the_chosen_server_is_contacted(server, name, monkeypatch):
    resolve, strays = socket.getaddrinfo, []

    def only_the_server(host, port, *more, **options):
        if f"http://{host}:{port}" != server.root:
            strays.append((host, port))
            raise OSError("not this test's server")
        return resolve(host, port, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_server)
    assert gateway(server, name).send(REQUEST).text
    assert strays == []
