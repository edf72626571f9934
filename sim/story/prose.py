"""Putting the steps of a match into words."""

import re
from collections.abc import Sequence

from agentlife.sim.story.clauses import Value
from agentlife.sim.story.finder import Step
from agentlife.sim.story.register import Register
from agentlife.sim.story.templates import FIELD, phrases, template
from agentlife.sim.text import grammar
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.sentences import bare, sentences

_LONGEST_QUOTE, _LONGEST_TITLE = 130, 60
_MOST_NAMES, _MOST_NAMES_OF_A_CROWD = 4, 3  # each name must be introduced
_INNER_QUOTES = str.maketrans("“”", "‘’")


class Writer:
    def __init__(self, register: Register) -> None:
        self.words = phrases(register.language)
        self._register = register

    def has(self, step: Step, form: str) -> bool:
        return bool(template(step.rule, self._register.language, form))

    def write(self, step: Step, form: str = "", alike: Sequence[Step] = ()) -> str:
        """`alike` are all the steps that the form `many` sums up."""
        fields: dict[str, Value] = {
            **step.fields,
            "count": self._number(len(alike)),
            "agents": list(dict.fromkeys(each.agent for each in alike)),
        }
        text = FIELD.sub(
            lambda found: self._shaped(fields[found[1]], found[2], step),
            template(step.rule, self._register.language, form),
        )
        text = text.replace(self.words.say("twice.plain"), self.words.say("twice.better"))
        if form in ("title", "retitle"):
            return text[:1].upper() + text[1:]
        return grammar.closed(self._with_possessive(text))

    def _with_possessive(self, text: str) -> str:
        """`Ann plans Ann's party` becomes `Ann plans her party`, if nobody else could be meant."""
        pronouns = self._register.pronouns
        name = next((name for name in pronouns if self._opens(text, name)), "")
        alike = [
            other for other in pronouns if other in text and pronouns[other] == pronouns.get(name)
        ]
        own = self.words.get(f"pronouns.{pronouns.get(name)}.own.my", "")
        if alike != [name] or not own or "“" in text:
            return text
        mark = language_of(own).possessive.rstrip()
        return name + text.removeprefix(name).replace(name + mark, own) if mark else text

    def grouping(self, step: Step) -> tuple[str, ...]:
        """The same for the steps that one sentence can sum up."""
        many = template(step.rule, self._register.language, "many")
        shown = (str(step.fields.get(name)) for name, _ in FIELD.findall(many))
        return (step.clause, *shown) if many else (step.clause, str(step.seq))

    def with_pronoun(self, text: str, before: str) -> str:
        """Names become a pronoun where the sentence before was about those people alone."""
        named = [name for name in self._register.pronouns if name in before]
        for both in (named, named[::-1]) if len(named) == 2 else ():
            if text.startswith(opening := self.words.join(both) + self.words.say("space")):
                return self.words.say("both") + text.removeprefix(opening)
        alone = len(named) == 1 and len(sentences(before)) == 1
        name = named[0] if alone and self._opens(before, named[0]) else ""
        if self._pronoun(name) and self._opens(text, name) and text.count(name) == 1:
            return self._pronoun(name) + text.removeprefix(name)
        return text

    def after(self, lead: str, text: str) -> str:
        """`On Monday, ` and a sentence."""
        return lead + self._uncapitalised(text) if lead else text

    def _uncapitalised(self, text: str) -> str:
        first = re.split(r"\W", text, maxsplit=1)[0]
        common = first.lower() in self.words.say("common").split()
        named = text.startswith(tuple(self._register.pronouns)) and first in self._register.pronouns
        return text[:1].lower() + text[1:] if common and not named else text

    def _shaped(self, value: Value, shape: str | None, step: Step) -> str:
        if isinstance(value, list):
            keeper = step.fields.get("keeper") if shape == "others" else None
            return self._listed([name for name in value if name != keeper])
        text = str(value or "")
        match shape:
            case "the":
                return grammar.definite(text)
            case "quote":
                return grammar.shorten(text, _LONGEST_QUOTE).translate(_INNER_QUOTES)
            case "short":
                return bare(grammar.shorten(text, _LONGEST_TITLE))
            case "own":
                return self._as_their_own(text, str(step.fields.get("keeper")))
            case "them":
                return self.words.get(f"pronouns.{self._register.pronouns.get(text)}.own.me", text)
            case "spaced":
                return text.replace("_", " ")
            case "aim":
                return self._aim(text, str(step.fields.get("who") or step.agent))
            case "day" if isinstance(value, int):
                return self.day(value, dated=True)
        return text

    def day(self, tick: int, *, dated: bool) -> str:
        time, say = self._register.clock.time(tick), self.words.say
        weekday, month = say("weekdays", time.weekday()), say("months", time.month - 1)
        return say("date", weekday=weekday, day=time.day, month=month) if dated else weekday

    def _as_their_own(self, text: str, name: str) -> str:
        """`Ann has a secret: she ...`"""
        pronoun = self._pronoun(name)
        if pronoun and not language_of(pronoun).word_gap:
            return text.replace(name, pronoun)  # Chinese has one form for every case
        if pronoun and self._opens(text, name):
            return pronoun.lower() + text.removeprefix(name)
        return self._uncapitalised(text)

    def _pronoun(self, name: str) -> str:
        return self.words.get(f"pronouns.{self._register.pronouns.get(name)}.subject", "")

    def _opens(self, text: str, name: str) -> bool:
        """Whether this person alone is the subject of the sentence."""
        opening = name + self.words.say("space")
        joined = (self.words.say(f"list.{joint}").lstrip() for joint in ("and", "comma"))
        return text.startswith(opening) and not text.removeprefix(opening).startswith(tuple(joined))

    def _listed(self, names: list[str]) -> str:
        crowd = self._register.is_crowded
        if len(names) > (_MOST_NAMES_OF_A_CROWD if crowd else _MOST_NAMES):
            return self.words.say("people", count=self._number(len(names)))
        return self.words.join(names)

    def _number(self, count: int) -> str:
        return self.words.get(f"number.{count}", str(count))

    def _aim(self, goal: str, name: str) -> str:
        """What follows `wants to`. A goal that is no verb phrase is quoted."""
        phrase = grammar.predicate(goal, name)
        # An unknown first word is a verb if an object follows it, as in `book a room`.
        governs = phrase.split()[1:2] in ([word] for word in self.words.say("determiners").split())
        if not (governs or grammar.is_verb_phrase(phrase)):
            return self.words.say("quoted_aim", goal=bare(goal))
        table = f"pronouns.{self._register.pronouns.get(name, 'they')}"
        own = re.sub(r"\w+", lambda word: self.words.get(f"{table}.own.{word[0]}", word[0]), phrase)
        return grammar.observed(own, self._register.pronouns.get(name, "they"))
