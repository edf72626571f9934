import pytest

from agentlife.sim.text.grammar import about, definite, gerund, owned_up
from agentlife.sim.text.sentences import sentences


@pytest.mark.parametrize(
    ("phrase", "doing"),
    [
        ("sit and think", "sitting and thinking"),
        ("open the door and oil the hinge", "opening the door and oiling the hinge"),
        ("eat bread and butter", "eating bread and butter"),
        ("writes code", "writing code"),
        ("dye wool", "dyeing wool"),
        ("bring tea", "bringing tea"),
        ("focus", "focusing"),
        ("fishing", "fishing"),
        ("喝茶", "喝茶"),
    ],
)
def test_gerund(phrase, doing):
    assert gerund(phrase) == doing


def test_only_common_names_take_an_article():
    labels = ["kitchen", "TV", "Noor's room", "Rose Cottage", "behind the bar", "厨房"]
    assert list(map(definite, labels)) == ["the kitchen", "the TV", *labels[2:]]


def test_sentences_end_after_quotations_and_not_after_titles():
    parts = ["Dr. Lee paid 2.50.", "She said “Go.”", "“Why?” he asked.", "他说：“走。”", "好！"]
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize(
    ("feeling", "said"),
    [
        ("slept badly without a bed", "I slept badly without a bed"),
        ("has to do without the oven", "I have to do without the oven"),
        ("may lose her licence", "I may lose my licence"),
        ("let down by Bo", "I was let down by Bo"),
        ("scratched the van", "I scratched the van"),
        ("worried about Bo and his cough", "I feel worried about Bo and his cough"),
        ("argued with Bo", "I argued with Bo"),
        ("in debt", "I am in debt"),
        ("dreading Monday", "I am dreading Monday"),
        ("the roof is leaking", "the roof is leaking"),
        ("hours of work wasted", "hours of work wasted"),
    ],
)
def test_a_feeling_is_told_as_a_sentence(feeling, said):
    assert owned_up(feeling) == said


@pytest.mark.parametrize(
    ("words", "retold"),
    [
        ("I'd realised too late.", "Ann had realised too late."),
        ("I'd never been there.", "Ann had never been there."),
        ("I'd need a ladder.", "Ann would need a ladder."),
    ],
)
def test_a_contraction_is_retold_as_had_or_would(words, retold):
    assert about(words, "Ann", "she") == retold
