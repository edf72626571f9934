"""A model that is too small to write picks among the built-in mind's moves."""

import json
from contextlib import closing

import pytest
from msgspec.structs import replace

from agentlife.sim import api
from agentlife.sim.engine.procedures.ballot_options import TAG as BALLOT
from agentlife.sim.engine.questions.types import Choose, Decide, Option
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.gateway.sizes import with_roles_by_size
from agentlife.sim.minds.llm.mind import LlmMind
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.protocol import Halted
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.settings import changed_model
from agentlife.sim.world.records import Trigger
from tests.llm.scenes import BRIEF, QUESTIONS, memories
from tests.support.hosts import cli
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer

MODEL = "ollama/tiny"


def on_ollama(size, name="tiny:latest"):
    other = {"name": "other:latest", "details": {"parameter_size": "135M"}}
    return {"/api/tags": {"models": [other, {"name": name, "details": {"parameter_size": size}}]}}


def on_llama_cpp(count):
    return {"/v1/models": {"data": [{"id": "weights.gguf", "meta": {"n_params": count}}]}}


@pytest.mark.parametrize(
    ("name", "path", "listings", "role"),
    [
        (MODEL, "", on_ollama("1.7B"), "pick"),
        (MODEL, "/v1", on_ollama("134.52M"), "pick"),
        ("ollama/Tiny:1b", "", on_ollama("1.2B", "tiny:1b"), "pick"),
        ("tiny", "/v1", on_ollama("1.7B"), "pick"),
        ("anything", "/v1", on_llama_cpp(1_711_376_384), "pick"),
        (MODEL, "", on_ollama("3.2B"), "auto"),
        ("anything", "", on_llama_cpp(8_000_000_000), "auto"),
        ("ollama/absent", "", on_ollama("1.7B"), "auto"),
        (MODEL, "", on_ollama(""), "auto"),
        (MODEL, "", {"/api/tags": b"<html>Sign in</html>"}, "auto"),
        (MODEL, "", {"/api/tags": {"models": None}}, "auto"),
        ("tiny-1b", "/v1", {}, "auto"),
    ],
)
def test_the_size_that_the_server_gives_sets_the_role(name, path, listings, role):
    with ModelServer(listings=listings) as server:
        settings = ModelSettings(name=name, api_base=server.root + path)
        assert with_roles_by_size(settings).role == role


def test_each_model_has_its_own_role_and_a_given_one_holds():
    with ModelServer(listings=on_ollama("8.2B")) as server:
        characters = {"Ada": "ollama/other", "Bo": {"name": "ollama/other", "role": "write"}}
        table = {"name": MODEL, "api_base": server.root, "characters": characters}
        settings = with_roles_by_size(ModelSettings.read(table))
    roles = [settings.endpoint("speak", name).role for name in ("Ada", "Bo", "Cy")]
    assert roles == ["pick", "write", "auto"]


def test_a_role_does_not_follow_to_another_model():
    small = ModelSettings(name=MODEL, role="pick")
    assert changed_model(small, {"name": MODEL, "depth": 2}).role == "pick"
    assert changed_model(small, {"name": "ollama/large"}).role == "auto"


def minds_in(folder):
    events = map(json.loads, cli("log", folder, "--json").stdout.splitlines())
    return {event.get("mind") for event in events}


def test_a_run_says_that_its_model_only_picks_and_keeps_that(tmp_path):
    folder = tmp_path / "run"
    with ModelServer(listings=on_ollama("1.7B")) as server:
        flags = ["--hours", "2", "--model", MODEL, "--api-base", server.root]
        result = cli("run", "house", "--run-dir", folder, *flags)
        assert f"uses picks by {MODEL}" in result.output and "--model-role write" in result.output
        server.listings = {}
        assert cli("run", folder, "--hours", "1").exit_code == 0
        assert minds_in(folder) & {"llm", "picked", "fallback"} == {"picked"}
        assert f"built-in mind with picks by {MODEL}" in cli("stats", folder).stdout
        assert f"picks by {MODEL}" in cli("runs").stdout
        chronicle = cli("export", folder).stdout
        assert "picked by a language model" in chronicle and "Retold" not in chronicle
        cli("run", folder, "--hours", "2", "--model-role", "write")
        assert "llm" in minds_in(folder)


def test_a_server_that_is_put_right_in_mid_run_is_asked_again():
    with ModelServer(status=404) as server:
        options = Options(model={"name": MODEL, "api_base": server.root})
        with open_run("studio", options) as run:
            with pytest.raises(Halted) as halt:
                run.advance(100)
            server.status, server.listings = None, on_ollama("1.7B")
            run.recover(halt.value)
            assert run.model.role == "pick"


@pytest.mark.parametrize(("script", "code"), [([], 0), (["prose"] * 2, 1)])
def test_doctor_asks_it_what_a_run_would(script, code):
    with ModelServer(listings=on_ollama("1.7B"), script=script) as server:
        result = cli("doctor", "--model", MODEL, "--api-base", server.root)
    assert result.exit_code == code and "picks among its moves" in result.stdout
    assert {tuple(call.schema["properties"]) for call in server.received} == {("choice",)}


