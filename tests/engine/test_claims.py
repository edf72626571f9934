"""Claims as a worldmap, the god and the rules see them."""

import json

import pytest

from agentlife.sim.engine.commands import check_command
from agentlife.sim.engine.editing.export_world import world_of
from agentlife.sim.engine.questions.answers import Insight, Reflection
from agentlife.sim.engine.questions.types import Reflect
from agentlife.sim.service.beliefs import standings
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.write.saver import save_world
from tests.support.hosts import cli
from tests.support.stage import COTTAGE, Play
from tests.support.talks import CLAIMS


@pytest.fixture
def stage(tmp_path):
    plays = []

    def start(more=""):
        plays.append(Play(tmp_path / f"run{len(plays)}", COTTAGE + CLAIMS + more))
        return plays[-1]

    yield start
    for play in plays:
        play.close()


def sides(play, claim):
    found = next(each for each in standings(play.state) if each.id == claim)
    return found.believe, found.reject


def test_the_god_convinces_dissuades_and_takes_it_back(stage):
    play = stage()
    play.god("convince bo haunted", "dissuade Ann GHOST")
    assert sides(play, "ghost") == (("Bo",), ("Ann",))
    play.god("undo", "undo")
    assert sides(play, "ghost") == (("Ann",), ())
    with pytest.raises(InputError, match='Did you mean "ghost"'):
        play.god("convince Bo gohst")


def test_learning_of_a_wrong_hurts_and_learning_better_relieves(stage):
    play = stage()
    bo, before = play.state.agents["Bo"], play.state.agents["Bo"].ties["Ann"]
    play.god("convince Bo jam")
    hurt = bo.ties["Ann"]
    assert hurt.liking < before.liking - 30 and hurt.trust < before.trust - 30
    assert bo.feelings["claim:jam"].amount < -30
    play.god("dissuade Bo jam")
    assert bo.feelings["claim:jam"].amount > 0 and bo.ties["Ann"].trust > hurt.trust


def test_erasing_the_memory_ends_the_belief(stage):
    play = stage()
    play.god('erase Ann "haunted"')
    assert sides(play, "ghost") == ((), ())


def test_rules_read_and_change_beliefs(stage):
    play = stage("""
[[rules]]
name = "panic"
when = 'believers("ghost") >= 2'
effects = ['start_rumour("Bo", "curse", "The house is cursed.")']
[[rules]]
name = "shame"
for = "character"
when = 'believes(self, "curse")'
effects = ['dissuade(self, "ghost")']
""")
    play.run(15)
    assert "curse" not in play.state.claims
    play.god("convince Bo ghost")
    assert play.state.claims["curse"].true is False
    assert sides(play, "ghost") == (("Ann",), ("Bo",))


def test_beliefs_survive_saving_and_a_reload_keeps_changed_minds(stage):
    play = stage()
    play.god("dissuade Ann ghost", "convince Bo jam")
    saved = {claim.id: claim for claim in parse_world(save_world(world_of(play.state))).claims}
    assert (saved["ghost"].true, saved["ghost"].rejected_by) == (False, ("Ann",))
    assert (saved["jam"].believed_by, saved["jam"].evidence) == (("Ann", "Bo"), ("brass key",))
    play.simulation.rebuild(parse_world(COTTAGE + CLAIMS.replace("attic", "cellar")))
    assert play.state.claims["ghost"].text == "The cellar is haunted."
    assert sides(play, "ghost") == ((), ("Ann",))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('[[claims]]\nid = "Jam"\ntext = "x"', "Two claims"),
        ('[[claims]]\nid = "x"', "`text` is missing"),
        ('[[claims]]\nid = "x"\ntext = "x"\nwrongs = ["Boo"]', 'no character called "Boo"'),
        ('[[claims]]\nid = "x"\ntext = "x"\nhurt = 101', "from 0 to 100"),
        ('[[events]]\nat = "10:00"\ndo = "convince Bo gost"', 'no claim called "gost"'),
        ("""[[rules]]\nname = "r"\nwhen = 'believers("gost")'\nsays = "x\"""", 'called "gost"'),
    ],
)
def test_a_faulty_claim_is_named(more, message):
    report = inspect_text(COTTAGE + CLAIMS + more, check_command=check_command)
    assert any(message in str(problem) for problem in report.problems)


def test_the_command_lists_truth_beside_belief(stage):
    play = stage()
    play.run(1)
    play.god("dissuade Bo ghost")
    play.simulation.commit()
    now, first = (
        json.loads(cli("beliefs", play.folder, "--json", *tick).stdout)[0]
        for tick in ((), ("--tick", "0"))
    )
    assert [now[key] for key in ("id", "true", "believe", "reject")] == [
        "ghost",
        False,
        ["Ann"],
        ["Bo"],
    ]
    assert first["reject"] == []
    assert "Bo (-100, god)" in cli("beliefs", play.folder).stdout


@pytest.mark.parametrize(("news", "kept"), [("ghost", True), ("jam", False)])
def test_a_models_reflection_is_dropped_if_a_secret_has_come_out_since(stage, news, kept):
    play = stage("[settings]\nreflection_threshold = 10\n")
    guess = Insight("Somebody took the jam.", ("Bo#1",))
    play.mind.queued["Bo", Reflect].append(Reflection(insights=(guess,), mind="llm"))
    play.god("whisper Bo think", "whisper Bo think again")
    play.run(7)
    assert ("Bo", "reflect") in {(ask.agent, ask.kind) for ask in play.state.questions.values()}
    play.god(f"convince Bo {news}")
    play.run(60)
    assert bool(play.recalls("Bo", "Somebody took")) == kept
