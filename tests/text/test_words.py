import pytest

from agentlife.sim.text.words import content_words, stem, terms


@pytest.mark.parametrize(
    "forms", ["bake bakes baked baking", "story stories", "run running ran", "use used using"]
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


@pytest.mark.parametrize("pair", ["news new", "evening even", "care car", "plane plan"])
def test_different_words_keep_different_stems(pair):
    assert len({stem(word) for word in pair.split()}) == 2


def test_terms_and_counted_words_leave_out_the_same_words():
    text = "O’Brien won't say that she's won Ann's prize"
    assert content_words(text) == ["brien", "say", "won", "ann", "prize"]
    assert terms(text) == {"brien", "say", "won", "ann", "prize"}
    assert terms("我们在茶楼喝茶") == {"茶楼", "楼喝", "喝茶"}
