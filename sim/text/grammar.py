"""The little English grammar that wording typed by users needs. Other scripts pass through."""

import re

_DOUBLES_ITS_END = re.compile(r"(?:[^aeiou]*|squ|qu)[aeiou][^aeiouwxy]")
_SECOND_VERB = re.compile(r"(?<= and )(?!(?:then|all|half|\w+ly)\b)[a-z]+(?= (?:a|an|the|some) )")
_HAS_A_DETERMINER = re.compile(r"(?:the|a|an|my|his|her|their|our|behind) ")


def gerund(phrase: str) -> str:
    """ "play the piano" as "playing the piano"."""
    verb, space, rest = phrase.partition(" ")
    if not (verb.isascii() and verb.isalpha()) or (verb.endswith("ing") and len(verb) > 5):
        return phrase
    if verb.endswith("ie"):
        verb = verb[:-2] + "y"
    elif verb.endswith("e") and not verb.endswith(("ee", "ye", "oe")) and len(verb) > 2:
        verb = verb[:-1]
    elif _DOUBLES_ITS_END.fullmatch(verb):
        verb += verb[-1]
    if rest.startswith(("and ", "or ")):
        conjunction, _, second = rest.partition(" ")
        rest = f"{conjunction} {gerund(second)}"
    rest = _SECOND_VERB.sub(lambda found: gerund(found[0]), rest)
    return f"{verb}ing{space}{rest}"


def takes_the(name: str) -> bool:
    """Whether running text says "the" before this name: the kitchen, the TV, but Noor's room."""
    common = name[:1].islower() or (name.isascii() and name.split(" ")[0].isupper())
    return common and not _HAS_A_DETERMINER.match(name)
