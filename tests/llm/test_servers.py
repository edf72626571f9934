"""Servers as people really have them, each imitated on loopback and reached through litellm."""

from contextlib import closing
from datetime import date

import pytest

from agentlife.sim.memory.embedding_model import EmbedderUnavailable
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.minds.llm.gateway import Failure, Gateway, ModelRequest
from agentlife.sim.minds.llm.gateway.prices import tariff
from agentlife.sim.minds.llm.gateway.suggestions import end_of, retirement, suggestions
from agentlife.sim.minds.llm.settings import Endpoint, ModelSettings
from agentlife.sim.minds.protocol import Halted
from tests.llm.test_gateway import Record
from tests.llm.test_providers import REQUEST, SCHEMA, gateway
from tests.support.model_server import ModelServer, Refusal

ANSWER = '{"ok":true}'
QUOTA = "You exceeded your current quota, please check your plan and billing details."


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def asking(words):
    return ModelRequest("choose", (("system", words), REQUEST.messages[1]), SCHEMA)


def refusing(condition, status=400, message="Das geht so nicht"):
    def check(received):
        if condition(received):
            raise Refusal(status, message)

    return check


def has_system_role(received):
    return received.body["messages"][0]["role"] == "system"


@pytest.mark.parametrize("name", ["openai/stand-in", "deepseek/stand-in"])
@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": ANSWER},
        {"content": None, "reasoning": ANSWER},
        {"content": [{"type": "thinking", "text": "hm"}, {"type": "text", "text": ANSWER}]},
    ],
)
def test_the_answer_is_found_wherever_the_server_puts_it(server, name, message):
    server.reshape = lambda body: body["choices"][0].update(message=message)
    assert gateway(server, name).send(REQUEST).text == ANSWER


def test_a_thinking_model_gets_the_room_it_needs_and_is_then_asked_to_think_less(server):
    server.thinking = 3000
    door = gateway(server)
    assert [door.send(asking(words)).text for words in "ab"] == [ANSWER] * 2
    first, second, third = server.received
    assert first.limit < 3000 < second.limit == third.limit
    assert "chat_template_kwargs" not in first.body
    assert third.body["chat_template_kwargs"] == {"enable_thinking": False}
    assert door.meter().tokens > first.limit + 6000


def test_a_model_that_never_stops_thinking_is_given_up_on(server):
    server.thinking = 40_000
    assert gateway(server).send(REQUEST).cut_off
    assert len(server.received) == 3


@pytest.mark.parametrize("status", [400, 422, 500])
@pytest.mark.parametrize(
    "refused",
    [
        has_system_role,
        lambda received: "max_tokens" in received.body,
        lambda received: "temperature" in received.body,
        lambda received: has_system_role(received) or "max_tokens" in received.body,
    ],
)
def test_whatever_is_refused_in_whatever_words_is_left_out_and_nothing_else(
    server, refused, status
):
    server.check = refusing(refused, status)
    door = gateway(server, temperature=0.5, seed=7, retries=1)
    for words in ("one", "two"):
        assert door.send(asking(words)).text == ANSWER
    server.received.clear()
    door.send(asking("Be brief."))
    (settled,) = server.received
    assert (settled.format, settled.limit, settled.body["seed"]) == ("schema", 800, 7)
    assert "Be brief." in settled.system + settled.user


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "输入过长"),
        (500, "the request exceeds the available slots"),
        (403, "Your input was flagged"),
        (400, {"error": {"message": "Input may be unfit", "code": "data_inspection_failed"}}),
        (200, {"error": {"message": "Eingabe zu lang"}}),
    ],
)
def test_one_refused_prompt_is_quoted_and_stops_nothing(server, status, message):
    server.check = refusing(lambda got: "dragon" in got.system + got.user, status, message)
    door = gateway(server, retries=1)
    with pytest.raises(Failure) as refusal:
        door.send(asking("dragon"))
    assert (message if isinstance(message, str) else message["error"]["message"]) in str(
        refusal.value
    )
    assert door.send(REQUEST).text == ANSWER
    assert (server.received[-1].format, server.received[-1].system) == ("schema", "Be brief.")


