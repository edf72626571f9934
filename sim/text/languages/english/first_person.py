"""A description of someone, in the second or third person, as they would write it themselves."""

import re

from agentlife.sim.text.languages.english.verbs import is_verb, plain
from agentlife.sim.text.lexicon import familiar, word_class
from agentlife.sim.text.sentences import sentences

_SELF = "_SELF_"
_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|\s+|.")
_GENDERS = dict.fromkeys(("he", "him", "his", "himself"), "he")
_GENDERS |= dict.fromkeys(("she", "her", "hers", "herself"), "she")
_THEY = {"they": "we", "them": "us", "their": "our", "theirs": "ours", "themselves": "ourselves"}
_FORMS = dict.fromkeys(("his", "your", "their"), "my") | {"him": "me", "them": "me"}
_FORMS |= dict.fromkeys(("hers", "yours", "theirs"), "mine")
_FORMS |= dict.fromkeys(("himself", "herself", "yourself", "themselves"), "myself")
_AFTER_I = {"is": "am", "are": "am", "were": "was", "isn't": "am not", "aren't": "am not"}
_AFTER_I |= {"weren't": "wasn't"}
_AUXILIARIES = frozenset(
    (*_AFTER_I, "was", "wasn't", "has", "have", "hasn't", "haven't", "had", "does", "doesn't")
) | {"do", "don't", "didn't", "can't", "won't", "wouldn't", "couldn't"}
_ADVERBS = ("sometimes", "perhaps", "nowadays", "not")
_BEFORE_OBJECT = re.compile(
    r"to|for|with|at|on|of|about|from|by|like|behind|between|without|towards?|around|against|than"
)
_OBJECT = re.compile(r"an?|the|his|her|their|your|it|him|them|up|out")
_PLURAL = re.compile(r"\b(?:children|people|\w{2,}[^\Wsui]s)\b")
_YOU_TWO = re.compile(r"\b([Yy])ou(?: two\b|(?= both\b))")
_TOGETHER = re.compile(r"\b(?:together|each other|one another|both|married)\b")


def first_person(text: str, name: str, addressed: bool = True) -> str:
    """With `addressed`, "you" is `name` too. Quotations and other people's pronouns stay."""
    known = "|".join(map(re.escape, dict.fromkeys((name, familiar(name)))))
    # A name before another capital is part of something else: `Rose Cottage`, `Rose's Diner`.
    marked = re.sub(rf"\b(?:{known})\b(?!(?:['’]s)? [A-Z][a-z])", _SELF, text) if name else text
    writer = _Writer(addressed)
    return " ".join(map(writer.rewrite, sentences(marked))).replace(_SELF, name)


