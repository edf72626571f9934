import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.scene import Scene
from agentlife.sim.memory.embeddings import default_model, open_embeddings
from agentlife.sim.minds.builtin.similarity import RELATED, Similarity
from agentlife.sim.world.records import Offer, ToolRequest
from tests.support.hamlet import hamlet

ANN = """
name = "Ann"
job = "baker"
hobbies = ["running"]
goals = ["Bake a prize loaf."]
memories = ["The mill on the river is closing.", "I have been running every morning."]
secrets = ["I owe the miller three hundred pounds."]
relationships.Bo = "A kind neighbour."
"""
BO = 'name = "Bo"'
HEADLINES = {
    "en": ["Council delays parking vote", "Linux kernel gets faster", "Actress in divorce scandal"],
    "zh": ["停车收费方案推迟表决", "开源数据库发布新版本", "影后离婚传闻登上热搜"],
}
TASTES = [
    ("en", "new technology", 1),
    ("en", "celebrity gossip", 2),
    ("zh", "编程", 1),
    ("zh", "明星八卦", 2),
]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who are you?", "a baker"),
        ("What is happening to the mill?", "The mill on the river is closing."),
        ("What do you think of Bo?", "A kind neighbour."),
        ("What are you planning?", "prize loaf"),
        ("What are your hobbies?", "running"),
        ("Do you owe the miller anything?", "rather not"),
    ],
)
def test_an_interview_draws_on_what_the_person_knows(live, question, expected):
    testimony = live(hamlet(ANN, BO), 0.3).ask("Ann", question)
    assert testimony.knows
    assert expected in testimony.words
    assert "three hundred" not in testimony.words


@pytest.mark.parametrize(
    "question", ["Who is running for mayor?", "Is there a party?", "谁当了镇长？"]
)
def test_someone_who_does_not_know_says_so(live, question):
    testimony = live(hamlet(ANN, BO), 3).ask("Ann", question)
    assert not testimony.knows
    assert "don't know" in testimony.words


def test_an_interview_names_its_memory_and_follows_up(live):
    life = live(hamlet(ANN, BO), 3)
    asked = "Do you know about the mill?"
    first = life.ask("Ann", asked)
    assert "mill" in life.streams.view("Ann").get(first.recalled[0].id).text
    assert "first hand" in life.ask("Ann", "Who told you?", [(asked, first.words)]).words


@pytest.mark.parametrize(("question", "knows"), [("谁劫了镖？", True), ("谁在竞选镇长？", False)])
def test_an_interview_in_chinese(live, question, knows):
    life = live(hamlet('name = "阿舟"\nmemories = ["劫镖的人是个左撇子。"]', language="zh"))
    testimony = life.ask("阿舟", question)
    assert testimony.knows == ("左撇子" in testimony.words) == knows


def consult(life, kind, purpose, **fields):
    return life.put("Ann", q.ToolPrompt, "tool", ToolRequest(kind, purpose, "", **fields)).reply


@pytest.mark.parametrize(("language", "hobby", "index"), TASTES)
def test_a_headline_is_picked_by_interest_though_it_shares_no_word(live, language, hobby, index):
    life = live(hamlet(f'name = "Ann"\nhobbies = ["{hobby}"]', language=language))
    offers = tuple(map(Offer, HEADLINES[language]))
    assert consult(life, "pick", "headline", offers=offers).index == index


@pytest.mark.real
@pytest.mark.parametrize(
    ("language", "interest", "near", "far"),
    [
        ("en", "dinosaurs", "Tyrannosaurus skeleton unearthed", "Council delays parking vote"),
        ("zh", "恐龙", "出土霸王龙化石", "停车收费方案推迟表决"),
    ],
)
def test_a_real_model_relates_what_the_thesaurus_does_not(language, interest, near, far):
    embedder = open_embeddings(default_model(language), language)
    try:
        embedder.wait()
        close, distant = Similarity(embedder).each(interest, [near, far])
    finally:
        embedder.close()
    assert close >= RELATED > distant
    assert Similarity(open_embeddings("lexical")).between(interest, near) < RELATED


def test_a_digest_keeps_the_sentence_that_matters_to_the_reader(live):
    text = "The fair opened on Monday in light rain. A rye bread from our bakers won the cup."
    kept = consult(live(hamlet(ANN, BO)), "digest", "article", title="County fair", text=text)
    assert kept.text == "A rye bread from our bakers won the cup."


def test_a_query_arises_from_a_problem_and_is_not_repeated(live):
    life = live(hamlet(ANN, BO))
    life.god("break stove")
    life.run(10)
    first = consult(life, "write", "query").text
    assert first == "how to repair stove"
    assert consult(life, "write", "query", offers=(Offer(first),)).text not in ("", first)


def test_posts_differ_and_give_no_secret_away(live):
    life, earlier = live(hamlet(ANN, BO)), ()
    while text := consult(life, "write", "post", offers=earlier).text:
        assert Offer(text) not in earlier
        assert "miller" not in text
        earlier += (Offer(text),)
    assert len(earlier) >= 2


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("You should try sourdough.", "sourdough"),
        ("Is the mill really closing?", "mill on the river is closing"),
        ("Have you been to Lisbon?", "Lisbon"),
    ],
)
def test_a_reply_answers_the_comment(live, comment, expected):
    fields = {"title": "A reader", "text": comment, "offers": (Offer("Baking again."),)}
    assert expected in consult(live(hamlet(ANN, BO)), "write", "reply", **fields).text


def test_it_writes_no_code(live):
    assert consult(live(hamlet(ANN, BO)), "write", "code", text="def solve(): ...").text == ""


@pytest.mark.parametrize(
    ("personality", "level"), [("Lazy and laid-back.", 0), ("A keen, stubborn geek.", 2)]
)
def test_puzzle_difficulty_goes_by_temperament(live, personality, level):
    life = live(hamlet(f'name = "Ann"\npersonality = "{personality}"'))
    offers = tuple(Offer("Sums", f"{name}: add up") for name in ("easy", "medium", "hard"))
    assert consult(life, "pick", "puzzle", offers=offers).index == level


@pytest.mark.parametrize(
    ("what", "effects"),
    [
        ("smash the stove", [("break_object", "stove")]),
        ("hug Bo", [("please", "Bo")]),
        ("smash the chandelier", []),
    ],
)
def test_an_attempt_touches_only_what_is_really_there(live, what, effects):
    scene = Scene("Ann", what, objects={"stove": "ok"}, present={"Bo": 0})
    resolution = live(hamlet(ANN, BO)).put("Ann", q.Resolve, what, scene)
    assert [(effect.kind, effect.subject) for effect in resolution.effects] == effects
    assert (0 < resolution.chance < 100) == bool(effects)
    assert what in resolution.success
