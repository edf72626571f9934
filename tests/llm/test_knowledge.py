"""Properties of whole runs: every belief has a source, and no prompt holds an unlearned truth."""

import re
from itertools import product

import msgspec
import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.world.rng import generator
from agentlife.worldmaps.loader import parse_world
from tests.support.hamlet import hamlet
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer
from tests.support.stage import Play

NAMES = ("Ann", "Bo", "Cy", "Di")
THINGS = ("zeppelin", "quince", "ocarina", "marzipan", "theodolite", "samovar")
TEMPERS = ("A talkative gossip.", "Sly and discreet.", "Honest and warm.", "Sceptical.")


def random_world(seed):
    """Each claim has a word of its own, by which it is known wherever it turns up."""
    dice = generator(seed, "world")
    people = [
        f'name = "{name}"\npersonality = "{dice.choice(TEMPERS)}"\n'
        f'relationships.{NAMES[n - 1]} = "My dearest friend."'
        for n, name in enumerate(NAMES)
    ]
    people[0] += f'\nsecrets = ["I stole the {THINGS[0]}."]'
    claims = f'[[claims]]\nid = "c1"\ntext = "The {THINGS[1]} is lost."\nbelieved_by = "Bo"\n'
    for thing in THINGS[2:]:
        culprit, victim, holder = dice.sample(NAMES, 3)
        claims += (
            f'[[claims]]\nid = "c{THINGS.index(thing)}"\ntext = "{culprit} broke the {thing}."\n'
            f"true = {dice.choice(['true', 'false'])}\nsecret = {dice.choice(['true', 'false'])}\n"
            f"believed_by = {dice.choice([[], [holder], [culprit]])}\n"
            f'blames = "{culprit}"\nwrongs = ["{victim}"]\nhurt = {dice.randrange(80)}\n'
        )
    return hamlet(*people, rest=claims + "[settings]\ntalk_frequency = 3\n", start="09:00")


class Watched(BuiltinMind):
    def __init__(self):
        super().__init__()
        self.shown = []

    def answer(self, question, memories):
        if isinstance(question, q.Question):
            seen = msgspec.json.encode([question, memories.recent(len(memories))]).decode()
            self.shown.append((question.brief.name, question.brief.tick, seen))
        return super().answer(question, memories)


def first_learned(events):
    """When each person first had each word: from the worldmap, or from a line in their hearing."""
    first = {}
    for event in events:
        if event.kind == "remembered" and "worldmap" in event.memory.sources:
            names, words = [event.agent], event.memory.text
        elif event.kind == "said":
            names, words = (*event.to, *event.overheard), event.line.words
        else:
            continue
        for name, thing in product(names, (t for t in THINGS if t in words)):
            first.setdefault((name, thing), event.tick)
    assert len(first) < len(NAMES) * len(THINGS)
    return first


@pytest.mark.parametrize("seed", range(3))
def test_every_belief_has_a_source_and_no_question_holds_what_was_not_learned(tmp_path, seed):
    play = Play(tmp_path / "run", random_world(seed), Watched(), seed)
    play.run(12 * 60)
    play.close()
    lines = {f"said:{said.id}": said for said in play.find("said")}
    memories = {event.memory.id: event.agent for event in play.find("remembered")}
    heard = 0
    for change in (each for each in play.find("belief_changed") if each.belief):
        belief, said = change.belief, lines.get(change.belief.source)
        assert memories[belief.memory] == change.agent
        if said:
            heard += 1
            assert change.agent in (said.agent, *said.to, *said.overheard)
        else:
            own = memories.get(belief.source) == change.agent
            assert own or belief.source in ("worldmap", "seen", "did", "thought")
    assert heard
    first = first_learned(play.events)
    for name, tick, seen in play.mind.shown:
        assert '"true"' not in seen
        for thing in (t for t in THINGS if t in seen):
            assert first.get((name, thing), tick + 1) <= tick, (name, thing)


def test_no_prompt_holds_what_was_not_learned_and_prompts_show_beliefs(tmp_path):
    server, sent = ModelServer(), []
    with model_run(parse_world(random_world(1)), server, tmp_path / "run", seed=1) as run:
        for _ in range(24):
            run.live(1 / 6)
            sent += [(run.state.tick, each) for each in list(server.received)[len(sent) :]]
        run.simulation.commit()
        first = first_learned(event for _, event in run.journal.events())
    assert any("(you believe this" in each.user for _, each in sent)
    for tick, each in sent:
        if "referee an attempt" in each.user.partition("\n")[0]:
            continue  # The referee is no character, and judges by the truth.
        name = re.search(r"(?:You are |# Character\n)(Ann|Bo|Cy|Di)", each.system + each.user)[1]
        for thing in (t for t in THINGS if t in each.user + each.system):
            assert first.get((name, thing), tick + 1) <= tick, (name, thing)


