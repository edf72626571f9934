"""The forms of English verbs."""

import re

from agentlife.sim.text.lexicon import word_class

_DOUBLES_ITS_END = re.compile(r"(?:[^aeiou]*|s?qu|beg|forg|adm|subm)[aeiou][^aeiouwxy]")
_SECOND_VERB = re.compile(r"\b(and|or) (?!half\b)([a-z]+)\b(?= (an?|the|some|it|my|up|to)\b|)")
_THIRD = {"am": "is", "are": "is", "have": "has", "do": "does", "go": "goes"}
_THIRD |= {"don't": "doesn't", "haven't": "hasn't"}
_PLAIN = {"is": "be", "has": "have", "does": "do", "goes": "go"}
_PLAIN |= {"doesn't": "don't", "hasn't": "haven't"}


def is_verb(word: str) -> bool:
    return word in word_class("verbs") or plain(word) in word_class("verbs")


def plain(verb: str) -> str:
    """`writes` becomes `write`."""
    if verb in _PLAIN:
        return _PLAIN[verb]
    if not verb.endswith("s") or verb.endswith(("ss", "us")) or verb == "was":
        return verb
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("shes", "ches", "sses", "xes")) else verb[:-1]


def third(verb: str) -> str:
    if verb in _THIRD:
        return _THIRD[verb]
    past = verb in word_class("past") or (verb.endswith("ed") and not verb.endswith("eed"))
    if past or verb in word_class("modals") or not verb.isalpha():
        return verb
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def agree(verb: str, pronoun: str) -> str:
    """A third-person verb after `I` or `you`."""
    forms = {"is": "am", "isn't": "am not"} if pronoun == "I" else {"is": "are", "was": "were"}
    return forms.get(verb) or {"isn't": "aren't"}.get(verb) or plain(verb)


def gerund(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    inflected = re.search("[aeiouy].*ing$", verb, re.IGNORECASE)  # `fishing`, but not `bring`
    if inflected or not re.fullmatch("[A-Za-z-]+", verb):
        return phrase
    verb = plain(verb.lower())
    if verb.endswith("ie"):
        verb = verb[:-2] + "y"
    elif verb.endswith("e") and not verb.endswith(("ee", "ye", "oe")) and verb != "be":
        verb = verb[:-1]
    elif _DOUBLES_ITS_END.fullmatch(verb):
        verb += verb[-1]
    return f"{verb}ing{space}{_SECOND_VERB.sub(_second_gerund, rest)}"


def _second_gerund(hit: re.Match[str]) -> str:
    """`sit and think` has two verbs, and so has `open the door and oil the hinge`."""
    joint, word, following = hit.groups()
    sure = hit.start() == 0 or following in ("a", "an", "the", "some")
    verb = is_verb(word) or (sure and word not in word_class("stop") and not word.endswith("ly"))
    return f"{joint} {gerund(word)}" if verb and (sure or following) else hit[0]


def from_gerund(word: str) -> str:
    root = word[:-3]
    return next((form for form in (root, root + "e", root[:-1]) if form in word_class("verbs")), "")