def test_a_filtered_reply_is_paid_for_and_not_asked_for_again(server):
    filtered = {"message": {"content": ""}, "finish_reason": "content_filter"}
    server.reshape = lambda body: body["choices"][0].update(filtered)
    door = Gateway(server.settings(), Record())
    for _ in range(2):
        with pytest.raises(Failure, match="content_filter"):
            door.send(REQUEST)
    assert len(server.received) == door.meter().calls == 1


@pytest.mark.parametrize("name", ["openai/x", "deepseek/x", "ollama/x", "anthropic/x", "gemini/x"])
@pytest.mark.parametrize("status", [200, 400])
def test_a_server_that_refuses_everything_halts_in_its_own_words(server, name, status):
    server.check = refusing(bool, status, {"error": {"message": "Konto gesperrt"}})
    with pytest.raises(Halted, match="Konto gesperrt"):
        gateway(server, name).send(REQUEST)


def test_an_error_under_status_200_is_retried_as_what_it_is(server):
    server.script.append((200, {"error": {"message": "Busy upstream", "code": 502}}))
    assert gateway(server).send(REQUEST).text == ANSWER
    assert [each.format for each in server.received] == ["schema", "schema"]


@pytest.mark.parametrize(
    "elsewhere",
    [
        (404, {"detail": "Not Found"}),
        (405, b""),
        (200, {"error": "Unexpected endpoint or method."}),
        (200, b"<!doctype html><title>Chat</title>"),
    ],
)
def test_an_address_without_v1_works(server, elsewhere):
    server.prefix, server.elsewhere = "/v1/", elsewhere
    assert Gateway(server.settings(api_base=server.root)).send(REQUEST).text == ANSWER
    assert [each.format for each in server.received] == ["schema"]


@pytest.mark.parametrize(
    ("name", "path", "prefix"),
    [("ollama/x", "/v1", "/api/chat"), ("x", "/v1/chat/completions", "/v1/chat")],
)
def test_an_address_with_too_much_works(server, name, path, prefix):
    server.prefix = prefix
    assert Gateway(server.settings(name=name, api_base=server.root + path)).send(REQUEST).text


@pytest.mark.parametrize("name", ["openai/gpt-oss-20b", "openai/unlisted", "deepseek/unlisted"])
def test_a_models_owner_is_kept_where_the_server_wants_it(server, name):
    server.check = refusing(lambda received: received.model != name, 404)
    assert gateway(server, name).send(REQUEST).text == ANSWER
    assert len(server.received) == (1 if "oss" in name else 2)


@pytest.mark.parametrize("name", ["openai/x", "ollama/x"])
@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("http_proxy", "http"), ("all_proxy", "socks5"), ("ALL_PROXY", "socks")],
)
def test_a_proxy_does_not_catch_a_server_on_this_machine(
    server, monkeypatch, name, variable, scheme
):
    import litellm

    litellm.in_memory_llm_clients_cache.flush_cache()
    with ModelServer() as proxy:
        for each in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(each, "")
        monkeypatch.setenv(variable, proxy.root.replace("http", scheme))
        assert gateway(server, name, timeout=20, retries=0).send(REQUEST).text == ANSWER
    litellm.in_memory_llm_clients_cache.flush_cache()
    assert (len(server.received), len(proxy.received)) == (1, 0)


def test_the_timeout_bounds_a_reply_that_drips(server):
    door = gateway(server, timeout=0.3, retries=0)
    server.drip = 0.01  # the whole reply takes seconds, and no read takes long
    with pytest.raises(Halted, match="timing out"):
        door.send(REQUEST)


@pytest.mark.parametrize("message", ["Slow down", QUOTA])
def test_a_limit_by_the_minute_is_waited_out(server, message):
    door = gateway(server, backoff=0.01)
    door.send(asking("first"))
    # Six refusals take 63 times the backoff, which by default is just over a minute.
    server.script.extend([(429, message)] * 6)
    assert door.send(REQUEST).text == ANSWER