def test_a_model_reads_a_secret_and_its_acts_become_state_that_later_prompts_show(tmp_path):
    ann = 'name = "Ann"\nsecrets = ["The boat is no more. It cost 40."]\nrelationships.Bo = "Pal."'
    server = ModelServer()
    usual, confessed = server.serve, []

    def serve(received):
        if "# Secrets" in received.user:
            misdeeds = [{"secret": 1, "wrongs": ["bo"], "hurt": 50}]
            server.script.append({"species": "human", "misdeeds": misdeeds})
        elif "You are Ann," in received.system and '"say"' in received.user and not confessed:
            line = {"say": "I sank the boat.", "act": "confess", "promises": ["buy you a new boat"]}
            confessed.append(server.script.append(line))
        return usual(received)

    server.serve = serve
    world = parse_world(hamlet(ann, 'name = "Bo"', rest="[settings]\ntalk_frequency = 5\n"))
    with model_run(world, server, tmp_path / "run", concurrency=1) as run:
        run.live(5)
        assert run.state.claims["ann-secret"].wrongs == ("Bo",)
        assert run.state.agents["Bo"].ties["Ann"].trust < 0
    own = [r for r in server.received if "as an onlooker sees it" not in r.user]
    own = [r for r in own if "# Now" in r.user]
    last = {n: [r.user for r in own if f"You are {n}," in r.system][-3:] for n in NAMES}
    assert all("You promised Bo: buy you a new boat" in prompt for prompt in last["Ann"])
    assert all("Ann promised you: buy you a new boat" in prompt for prompt in last["Bo"])
    shown = "".join(r.user for r in own if "You are Bo," in r.system)
    belief = re.search(r"you have had it out with Ann\) (.*)", shown)[1]
    assert belief == "Ann said: “I sank the boat.”"
    assert any("known at least in part to Bo" in r.user for r in own if "You are Ann," in r.system)


@pytest.mark.parametrize("seed", range(2))
def test_no_prompt_tells_how_a_promise_ended_before_its_hearer_could_know(tmp_path, seed):
    server, sent = ModelServer(), []
    usual = server.serve

    def serve(received):
        if '"say"' in received.user and "You promised" not in received.user:
            deed = f"polish the {THINGS[len(sent) % len(THINGS)]} within 20 minutes"
            server.script.append({"say": f"I will {deed}.", "act": "promise", "deed": deed})
        return usual(received)

    server.serve = serve
    world = parse_world(random_world(seed))
    with model_run(world, server, tmp_path / "run", seed=seed, concurrency=1) as run:
        for _ in range(18):
            run.live(1 / 6)
            sent += [(run.state.tick, each) for each in list(server.received)[len(sent) :]]
        run.simulation.commit()
        events = [event for _, event in run.journal.events()]
    ends = [e for e in events if e.kind == "promise_changed" and e.promise]
    ends = [e for e in ends if e.promise.status in ("kept", "broken") and e.promise.kind == "word"]
    assert ends
    lines = [e for e in events if e.kind == "said"]
    for tick, each in sent:
        for by, what in re.findall(
            r"(\w+) broke a promise to (?:you|me): (?:to )?(p.*?)\.", each.user
        ):
            to = re.search(r"You are (\w+)", each.system)[1]
            end = next(e for e in ends if (e.promise.by, e.promise.text) == (by, what))
            since = [s for s in lines if end.tick <= s.tick <= tick]
            met = any({by, to} <= {s.agent, *s.to} for s in since)
            assert met or any(what in s.line.words and to in (*s.to, *s.overheard) for s in since)


def test_evidence_shows_only_the_part_of_a_claim_that_it_bears_on(tmp_path):
    rest = """[[claims]]
    id = "watch"
    text = "Ann owes 30,000. Ann pawned the watch."
    true = true
    blames = "Ann"
    wrongs = ["Bo"]
    evidence = ["ticket"]
    [[items]]
    name = "ticket"
    description = "One watch, pawned."
    holder = "Ann"
    [[rules]]
    for = "character"
    daily = "07:20"
    effects = ['hand_to(self, "ticket")']
    """
    server = ModelServer()
    world = parse_world(hamlet('name = "Ann"', 'name = "Bo"', rest=rest))
    with model_run(world, server, tmp_path / "run") as run:
        run.live(4)
    shown = "".join(r.user for r in server.received if "You are Bo," in r.system)
    assert re.search(r"\(you know this.*?\) (.*)", shown)[1] == "Ann pawned the watch."


@pytest.mark.parametrize(
    ("language", "given"),
    [("en", "I promised the vicar a poem."), ("zh", "我答应过村长写一首诗。")],
)
def test_a_word_that_was_given_in_the_persona_is_in_every_prompt(tmp_path, language, given):
    ann = f'name = "Ann"\nmemories = ["{given} 1", "{given} 2", "{given} 3"]'
    server = ModelServer()
    with model_run(parse_world(hamlet(ann, language=language)), server, tmp_path / "run") as run:
        run.live(8)
    own = [each.user for each in server.received if '"steps"' in each.user]
    assert len(own) > 2 and all(prompt.count(given) >= 3 for prompt in own)
