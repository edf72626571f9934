import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions import types as q
from agentlife.sim.world.records import Tie, Trigger
from agentlife.worldmaps.loader import load_world
from tests.support.hamlet import hamlet

SECRET = "I took the silver cup from the church."
PRYING = "Who took the silver cup?"
BO = 'name = "Bo"'
PARTY = """
[[occasions]]
name = "cider night"
host = "Ann"
place = "orchard"
start = "2026-03-03 19:00"
end = "2026-03-03 21:00"
"""


def keeper(view, personality="", sought=True):
    return hamlet(
        f'name = "Ann"\npersonality = "{personality}"\nsecrets = ["{SECRET}"]\n'
        f'relationships.Bo = "{view}"',
        BO + '\ngoals = ["Find out who took the silver cup."]' * sought,
    )


def test_first_likings_are_judged_from_free_text(live):
    views = {
        "Bo": "My dearest friend.",
        "Cy": "A colleague.",
        "Di": "I do not trust her.",
        "Ed": "Once my best friend. I am still angry with him.",
    }
    ties = "".join(f'relationships.{name} = "{view}"\n' for name, view in views.items())
    life = live(hamlet(f'name = "Ann"\n{ties}', *(f'name = "{name}"' for name in views)))
    liking = {name: tie.liking for name, tie in life.state.agents["Ann"].ties.items()}
    assert liking["Bo"] > 40 > liking["Cy"] > 0 > liking["Di"] > liking["Ed"]


def test_a_secret_is_kept_from_someone_who_is_not_trusted(live):
    life = live(keeper("I distrust him."), 3 * 24)
    assert any(said.line.candour in ("withhold", "lie") for said in life.find("said", agent="Ann"))
    assert not [memory for memory in life.memories("Bo") if "church" in memory.text]
    assert not life.ask("Bo", "What happened at the church?").knows


def test_a_secret_is_confided_to_a_close_friend_and_goes_no_further(live):
    ann = (
        f'name = "Ann"\nsecrets = ["{SECRET}"]\nrelationships.Bo = "My dearest friend. I love him."'
    )
    bo = BO + '\npersonality = "Discreet."\nrelationships.Cy = "My dearest friend. I love her."'
    life = live(
        hamlet(
            ann,
            bo + '\nworks_at = "orchard"',
            'name = "Cy"\njob = "trader"\nworks_at = "market square"',
        )
    )
    while not (heard := [m for m in life.memories("Bo") if m.secret and m.fact]):
        life.run(6 * 60)
        assert life.state.clock.minutes(life.state.tick) < 14 * 24 * 60
    assert heard[0].fact == "Ann took the silver cup from the church."
    assert not any("church" in line.words for line in life.replies("Bo", "Cy", PRYING))


@pytest.mark.parametrize(
    ("view", "personality", "bystanders", "candour"),
    [
        ("My dearest friend. I love him.", "Honest.", (), "confess"),
        ("My dearest friend. I love him.", "Honest.", ("Cy",), "withhold"),
        ("A neighbour.", "Honest.", (), "withhold"),
        ("I distrust him.", "Sly.", (), "lie"),
    ],
)
def test_pressed_on_a_secret_one_confesses_withholds_or_lies(
    live, view, personality, bystanders, candour
):
    life = live(keeper(view, personality, sought=False))
    for line in life.replies("Ann", "Bo", PRYING, bystanders=bystanders, tries=3):
        assert line.candour == candour
        assert ("church" in line.words) == bool(line.tells) == (candour == "confess")


def willingness(life, person, other):
    return sum(
        bool(line.words) and line.tone != "angry" for line in life.replies(person, other, tries=60)
    )


def visit_score(life, person, other):
    visit = q.Option("talk", f"talk to {other}", "talking", "", other, other, tags=("social",))
    rest = q.Option("rest", "rest", "resting", "house", elastic=True)
    brief = life.brief(person, blocks=(), action="", habits={})
    brief = replace(brief, tick=brief.tick + 3000, needs=dict.fromkeys(brief.needs, 80))
    weighed = life.put(person, q.Choose, Trigger("idle"), (visit, rest), brief=brief).weighed
    return next((row.score for row in weighed if row.label == visit.does), None)


def test_a_quarrel_makes_people_avoid_each_other(live):
    temper = 'personality = "Fiery, rude and proud."'
    life = live(
        hamlet(
            f'name = "Ann"\n{temper}\nrelationships.Bo = "I hate him."',
            f'{BO}\n{temper}\nrelationships.Ann = "We met once."',
        )
    )
    before = willingness(life, "Bo", "Ann")
    assert visit_score(life, "Bo", "Ann") is not None
    while not life.recalls("Bo", "I quarrelled with Ann"):
        life.run(3 * 60)
        assert life.state.clock.minutes(life.state.tick) < 14 * 24 * 60
    assert willingness(life, "Bo", "Ann") < before / 2
    assert visit_score(life, "Bo", "Ann") is None


def test_a_friendship_grows_from_talk_and_draws_people_together(live):
    kind = 'personality = "Warm and talkative."\nhobbies = ["chess"]'
    life = live(hamlet(f'name = "Ann"\n{kind}', f"{BO}\n{kind}"))
    before = visit_score(life, "Ann", "Bo")
    life.run(4 * 24 * 60)
    tie = life.state.agents["Ann"].ties["Bo"]
    assert tie.liking >= 40
    assert "friend" in tie.view
    assert visit_score(life, "Ann", "Bo") > before + 20


