import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentlife.sim.minds.llm.gateway import Gateway, ModelRequest, OverBudget
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.protocol import Halted
from tests.support.model_server import ModelServer


class Record:
    def __init__(self):
        self.kept = {}

    def find(self, key):
        return self.kept.get(key)

    def record(self, exchange):
        self.kept[exchange.key] = exchange

    def spent(self):
        kept = list(self.kept.values())
        tokens = sum(each.prompt_tokens + each.reply_tokens for each in kept)
        return len(kept), tokens, sum(each.microdollars or 0 for each in kept)


def request(number=0, kind="steps"):
    messages = (("user", f"Question {number}. " + "word " * 80),)
    return ModelRequest(kind, messages, max_tokens=50, agent="Ada", tick=7)


def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def test_a_call_is_recorded_exactly_and_never_paid_for_twice():
    server, record = ModelServer(text="An answer."), Record()
    reply = server.gateway(record).send(request())
    assert server.gateway(record).send(request()) == reply
    assert len(server.received) == 1
    exchange = record.find(reply.key)
    assert server.received[0].user in exchange.request
    assert (exchange.reply, exchange.agent, exchange.tick) == ("An answer.", "Ada", 7)
    server.gateway(record, name="openai/another").send(request())
    assert len(server.received) == 2


@pytest.mark.parametrize("budget", ["1500 tokens", "$0.0015"])
def test_the_budget_is_never_passed_whatever_is_in_flight(budget):
    server, record = ModelServer(delay=0.01, text="word " * 38), Record()
    gateway = server.gateway(record, budget=budget, price=(1, 1), concurrency=16)
    with ThreadPoolExecutor(16) as pool:
        calls = [pool.submit(gateway.send, request(n)) for n in range(32)]
    assert {type(call.exception()) for call in calls} == {type(None), OverBudget}
    assert 1100 < record.spent()[1] == record.spent()[2] <= 1500

    resumed = server.gateway(record, budget=budget, price=(1, 1))
    with pytest.raises(OverBudget):
        resumed.send(request(99, "interview"))
    raised = resumed.raise_budget()
    assert Gateway(raised, record, server.transport).send(request(99)).text


@pytest.mark.parametrize(
    ("settings", "cap"),
    [
        ({"name": "gpt-4o-mini"}, "$2.00"),
        ({"name": "openai/unheard-of"}, "2M tokens"),
        ({"name": "ollama/x", "api_base": "http://gpu.example:11434"}, "2M tokens"),
        ({"name": "gpt-4o-mini", "api_base": "http://localhost:4000"}, "$2.00"),
        ({"name": "ollama/x", "kinds": {"speak": "gpt-4o-mini"}}, "$2.00"),
        ({"name": "ollama/x"}, "unlimited"),
    ],
)
def test_every_remote_model_has_a_default_cap(settings, cap):
    gateway = Gateway(ModelSettings.read(settings))
    assert str(gateway.meter().cap) == cap
    assert cap.replace("unlimited", "no cap") in gateway.estimate(4)


def test_a_budget_in_money_needs_a_price():
    gateway = ModelServer().gateway(api_base="https://models.example", budget="$1")
    with pytest.raises(Halted, match=r"price .* is unknown"):
        gateway.send(request())


def test_no_more_calls_run_at_once_than_the_setting_allows():
    server = ModelServer(delay=0.02)
    gateway = server.gateway(concurrency=3)
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(gateway.send, map(request, range(12))))
    assert 1 < server.most_at_once <= 3


def test_a_retry_shows_its_countdown_and_a_corrected_setting_ends_the_wait():
    server = ModelServer(script=[429], retry_after=100)
    gateway = server.gateway()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(gateway.send, request())
        (flight,) = until(lambda: [each for each in gateway.in_flight() if each.retry_in])
        assert (flight.agent, flight.attempt, flight.trouble) == ("Ada", 2, "rate limit")
        assert 60 < flight.retry_in <= 100
        gateway.update(server.settings(name="openai/other"))
        assert call.result(30).text
    assert server.received[-1].model == "openai/other"
    assert gateway.in_flight() == []


def test_a_wrong_key_halts_until_it_is_corrected():
    server = ModelServer(key="right-key")
    gateway = server.gateway(api_key="wrong-key")
    with pytest.raises(Halted, match="was refused") as halt:
        gateway.send(request())
    assert "wrong-key" not in str(halt.value)
    gateway.update(gateway.settings.with_keys({"AGENTLIFE_API_KEY": "right-key"}))
    assert gateway.send(request()).text


def test_retries_are_bounded():
    server = ModelServer(status=503)
    with pytest.raises(Halted, match="is down"):
        server.gateway(retries=3).send(request())
    assert len(server.received) == 4


def test_a_held_gateway_starts_only_the_users_own_calls_and_closing_frees_the_rest():
    server = ModelServer()
    gateway = server.gateway(concurrency=1)
    gateway.hold(True)
    started = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(lambda: (started.set(), gateway.send(request())))
        started.wait()
        gateway.send(request(1, "interview"))
        gateway.close()
        assert isinstance(call.exception(30), Halted)
    assert len(server.received) == 1


def test_plain_text_comes_without_the_thinking():
    server = ModelServer(text="<think>hm</think>\nOnce upon a time.")
    assert server.gateway().text("Tell it.", system="Be brief.") == "Once upon a time."
    assert server.received[0].format == "plain"


def test_the_connection_test_says_how_replies_are_shaped_or_what_is_wrong():
    assert "JSON mode" in ModelServer(formats=("json",)).gateway().test().detail
    assert not ModelServer(script=["error_text"]).gateway().test().ok
    probe = ModelServer(status=404).gateway(name="ollama/tiny").test()
    assert not probe.ok
    assert "ollama pull tiny" in probe.remedy
