"""Everyday feelings, their causes, and everywhere that they show."""

import pytest
from msgspec.structs import replace

from agentlife.sim import api
from agentlife.sim.engine.questions.answers import Line
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.service.diff import difference_at
from agentlife.sim.world.records import Low, Step
from agentlife.tui.inspectors.compare.pages import agent_contrasts
from tests.llm.scenes import BRIEF, memories
from tests.mood.terrace import DAY, FITTINGS, TERRACE, felt, given, terrace, tied


@pytest.mark.parametrize(("language", "hungry"), [("en", "hungry"), ("zh", "饿着肚子")])
def test_hunger_is_felt_in_a_world_with_no_packs(tmp_path, language, hungry):
    play = terrace(tmp_path, scripted=True, top=f'language = "{language}"')
    play.god("set Nell food 10")
    play.run(61)
    assert felt(play)[hungry] < -15 and hungry not in felt(play, "Ravi")


def test_a_world_can_change_a_feeling_of_the_core_pack(tmp_path):
    rule = '[[rules]]\nname = "feeling the lack"\neffects = [\'feel(self, "stoical", 9, 9)\']'
    play = terrace(tmp_path, scripted=True, more=rule)
    play.god("set Nell food 10")
    play.run(61)
    assert list(felt(play)) == ["stoical"]


def test_praise_is_felt_whichever_mind_gives_it(tmp_path):
    play = terrace(tmp_path, scripted=True)
    play.tell("Ravi", Step("talk", "Nell"))
    play.lines("Ravi", Line(words="That was a fine translation.", act="praise", tone="warm"))
    play.run(20)
    assert felt(play)["was praised by Ravi"] == 10


def test_each_part_of_a_mood_leads_back_to_its_cause(tmp_path):
    file = tmp_path / "terrace.toml"
    blank = dict.fromkeys(("top", "nell", "ravi", "tam", "more"), "")
    file.write_text(TERRACE.format(fittings=FITTINGS, **blank))
    with api.load(file, run_dir=tmp_path / "run", embeddings="lexical") as world:
        world.command("remove stove-2")
        world.command("remove bed-3")
        world.step(hours=26)
        tam, lines = world.state()["agents"][2], {e["seq"]: e["text"] for e in world.events()}
        causes = {each["text"]: lines[each["cause"]] for each in tam["feelings"]}
        assert "sleeping on the sofa" in causes["slept badly without a bed"]
        assert "stove" in causes["has to do without the stove"]
        assert "bed" in causes["has to do without the bed"]
        assert tam["mood"] == sum(each["amount"] for each in tam["feelings"]) < -20
        why = world.why("Tam")
        assert why["pace"] < 90 and causes.keys() >= {each["text"] for each in why["feelings"][:3]}


def test_a_lost_stove_shows_link_by_link_in_a_comparison_and_in_statistics(tmp_path):
    kept, lost = (terrace(tmp_path / side, top='uses = ["money"]') for side in "ab")
    lost.god("remove stove-1", "set Nell money 200", "set Ravi money 200")
    for play in (kept, lost):
        play.run(DAY + 11 * 60)
        play.simulation.commit()
    nell = difference_at(kept.journal, lost.journal, None).agents[0]
    assert nell.mood[1] < nell.mood[0] - 10 and nell.pace[1] < nell.pace[0]
    assert nell.feelings["tired of makeshift meals"][1] < 0
    rows = [row.right for row in agent_contrasts(nell, lost.state.clock)]
    assert any(row.startswith("has to do without the stove -") for row in rows)
    before, after = (statistics(play.journal).agents[0] for play in (kept, lost))
    assert after.mood < before.mood and after.feelings["has to do without the stove"] < -3
    assert after.hours[-1].mood == lost.state.agents["Nell"].mood(lost.state.tick)


def test_the_built_in_mind_shows_a_low_mood_in_its_reasons_and_its_talk(tmp_path):
    play = terrace(tmp_path)
    tied(play, "Nell", "Ravi", liking=60)
    given(play, "toothache", -45)
    play.run(DAY)
    reasons = [w.reasons for event in play.find("answered", agent="Nell") for w in event.weighed]
    assert any("low spirits" in each for each in reasons)
    assert any("toothache" in said.line.words for said in play.find("said", agent="Nell"))


def test_a_model_is_told_of_a_mood_only_when_it_is_marked(tmp_path):
    play = terrace(tmp_path, scripted=True)
    given(play, "toothache", -5)
    feelings = tuple(play.state.agents["Nell"].feelings.values())

    def page(**fields):
        made = PromptSections(replace(BRIEF, feelings=feelings, **fields), memories(), 1)
        made.show_now(made.outburst(["Ravi"]))
        return made.body()

    assert "toothache" not in page(mood=-5)
    assert "low spirits, and it shows: toothache" in page(mood=-30)
    assert "quarrel with Ravi" in page(low=Low(0, "row", "Ravi"))
    assert "Tam" not in page(low=Low(0, "row", "Tam"))
