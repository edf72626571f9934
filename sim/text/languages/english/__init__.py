"""English: articles and verb phrases."""

import re
from collections.abc import Iterable

from agentlife.sim.text.languages.base import Language, WordTest
from agentlife.sim.text.languages.english import feelings, first_person, persons, stemmer, verbs
from agentlife.sim.text.languages.english.verbs import from_gerund, is_verb, plain
from agentlife.sim.text.lexicon import familiar, word_class

_DETERMINED = re.compile(r"(?i:the|an?|my|your|his|her|our|their|behind) |[A-Z][\w ]*['’]s? [a-z]")
_TAKES_AN_OBJECT = re.compile(
    r"(\w+) (?:(?:through|over|out|up|off) )?(?:the|an?|my|your|his|her|our|their|\w+['’]s) "
)
_SPEAKER_OR_HEARER = re.compile(r"\b(?:i|me|my|we|us|our|your?)\b|\?", re.IGNORECASE)
# Not `loaves`, `cookies` or `buses`, whose singulars the spelling does not give.
_SURE_PLURAL = re.compile(r" ([a-z]{2,}s)\b(?<![siu]s)(?<![iovs]es)")
_WISH = re.compile(
    r"^(?:I (?:want|hope|need|mean|plan|would like) to|(?:wants|hopes|needs|plans|trying) to|to) ",
    re.IGNORECASE,
)