def test_an_experiment_measures_the_model_itself_unless_it_is_told_to_pick(tmp_path):
    (tmp_path / "roles.toml").write_text(
        'world = "studio"\nhours = 3\nseeds = 2\n'
        'variants = [{ name = "writes" }, { name = "picks", model = { role = "pick" } }]'
    )
    with ModelServer(listings=on_ollama("1.7B")) as server:
        flags = ["--model", MODEL, "--api-base", server.root, "--jobs", "1", "--json"]
        result = cli("experiment", tmp_path / "roles.toml", "--out", tmp_path / "out", *flags)
    writes, picks = (each["mind"] for each in json.loads(result.stdout)["variants"])
    assert MODEL in writes and "picks" not in writes
    assert MODEL in picks and "picks" in picks


class Audit:
    """Keeps each answer beside all that the built-in mind could have given."""

    def __init__(self):
        self.answers = []

    def __call__(self, mind):
        self._mind, self.info = mind, mind.info
        return self

    def answer(self, question, memories):
        answer = self._mind.answer(question, memories)
        self.answers.append((question, answer, BuiltinMind().alternatives(question, memories)))
        return answer


def uncredited(answer):
    steps = tuple(replace(step, mind="") for step in getattr(answer, "steps", ()))
    return replace(answer, mind="", exchanges=(), weighed=(), **({"steps": steps} if steps else {}))


def test_why_credits_the_model_with_the_one_step_that_it_picked(tmp_path):
    with model_run("house", ModelServer(), tmp_path / "run", role="pick") as run:
        run.live(6)
        run.simulation.commit()
        events = run.journal.events(0, run.state.tick)
        begun = [(seq, e) for seq, e in events if e.kind == "action_started" and e.question]
    with api.load(tmp_path / "run") as world:
        picked = later = 0
        for seq, event in begun:
            reasons = world.why(seq)["reasons"]
            assert reasons["mind"] == event.mind
            if event.mind == "picked":
                (taken,) = (row["label"] for row in reasons["weighed"] if row["score"])
                picked += taken in event.text
            later += event.mind == "builtin" and bool(reasons["calls"])
    assert picked > 5 and later > 5


@pytest.mark.parametrize(("world", "hours"), [("house", 14), ("jianghu", 4)])
def test_it_changes_what_happens_and_writes_nothing(tmp_path, world, hours):
    audit = Audit()
    with model_run(world, ModelServer(), tmp_path / "run", watch=audit, role="pick") as run:
        run.live(hours)
        assert run.gateway.meter().fallbacks == 0
    swayed = set()
    for question, answer, possible in audit.answers:
        if list(map(uncredited, possible)).index(uncredited(answer)):
            swayed.add(question.kind.name)
            assert answer.mind == "picked" and answer.exchanges
    assert swayed >= {"plan", "steps", "speak"}


def test_it_picks_whether_to_heed_a_whisper(tmp_path):
    audit = Audit()
    with model_run("house", ModelServer(), tmp_path / "run", watch=audit, role="pick") as run:
        run.live(3)
        for words in ("take a nap", "go for a walk", "take the day off"):
            for name in list(run.state.agents):
                run.simulation.command(f"whisper {name} {words}")
            run.live(0.5)
    picked = [answer for _, answer, _ in audit.answers if answer.mind == "picked"]
    wishes = [answer for answer in picked if getattr(answer, "wish", None)]
    assert {answer.wish.heeded for answer in wishes} == {True, False}
    for answer in wishes:
        (taken,) = (row.label for row in answer.weighed if row.score and not row.step)
        assert taken.startswith("do as") == answer.wish.heeded


@pytest.mark.parametrize(("kind", "tags"), [(Decide, ()), (Choose, (BALLOT,))])
def test_every_way_out_of_an_incident_or_a_ballot_is_on_offer(kind, tags):
    names = ["north", "south", "east", "west", "home", "nowhere"]
    ways = [Option(n, f"go {n}", "", "study", tags=tags, appeal=9 - i) for i, n in enumerate(names)]
    question = kind("Noor?1", BRIEF, Trigger("idle", "Which way?"), tuple(ways))
    with closing(ModelServer(script=[{"choice": "go home"}]).gateway(role="pick")) as gateway:
        answer = LlmMind(gateway, BuiltinMind()).answer(question, memories())
    assert [(step.action, step.mind) for step in answer.steps] == [("home", "picked")]


def answered(server, kind):
    with closing(server.gateway(role="pick")) as gateway:
        return LlmMind(gateway, BuiltinMind()).answer(QUESTIONS[kind], memories())


def offers_for(kind):
    return [row.label for row in answered(ModelServer(), kind).weighed]


def test_a_loose_copy_of_an_offer_is_taken_for_it():
    wanted = offers_for("speak")[-1]
    answer = answered(ModelServer(script=[{"choice": f"- {wanted.rstrip('.?!')}"}]), "speak")
    assert (answer.mind, answer.words) == ("picked", wanted)


def test_words_of_its_own_are_never_spoken():
    answer = answered(ModelServer(script=[{"choice": "I sold the watch."}] * 2), "speak")
    assert (answer.mind, answer.words) == ("fallback", offers_for("speak")[0])


def test_it_answers_no_interview_and_steers_a_procedure_but_adds_no_stage():
    server = ModelServer()
    assert [answered(server, kind).mind for kind in ("interview", "direct")] == ["builtin", "llm"]
    assert "add" not in server.received[-1].schema["properties"]
