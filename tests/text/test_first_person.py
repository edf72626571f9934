import pytest

from agentlife.sim.text.grammar import confided, first_person, spoken_by

CASES = [
    (
        "Tam Orr is saving for a boat and has a plan he hasn't told his aunt about.",
        "I am saving for a boat and have a plan I haven't told my aunt about.",
    ),
    (
        "Tam is writing about sailors. They are also learning to dive. You don't trust Ivy.",
        "I am writing about sailors. I am also learning to dive. I don't trust Ivy.",
    ),
    ("Tam mends nets the way she always does.", "I mend nets the way I always do."),
    ("Tam keeps bees. They sting.", "I keep bees. They sting."),
    ("Tam visits Ivy and helps her.", "I visit Ivy and help her."),
    ("Tam has a sister who loves her job.", "I have a sister who loves her job."),
    ("Tam is a cook who loves her job.", "I am a cook who loves my job."),
    ("Tam lives with his wife. She is a judge.", "I live with my wife. She is a judge."),
    ("Tam's sister is ill. She hates her bed.", "My sister is ill. She hates her bed."),
    ("Tam likes music and films.", "I like music and films."),
    (
        "Tam opens at six, bakes the bread and naps at noon.",
        "I open at six, bake the bread and nap at noon.",
    ),
    ("Tam sells pots and pans at the fair.", "I sell pots and pans at the fair."),
    ("Tam grumbles but offers tea and brews beer.", "I grumble but offer tea and brew beer."),
    ("Tam sings and dances.", "I sing and dance."),
    ("Tam wonders who won and he asks around.", "I wonder who won and I ask around."),
    ("You like Bo, and you two often fish.", "I like Bo, and we often fish."),
    ("Tam and Bo are friends, and they fish.", "Bo and I are friends, and we fish."),
    ("Tam runs Tam's Diner.", "I run Tam's Diner."),
    ("Tam, 34, is tired. He's been ill.", "I, 34, am tired. I've been ill."),
    ("Ivy is your cousin", "Ivy is my cousin"),
    (
        "You and Ivy Lee have known each other for years",
        "Ivy Lee and I have known each other for years",
    ),
    ("Tam and his wife run a farm. They are happy.", "My wife and I run a farm. We are happy."),
    (
        "You think Ivy likes you, and it makes you feel shy.",
        "I think Ivy likes me, and it makes me feel shy.",
    ),
    (
        "This matters -- you are in debt and were afraid.",
        "This matters -- I am in debt and was afraid.",
    ),
    ("You're kind to those you love.", "I'm kind to those I love."),
    ('Tam often says "you never know".', 'I often say "you never know".'),
]


@pytest.mark.parametrize(("text", "own"), CASES)
def test_english(text, own):
    assert first_person(text, "Tam Orr") == own


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (
            "林夏和她的丈夫住在一起，她很忙。她在学吉他。",
            "我和我的丈夫住在一起，我很忙。我在学吉他。",
        ),
        ("阿青是你的表妹，你欠她十块钱。", "阿青是我的表妹，我欠她十块钱。"),
        ("林夏的哥哥是医生。他很忙。", "我的哥哥是医生。他很忙。"),
    ],
)
def test_chinese(text, own):
    assert first_person(text, "林夏") == own


def test_you_can_be_someone_else():
    assert first_person("Tam greets you.", "Tam", False) == "I greet you."


@pytest.mark.parametrize(
    ("secret", "own"),
    [
        ("He sold Ivy's ring to pay for his boat.", "I sold Ivy's ring to pay for my boat."),
        ("Sold the ring.", "I sold the ring."),
        ("secretly loves Ivy", "I secretly love Ivy"),
        ("Has a debt.", "I have a debt."),
        ("Ivy owes Tam money.", "Ivy owes me money."),
        ("他偷了队里的钱。", "我偷了队里的钱。"),
        ("She doesn't know that I sold it.", None),
        ("Ivy is adopted, and she does not know it.", None),
        ("Stolen goods are in the cellar.", None),
    ],
)
def test_a_secret_is_its_owners_in_whichever_person_it_is_written(secret, own):
    assert confided(secret, "Tam") == (own or secret)


def test_whoever_was_seen_doing_a_thing_owns_the_pronouns_after_it():
    seen = "Ivy saw Tam leave his shed with her spade."
    assert spoken_by(seen, "Tam", "", "he") == "Ivy saw me leave my shed with her spade."
    assert spoken_by("Bo gave Tam his spade.", "Tam", "", "he") == "Bo gave me his spade."


@pytest.mark.parametrize(
    ("told", "said"),
    [
        ("I broke Bo's vase and let her blame Cy.", "I broke your vase and let you blame Cy."),
        ("I took Bo's key and never told him.", "I took your key and never told you."),
        ("I met Bo's mother and told her.", "I met your mother and told her."),
        ("I sold Bo's van to Cy and told him.", "I sold your van to Cy and told him."),
        ("I took Bo's goat and sold him.", "I took your goat and sold him."),
    ],
)
def test_a_pronoun_that_can_only_mean_the_listener_becomes_you(told, said):
    assert spoken_by(told, "Ann", "Bo") == said
