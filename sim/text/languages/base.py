"""What a language provides. The defaults suit one with spaces and no inflection."""

import re
from collections.abc import Callable, Iterable

WordTest = Callable[[str], object]


class Language:
    code: str
    names: tuple[str, ...]  # what a worldmap may call it
    script: re.Pattern[str]  # finds the letters that mark a text as being in it
    negation: re.Pattern[str]  # matches the end of a text that negates the next word
    word_gap = " "
    full_stop = "."
    possessive = ""  # what must follow an owner's name
    inflects = False
    fronts_question_words = False
    letter_weight = 1  # how many Latin letters one of its own counts for
    longest_phrase = 70
    stray_terms = 0  # how many terms two texts may share by accident
    token_cost = 1.0  # a model's tokens for a simulated day, relative to English
    embedding_model = "paraphrase-multilingual-MiniLM-L12-v2"

    def stem(self, word: str) -> str:
        """What a word shares with its inflections: bake, bakes, baked and baking."""
        return word

    def segment(self, token: str) -> Iterable[str]:
        """The words in a run of letters."""
        return (token,)

    def cue_pattern(self, words: Iterable[str]) -> str:
        """A regular expression that finds any of the words, with their plain endings."""
        return "|".join(map(re.escape, words))

    def noun_phrases(self, text: str, vague: WordTest, topical: WordTest) -> list[str]:
        """The runs of words, near its start, that might say what a text is about."""
        return []

    def head_word(self, name: str) -> str:
        """The part of a name that says what kind of thing it is."""
        return name.split()[-1]

    def located(self, sentence: str, place: str) -> str:
        """The sentence with the preposition that this place takes, where it has the usual one."""
        return sentence

    def about(self, text: str, name: str, pronouns: str = "they") -> str:
        """What `name` says of themselves, as anyone could repeat it."""
        return text

    def spoken_by(self, text: str, speaker: str, listener: str = "", pronouns: str = "they") -> str:
        """A third-person sentence as `speaker` would say it to `listener`."""
        return text

    def first_person(self, text: str, name: str, addressed: bool = True) -> str:
        """A description of `name` as they would write it. With `addressed`, "you" is them too."""
        return text

    def confided(self, secret: str, name: str) -> str:
        """A secret of `name`'s in the first person, in whichever person it was written."""
        return secret

    def observed(self, phrase: str, pronouns: str = "they") -> str:
        """A phrase of one's own, as an onlooker would put it."""
        return phrase

    def own(self, phrase: str) -> str:
        """An onlooker's phrase, as its subject would put it."""
        return phrase

    def owned_up(self, feeling: str) -> str:
        """The name of a feeling, such as `misses Ines`, as whoever has it would say it."""
        return self.own(feeling)

    def shared(self, sentence: str) -> str:
        """What is said of a partner, with what the two have in common as `ours`."""
        return sentence

    def predicate(self, phrase: str, name: str) -> str:
        """A clause without its subject `name`, and without any `wants to`."""
        return phrase

    def gerund(self, phrase: str) -> str:
        """`finish a column` becomes `finishing a column`."""
        return phrase

    def narrates(self, line: str, name: str) -> bool:
        """Whether a line that `name` was to say tells of them from outside instead."""
        return False

    def is_verb(self, word: str) -> bool:
        return False

    def is_verb_phrase(self, phrase: str) -> bool:
        """False only where the words show that it is not one."""
        return True

    def is_activity(self, phrase: str) -> bool:
        """Whether it can follow `is`, as `fishing` can and `chess` cannot."""
        return True

    def as_event(self, name: str) -> str:
        """A name for a meeting that can follow `the`, as `Search the shed` cannot."""
        return name

    def as_activity(self, phrase: str, name: str, pronouns: str = "they") -> str:
        """Free words made fit to follow `NAME is`, or nothing where they cannot be."""
        return self.observed(phrase.removeprefix(name).strip(), pronouns)

    def definite(self, label: str) -> str:
        """`kitchen` becomes `the kitchen`; proper names and `Ann's room` stay as they are."""
        return label

    def after_one(self, text: str) -> str:
        """What follows a number that has turned out to be 1: ` tons` becomes ` ton`."""
        return text

    def indefinite(self, noun: str) -> str:
        return noun