def confided(secret: str, name: str) -> str:
    if re.search(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b", secret):
        return secret
    if _lacks_a_subject(secret):
        secret = f"{name} {secret[0].lower()}{secret[1:]}"
    return first_person(secret, name)


def _lacks_a_subject(sentence: str) -> bool:
    """As `Sold the ring` does, and `Stolen goods are in the cellar` does not."""
    first, *rest = [w for w in sentence.lower().split() if not _is_adverb(w)] or [""]
    inflected = first in word_class("past") or (first.endswith(("s", "ed")) and is_verb(first))
    return first in _AUXILIARIES or (inflected and _AUXILIARIES.isdisjoint(rest[:3]))


def _is_adverb(word: str) -> bool:
    suffixed = word.endswith("ly") and len(word) > 5
    return suffixed or word in word_class("adverbs") or word in _ADVERBS


class _Writer:
    """Goes through a text, keeping track of whom a pronoun would mean."""

    def __init__(self, addressed: bool) -> None:
        self._addressed = addressed
        self._gender = ""
        self._topic = "self"  # the last sentence's subject: "self", "pair" or "other"
        self._plurals = False  # whether it named anything else that "they" could mean
        self._tokens: list[str] = []
        self._words: list[int] = []

    def rewrite(self, sentence: str) -> str:
        you = "|[Yy]ou" if self._addressed else ""
        if self._addressed:
            sentence = _YOU_TWO.sub(lambda hit: "We" if hit[1] == "Y" else "we", sentence)
        pair = rf"^(?:{_SELF}{you}) and ((?:[a-z]+ [a-z]+,? )?(?:[A-Z]\w+,? )*)(?<!and )(?=[a-z])"
        sentence, paired = re.subn(pair, r"\1and I ", sentence)
        self._tokens = tokens = _TOKEN.findall(sentence)
        self._words = [at for at, token in enumerate(tokens) if not token.isspace()]
        they, topic = ("pair", "pair") if paired else (self._meaning_of_they(sentence), "")
        subject, quoted, relative = "self" if paired else "", False, False
        for n, at in enumerate(self._words):
            word, _, ending = self._word(n).partition("'")
            quoted ^= word in '"“”'
            if quoted or (not word[:1].isalpha() and word != _SELF.lower()):
                continue
            if word in ("he", "she") and self._word(n - 1) in ("and", "but") and relative:
                subject = topic  # the clause that `who` opened has ended
            relative |= word in ("who", "whose")
            if they == "pair" and word in _THEY:
                new, subject = _THEY[word] + (ending and f"'{ending}"), "self"
            elif self._is_self(n, word, subject, they):
                new = self._pronoun(n, word, ending, bool(paired))
                if new.startswith("I"):
                    subject = "self"
                elif n == 0:
                    subject = "other"  # as in `my sister`
            else:
                if self._opens_other_clause(n, word):
                    subject = "other"
                topic = topic or subject
                continue
            topic = topic or ("pair" if they == "pair" and word in _THEY else subject)
            tokens[at] = new
        self._topic = topic or "other"
        result = "".join(tokens)
        self._plurals = bool(_PLURAL.search(result))
        return result[:1].upper() + result[1:] if result != sentence or paired else result

    def _word(self, n: int) -> str:
        inside = 0 <= n < len(self._words)
        return self._tokens[self._words[n]].lower().replace("’", "'") if inside else "."

    def _meaning_of_they(self, sentence: str) -> str:
        if not re.match(r"The(?:y|ir)\b", sentence) or self._topic == "other":
            return ""
        if self._topic == "pair" or _TOGETHER.search(sentence):
            return "pair"
        return "self" if not self._plurals or "also" in sentence.split()[:3] else ""

    def _is_self(self, n: int, word: str, subject: str, they: str) -> bool:
        if word == _SELF.lower():
            return self._word(n - 1) not in ("named", "called", "as", "is")
        if word in ("you", "your", "yours", "yourself"):
            return self._addressed
        if word in _THEY:
            return they == "self" and word != "them"
        if word not in _GENDERS or self._gender not in ("", _GENDERS[word]):
            return False
        if self._is_object(n, word):
            # What someone does to `him` they do to another, or it would be `himself`.
            return subject == "other" and self._topic == "self" and bool(self._gender)
        if (subject or self._topic) != "self":
            return False
        self._gender = _GENDERS[word]
        return True

    def _is_object(self, n: int, word: str) -> bool:
        after = self._word(n + 1)
        owns = after[0].isalnum() and (after == "own" or after not in word_class("stop"))
        return word == "him" or (word == "her" and not (owns or after in ("new", "only")))

    def _opens_other_clause(self, n: int, word: str) -> bool:
        named = self._tokens[self._words[n]][0].isupper() and word != "i"
        if word in ("who", "whose"):
            return not self._describes_self(n)
        return word in ("he", "she", "they") or (named and self._is_finite(self._verb_at(n + 1)))

    def _describes_self(self, n: int) -> bool:
        """As `who` does in `I am a baker who loves her town`."""
        before = [self._word(earlier) for earlier in range(n)]
        return before[:2] == ["i", "am"] and before[2] in ("a", "an", "the")

    def _pronoun(self, n: int, word: str, ending: str, paired: bool) -> str:
        if word in _FORMS:
            return "our" if paired and word == "your" else _FORMS[word]
        if word == "her":
            return "me" if self._is_object(n, word) else "my"
        if ending == "s" and word == _SELF.lower():
            return "my"
        if ending:
            perfect = ending == "s" and self._word(n + 1) in ("been", "got", "had")
            return "I've" if perfect else "I'm" if ending in ("s", "re") else f"I'{ending}"
        if word not in ("he", "she", "they") and not self._is_subject(n):
            return "me"
        self._agree(n, third=word not in ("you", "they"))
        return "I"

    def _is_subject(self, n: int) -> bool:
        before, verb = self._word(n - 1), self._verb_at(n + 1)
        if not verb[0].isalpha():
            return n == 0
        if not before[0].isalnum() or before in word_class("conjunctions") | {"as", "who", "which"}:
            return True
        if _BEFORE_OBJECT.fullmatch(before) and before not in ("like", "than"):
            return False
        if verb in _AUXILIARIES or verb in word_class("modals"):
            return True
        causes = plain(before) in ("make", "made", "let", "help", "see", "saw", "watch", "hear")
        return not causes and self._is_finite(verb)

    def _is_finite(self, word: str) -> bool:
        return word in _AUXILIARIES or word in word_class("past") or is_verb(word)

    def _verb_at(self, n: int) -> str:
        return next(w for k in range(n, n + 9) if not _is_adverb(w := self._word(k)) or k > n + 7)

    def _is_joined_verb(self, n: int, subject: int) -> bool:
        """As `naps` is in `bakes and naps at noon`, and `pans` is not in `sells pots and pans`."""
        joint, word, after = self._word(n - 1), self._word(n), self._word(n + 1)
        if word in _AUXILIARIES or joint in ("but", "then") or _OBJECT.fullmatch(after):
            return True
        if n == subject + 3 or _is_adverb(joint):
            return True
        listed = _PLURAL.fullmatch(self._word(n - 2))
        if not after[0].isalnum() or (listed and after in word_class("stop")):
            return False
        return is_verb(word) or (joint != "," and after not in ("of", "and", "or"))

    def _agree(self, subject: int, third: bool) -> None:
        """Make its verb agree with `I`, and those that a comma, `and` or `but` joins on."""
        first, expected, aside = True, True, False
        for n in range(subject + 1, min(len(self._words), subject + 80)):
            word = self._word(n)
            if first and word == ",":
                aside = not aside  # as in `Ann, 34, is`
            if aside or _is_adverb(word) or (first and word == ","):
                continue
            if word in (";", "he", "she", "they", "you", "who", "that", "which", _SELF.lower()):
                return
            if first or (expected and self._is_joined_verb(n, subject)):
                token = self._tokens[self._words[n]]
                if word in _AFTER_I or (third and token.islower() and word not in _FORMS):
                    stays = word in word_class("stop") and word not in _AUXILIARIES
                    self._tokens[self._words[n]] = _AFTER_I.get(
                        word, token if stays else plain(word)
                    )
            first, expected = False, word in ("and", "but", "or", "then", ",")
