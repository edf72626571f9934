import pytest

from agentlife.sim.text.words import stem


@pytest.mark.parametrize(
    "forms", ["bake bakes baked baking", "story stories", "run running ran", "use used using"]
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


@pytest.mark.parametrize("pair", ["news new", "evening even", "care car", "plane plan"])
def test_different_words_keep_different_stems(pair):
    assert len({stem(word) for word in pair.split()}) == 2