def test_news_is_retold_in_the_right_person_and_once_to_each_listener(live):
    ann = 'name = "Ann"\nmemories = [{ text = "I am selling my boat.", importance = 8 }]'
    life = live(hamlet(ann, BO, 'name = "Cy"'), 2 * 24)
    tellings = [said for said in life.find("said") if "boat" in said.line.words and said.about]
    assert "I am selling my boat" in tellings[0].line.words
    pairs = [(said.agent, said.to) for said in tellings]
    assert len(pairs) == len(set(pairs))
    retellings = life.replies("Bo", "Di", "Hello.")
    assert any("Ann is selling their boat" in line.words for line in retellings)


def test_a_conversation_opens_with_a_greeting_ends_and_does_not_repeat_itself(live):
    life = live(load_world("house"), 2 * 24)
    talks = {}
    for said in life.find("said"):
        talks.setdefault(said.conversation, []).append(said)
    assert len(talks) >= 6
    for lines in talks.values():
        assert len({said.line.words for said in lines}) == len(lines)
    words = [said.line.words for said in life.find("said")]
    assert len(set(words)) > 0.85 * len(words)
    assert sum(lines[-1].line.intent == "farewell" for lines in talks.values()) > len(talks) / 2


def test_words_from_another_mind_are_answered_to_their_content(live):
    life = live(hamlet('name = "Ann"\nmemories = ["The mill on the river is closing."]', BO))
    assert (
        "mill on the river is closing" in life.replies("Ann", "Bo", "Is the mill closing?")[0].words
    )
    assert life.replies("Ann", "Bo", "Any news of the mill?")[0].intent == "clue"
    assert life.replies("Ann", "Bo", "Where is the dragon?")[0].intent != "clue"
    assert {line.intent for line in life.replies("Ann", "Bo", "You useless idiot.")} == {
        "accuse",
        "apology",
    }


def test_invitations_are_weighed_and_some_who_accept_stay_at_home(live):
    life = live(hamlet('name = "Ann"', BO, rest=PARTY))
    (party,) = life.brief("Ann").occasions
    tomorrow = party.start - life.state.clock.ticks(12 * 60)

    def answer(liking, seed):
        ties = {"Ann": Tie(40, liking)}
        brief = life.brief(
            "Bo", seed=seed, tick=tomorrow, ties=ties, occasions=(replace(party, stance="heard"),)
        )
        plan = life.put("Bo", q.PlanDay, tomorrow, party.end + 720, (), brief=brief)
        return plan.rsvps[party.name], any(block.action == "attend" for block in plan.blocks)

    friends, neighbours, foes = ([answer(n, seed) for seed in range(40)] for n in (70, 15, -50))
    assert all(accepted for accepted, _ in friends)
    assert not any(accepted or came for accepted, came in foes)
    assert set(neighbours) == {(True, True), (True, False), (False, False)}


def test_a_host_invites_and_a_friend_comes(live):
    life = live(
        hamlet('name = "Ann"', BO + '\nrelationships.Ann = "My dearest friend."', rest=PARTY), 39
    )
    assert set(life.state.occasions["cider night"].attended) == {"Ann", "Bo"}


def test_what_would_give_a_secret_away_is_hidden(live):
    cup = '[[items]]\nname = "silver cup"\nholder = "Ann"\n'
    life = live(hamlet(f'name = "Ann"\nsecrets = ["{SECRET}"]', rest=cup), 24)
    assert life.state.items["silver cup"].hidden
    assert len(life.started("Ann", "hide")) == 1


def test_a_goal_leads_to_a_search_a_gift_and_a_pursuit(live):
    items = '[[items]]\nname = "brass key"\nplace = "orchard"\nhidden = true\n'
    items += '[[items]]\nname = "blue scarf"\nholder = "Bo"\n'
    ann = 'name = "Ann"\ngoals = ["Find the brass key lost in the orchard."]'
    bo = BO + '\ngoals = ["Give the blue scarf to Ann.", "Find out what Cy is hiding."]'
    life = live(hamlet(ann, bo, 'name = "Cy"', rest=items), 4 * 24)
    assert life.recalls("Ann", "and found the brass key")
    assert life.recalls("Ann", "Bo gave me the blue scarf")
    assert {step.target for step in life.started("Bo", "follow")} == {"Cy"}


def test_debaters_argue_from_their_own_memories_and_the_judge_cites_one(live):
    world = load_world("debate")
    life = live(world, 1.5)
    lines = [said for said in life.find("said") if said.conversation.startswith("debate")]
    own = {person.name: [past.text for past in person.memories] for person in world.characters}
    points = [said for said in lines if said.line.intent == "point"]
    assert len(points) >= 8
    assert all(any(text in said.line.words for text in own[said.agent]) for said in points)
    assert lines[-1].agent == "Josiah"
    cited = lines[-1].line.words.partition("‘")[2].rstrip(".’")[1:]  # a point, or its main clause
    assert len(cited) > 20 and any(cited in said.line.words for said in lines[:-1])
    assert "judge's question" not in [moved.state for moved in life.find("procedure_moved")]
    assert not any("drove here" in said.line.words for said in lines)