def test_a_quota_that_does_not_lift_is_spent_credit(server):
    door = gateway(server, backoff=0.001)
    door.send(asking("first"))
    server.check = refusing(bool, 429, QUOTA)
    with pytest.raises(Halted, match=r"credit .* is spent: You exceeded"):
        door.send(REQUEST)


def test_a_daily_quota_halts_at_once_though_it_says_to_retry(server):
    details = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]
    error = {"code": 429, "message": f"{QUOTA} Please retry in 36s.", "details": details}
    server.script.append((429, {"error": error}))
    with pytest.raises(Halted, match="daily quota"):
        gateway(server, "gemini/gemini-2.5-flash-lite").send(REQUEST)


@pytest.mark.parametrize(
    ("name", "field", "hint"),
    [
        ("openai/gpt-5.4-mini", "reasoning_effort", None),
        ("openai/gpt-6-luna", "reasoning_effort", "none"),
        ("openai/gpt-5-mini", "reasoning_effort", "minimal"),
        ("anthropic/claude-haiku-4-5", "thinking", None),
        ("anthropic/claude-haiku-5-5", "thinking", {"type": "disabled"}),
        ("gemini/gemini-2.5-flash-lite", "thinkingBudget", 0),
    ],
)
def test_the_hint_never_turns_thinking_on(server, name, field, hint):
    gateway(server, name).send(REQUEST)
    body = server.received[0].body
    assert body.get("generationConfig", {}).get("thinkingConfig", body).get(field) == hint


def test_a_model_that_cannot_stop_thinking_is_asked_for_little(server):
    server.check = refusing(lambda got: got.body.get("think") == "none", 400, "invalid think value")
    gateway(server, "ollama/gpt-oss:20b").send(REQUEST)
    assert (server.received[-1].body["think"], server.received[-1].format) == ("low", "schema")


@pytest.mark.parametrize("figure", [-5000, 0, 1, 10**30, None, "lots", 1.5])
def test_false_usage_figures_neither_lift_nor_exhaust_a_cap(server, figure):
    usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), figure)
    server.reshape = lambda body: body.update(usage=usage)
    door = gateway(server)
    door.send(asking("word " * 400))
    assert 500 < door.meter().tokens < 1500


def test_more_cached_tokens_than_the_prompt_has_are_not_believed(server):
    server.reshape = lambda body: body["usage"].update(
        prompt_tokens_details={"cached_tokens": -9999}
    )
    door = gateway(server, "openai/gpt-6-luna")
    door.send(asking("word " * 400))
    assert 50 < door.meter().microdollars < 70


def test_tiered_prices_are_known():
    price = tariff(Endpoint("dashscope/qwen-flash"))
    assert (price.cost(1000, 0), price.cost(1_000_000, 0)) == (50, 250_000)
    assert str(Gateway(ModelSettings(name="dashscope/qwen-flash")).meter().cap) == "$2.00"


@pytest.mark.parametrize("today", [date(2026, 1, 1), date(2027, 3, 1)])
def test_suggestions_last(today):
    names = suggestions(today)
    assert len(names) == 6
    assert all((end_of(name) - today).days > 180 for name in names)


def test_a_model_that_is_about_to_end_is_warned_of():
    model = Endpoint("gpt-4o-mini")
    assert retirement(model, date(2026, 6, 1)) == ""
    assert "will be retired on 2027-01-14; try openai/" in retirement(model, date(2026, 12, 25))
    assert "was retired" in retirement(model, date(2027, 2, 1))


def test_the_embedder_reaches_its_hub_though_a_socks_proxy_is_set(server, monkeypatch):
    with ModelServer() as proxy:
        variables = {"all_proxy": proxy.root.replace("http", "socks5"), "HF_ENDPOINT": server.root}
        for name, value in (
            variables | {"no_proxy": "", "NO_PROXY": "", "HF_HUB_OFFLINE": "0"}
        ).items():
            monkeypatch.setenv(name, value)
        # The stand-in is no hub, so its refusal shows that it was reached.
        with (
            closing(open_embeddings("someone/embedder", "en")) as embedder,
            pytest.raises(EmbedderUnavailable, match="refused it"),
        ):
            embedder.vectors(["tea"])