class English(Language):
    code = "en"
    names = ("english",)
    script = re.compile("[A-Za-z]")
    negation = re.compile(
        r"(?:(?:\b(?:not|never|no|hardly|rarely|without)|n't)(?: \w+){0,2}|\bslow to) $"
    )
    possessive = "'s "
    inflects = fronts_question_words = True
    embedding_model = "all-MiniLM-L6-v2"

    about = staticmethod(persons.about)
    spoken_by = staticmethod(persons.spoken_by)
    confided = staticmethod(first_person.confided)
    first_person = staticmethod(first_person.first_person)
    observed = staticmethod(persons.observed)
    is_verb = staticmethod(verbs.is_verb)
    gerund = staticmethod(verbs.gerund)
    stem = staticmethod(stemmer.stem)

    def cue_pattern(self, words: Iterable[str]) -> str:
        return rf"\b(?:{super().cue_pattern(words)})(?:s|es|d|ed|ing|ly)?\b"

    def noun_phrases(self, text: str, vague: WordTest, topical: WordTest) -> list[str]:
        """Runs of words with no verb in sight. Names stay whole; other runs are cut to two."""
        runs: list[list[str]] = [[]]
        opens = True
        for token in re.findall(r"[\w'’+#-]+|[^\w\s]", text[:300]):
            word = token.lower()
            verb = word in word_class("past") or word.endswith(
                ("ed", "ly", "n't", "'ll", "'d", "'m", "'ve")
            )
            verb |= bool({word, word.removesuffix("s")} & word_class("verbs")) and not topical(word)
            if token[0].isalpha() and not verb and not vague(word.removesuffix("'s")):
                runs[-1].append(word if opens and token.istitle() else token)
            else:
                runs.append([])
            opens = token in '.!?:“"'
        phrases = []
        for run in filter(None, runs):
            head = next((n for n, word in enumerate(run) if topical(word)), len(run) - 1)
            names = [word for word in run if word[0].isupper()]
            whole = len(run) <= 2
            phrases.append(
                " ".join(run if whole else names[:3] or run[max(0, head - 1) : head + 1])
            )
        return phrases

    def located(self, sentence: str, place: str) -> str:
        is_surface = place.rpartition(" ")[2].lower() in word_class("surfaces")
        return sentence.replace(f" in {place}", f" on {place}") if is_surface else sentence

    def shared(self, sentence: str) -> str:
        return persons.shared(sentence)

    def own(self, phrase: str) -> str:
        phrase = re.sub(r"\b(?:themselves|(?:him|her|it)self)\b", "myself", phrase)
        return re.sub(r" (?:their|(?:his|her|its)(?= own)) ", " my ", phrase)

    def owned_up(self, feeling: str) -> str:
        # With nobody else named before it, `her` can only be whoever has the feeling.
        mine = r"^(I [^A-Z]*?)\b(?:his|her)(?= (?!to |the |a |for |about )\w)"
        return re.sub(mine, r"\1my", self.own(feelings.with_subject(feeling)))

    def predicate(self, phrase: str, name: str) -> str:
        subject = (
            rf"^(?:{re.escape(name)}|{re.escape(familiar(name))}|[Ss]he|[Hh]e|[Tt]hey|I(?= am))"
        )
        rest, named = re.subn(rf"{subject} (?:(?:is|am|are) )?(?:also |currently )?", "", phrase)
        first, space, rest = _WISH.sub("", rest).removeprefix("I ").partition(" ")
        if not self.is_verb_phrase(first):
            return (
                first + space + rest
                if rest.partition(" ")[0].endswith("ing")
                else first.lower() + space + rest
            )
        first = first.lower()
        if first in ("plan", "planning") and (hit := re.match(r"on (\w+ing) (.+)", rest)):
            first, rest = hit[1], hit[2]
        # With nobody else named before it, `her` can only be the goal's owner.
        if not re.search(r"^(?:\w+ )?[A-Z]\w+ (?:to|\w+) ", rest) or named:
            rest = re.sub(r"\b(?:his|her|their)\b(?= (?!to |the |a |for |about )\w)", "my", rest)
        if first.endswith("ing"):
            first = from_gerund(first) or first
        return (plain(first) if is_verb(first) else first) + space + rest

    def narrates(self, line: str, name: str) -> bool:
        called = f"{re.escape(name)}|{re.escape(familiar(name))}"
        told_of = re.search(rf"\b(?:{called})(?:['’]s)? (?!here\b|speaking\b)[a-z]", line)
        first = line.partition(" ")[0]
        verb = first.endswith("ing") or (first.endswith("s") and is_verb(first[:-1]))
        direction = first.islower() and verb and line.count(" ") > 1
        return bool(told_of or direction) and not _SPEAKER_OR_HEARER.search(line)

    def is_verb_phrase(self, phrase: str) -> bool:
        word = phrase.partition(" ")[0].lower()
        return is_verb(word) or word.endswith("ing")

    def is_activity(self, phrase: str) -> bool:
        first, _, rest = phrase.partition(" ")
        named = first.istitle() and rest.partition(" ")[0].endswith("ing")
        return first[:1].isalpha() and (first.endswith("ing") or named)

    def as_event(self, name: str) -> str:
        deed = _TAKES_AN_OBJECT.match(name)
        if not deed or (deed[1].lower() in word_class("stop") and not self.is_verb_phrase(name)):
            return name
        link = "about" if deed[1].endswith("ing") and not is_verb(deed[1].lower()) else "to"
        return f"meeting {link} {name[:1].lower()}{name[1:]}"

    def as_activity(self, phrase: str, name: str, pronouns: str = "they") -> str:
        subject = rf"{re.escape(name)}|{re.escape(name.partition(' ')[0])}|i|he|she|they"
        opening = rf"^(?:(?:{subject})(?:['’](?:m|s|re))? )?(?:(?:am|is|are|was) )?(?:to )?"
        phrase = re.sub(opening, "", phrase, flags=re.IGNORECASE)
        first, _, rest = phrase.partition(" ")
        if self.is_activity(phrase) or (first.endswith("ly") and self.is_activity(rest)):
            return self.observed(phrase, pronouns)
        return self.observed(self.gerund(phrase), pronouns) if is_verb(first.lower()) else ""

    def definite(self, label: str) -> str:
        first, last = label.partition(" ")[0], label.rpartition(" ")[2]
        common = first[:1].islower() or last[:1].islower() or (len(first) > 1 and first.isupper())
        determined = _DETERMINED.match(label)
        return f"the {label}" if common and not determined else label

    def after_one(self, text: str) -> str:
        noun = _SURE_PLURAL.match(text)
        if noun is None or noun[1] in word_class("stop") or is_verb(noun[1]):
            return text
        return f" {plain(noun[1])}{text[noun.end() :]}"

    def indefinite(self, noun: str) -> str:
        if re.match(r"(?:the|an?) ", noun, re.IGNORECASE):
            return noun
        return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"
