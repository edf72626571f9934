"""Moving a sentence between the first, second and third person, in English and Chinese."""

from __future__ import annotations

import re
from functools import lru_cache

from agentlife.sim.minds.builtin.cues import (
    bare,
    clauses,
    cued,
    familiar,
    has_han,
    listed,
    sentences,
)

_TOKEN = re.compile(r"[\w]+(?:['’-]\w+)*|\s+|.")
_THIRD = {"am": "is", "are": "is", "have": "has", "do": "does", "go": "goes"}
_THIRD |= {"don't": "doesn't", "haven't": "hasn't"}
_PLAIN = {"is": "be", "has": "have", "does": "do", "goes": "go"}
_PLAIN |= {"doesn't": "don't", "hasn't": "haven't"}
_EXPANDED = {"I'm": "I am", "I've": "I have", "I'd": "I would", "I'll": "I will"}
_THEY = {"me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "we": "they"}
_THEY |= {"us": "them", "our": "their", "ours": "theirs"}
_I_AS_THEY = {"I": "they", "I am": "they are", "I was": "they were"}
_AS_SPEAKER = {"their": "my", "his": "my", "her": "my", "themselves": "myself"}
_AS_SPEAKER |= {"himself": "myself", "herself": "myself"}
_WISH = re.compile(
    r"^(?:I (?:want|hope|need|mean|plan|would like) to|(?:wants|hopes|needs|plans|trying) to|to) "
    r"|^(?:我)?(?:一定要|想要|打算|希望|想|要)",
    re.IGNORECASE,
)


def _is_verb(word: str) -> bool:
    return word in listed("verbs") or plain(word) in listed("verbs")


def plain(verb: str) -> str:
    """`writes` becomes `write`."""
    if verb in _PLAIN:
        return _PLAIN[verb]
    if not verb.endswith("s") or verb.endswith("ss") or verb == "was":
        return verb
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("shes", "ches", "sses", "xes")) else verb[:-1]


def _third(verb: str) -> str:
    if verb in _THIRD:
        return _THIRD[verb]
    past = verb in listed("past") or (verb.endswith("ed") and not verb.endswith("eed"))
    if past or verb in listed("modals") or not verb.isalpha():
        return verb
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def _agree(verb: str, pronoun: str) -> str:
    """A third-person verb after `I` or `you`."""
    forms = {"is": "am", "isn't": "am not"} if pronoun == "I" else {"is": "are", "was": "were"}
    return forms.get(verb) or {"isn't": "aren't"}.get(verb) or plain(verb)


def _verbs_after(tokens: list[str], subject: int) -> list[int]:
    """Where the verbs of a subject stand: the next word, and those joined on by `and` or `but`."""
    found, expected = list[int](), True
    for at in range(subject + 1, len(tokens)):
        word = tokens[at]
        if word.isspace() or word in listed("adverbs") or (word.endswith("ly") and len(word) > 5):
            continue
        if word in (".", ";", "!", "?", "I", "they", "who", "that", "to"):
            break
        if expected and (not found or _is_verb(word)):
            found.append(at)
        expected = word in ("and", "but")
    return found


def _word_before(tokens: list[str], at: int) -> str:
    return next((token for token in reversed(tokens[:at]) if not token.isspace()), ".")


@lru_cache(maxsize=4096)
def about(text: str, name: str) -> str:
    """What `name` says of themselves, as anyone could repeat it."""
    if has_han(text):
        text = re.sub("我(?!们)", lambda _: name, text, count=1)
        others = "他们" if name in text else f"{name}他们"
        return text.replace("我们", others).replace("我", name if len(text) > 24 else "自己")
    text = re.sub(r"\bI['’](?:m|ve|d|ll)\b", lambda hit: _EXPANDED[hit[0].replace("’", "'")], text)
    tokens, named, quoted = _TOKEN.findall(text), False, False
    for at, token in enumerate(tokens):
        word = token.lower()
        quoted ^= token in '"“”'
        if quoted:
            continue
        if token == "I":
            paired = at >= 4 and tokens[at - 2] == "and" and tokens[at - 4][0].isupper()
            for verb in _verbs_after(tokens, at):
                if named:
                    tokens[verb] = {"am": "are", "was": "were"}.get(tokens[verb], tokens[verb])
                elif not paired:
                    tokens[verb] = _third(tokens[verb])
            tokens[at] = "they" if named else name
        elif word in _THEY and token != "US" and _word_before(tokens, at) not in ("the", "a"):
            first = {"me": name, "my": f"{name}'s", "mine": f"{name}'s", "our": f"{name}'s"}
            first |= {"we": f"{name} and the others"}
            tokens[at] = _THEY[word] if named and word != "me" else first.get(word, _THEY[word])
        else:
            continue
        named = True
        if _word_before(tokens, at) in ".!?":
            tokens[at] = tokens[at][0].upper() + tokens[at][1:]
    return "".join(tokens)


@lru_cache(maxsize=8192)
def spoken_by(text: str, speaker: str, listener: str = "") -> str:
    """A third-person sentence in the mouth of `speaker`, who may be in it, as may `listener`."""
    if has_han(text):
        text = text.replace(f"{speaker}他们", "我们").replace(speaker, "我")
        return text.replace(listener, "你") if listener else text
    text = re.sub(
        r"^I and (\w+(?: [A-Z]\w+)?) (?=[a-z])",
        r"\1 and I ",
        _as_pronoun(text, speaker, ("I", "me", "my")),
    )
    return _as_pronoun(text, listener, ("you", "you", "your")) if listener else text


def _as_pronoun(text: str, name: str, forms: tuple[str, str, str]) -> str:
    if familiar(name) not in text:
        return text
    # A first name before another capital is part of something else, like `Rose Cottage`.
    pattern = rf"\b(?:{re.escape(name)}|{re.escape(familiar(name))})\b(?! [A-Z][a-z])"
    tokens = _TOKEN.findall(re.sub(pattern, "_SELF_", text))
    subject, is_subject = forms[0], False
    for at, token in enumerate(tokens):
        before = _word_before(tokens, at)
        following = tokens[at + 2] if at + 2 < len(tokens) else ""
        if token in ("_SELF_'s", "_SELF_’s"):
            tokens[at] = name + token[-2:] if following[:1].isupper() else forms[2]
        elif token == "_SELF_" or (is_subject and token.lower() in ("he", "she", "they")):
            opens = not before[0].isalnum() or before.lower() in listed("conjunctions")
            if opens or following in ("is", "has", "was", "will"):
                for verb in _verbs_after(tokens, at):
                    form = {"are": "is", "were": "was"}.get(tokens[verb], tokens[verb])
                    tokens[verb] = _agree(form, subject) if before != "and" else plain(form)
                    tokens[verb] = {"be": _agree("is", subject)}.get(tokens[verb], tokens[verb])
                tokens[at], is_subject = subject, True
            else:
                tokens[at] = forms[1]
        elif is_subject and token in _AS_SPEAKER and (token != "her" or following.isalpha()):
            tokens[at] = _AS_SPEAKER[token].replace("my", forms[2])
        else:
            continue
        if before in ".!?":
            tokens[at] = tokens[at][0].upper() + tokens[at][1:]
    return "".join(tokens).replace("_SELF_", name)


def gerund(phrase: str) -> str:
    """`finish a column` becomes `finishing a column`. Chinese needs no change."""
    verb, space, rest = phrase.partition(" ")
    if has_han(phrase) or (verb.endswith("ing") and verb not in listed("verbs")):
        return phrase
    verb = plain(verb.lower())
    if verb.endswith("ie"):
        verb = verb[:-2] + "y"
    elif verb.endswith("e") and not verb.endswith("ee") and verb != "be":
        verb = verb[:-1]
    elif re.fullmatch(r"(?:[^aeiou]*|qu|beg|forg|adm|subm)[aeiou][^aeiouwxy]", verb):
        verb += verb[-1]
    rest = re.sub(
        r"\b(and|or) (\w+)(?= (?:a|an|the|it|my|up|to)\b)",
        lambda hit: f"{hit[1]} {gerund(hit[2])}" if _is_verb(hit[2]) else hit[0],
        rest,
    )
    return f"{verb}ing{space}{rest}"


def starts_with_verb(phrase: str) -> bool:
    word = phrase.partition(" ")[0].lower()
    return _is_verb(word) or word.endswith("ing")


def _from_gerund(word: str) -> str:
    root = word[:-3]
    return next((form for form in (root, root + "e", root[:-1]) if form in listed("verbs")), "")


@lru_cache(maxsize=4096)
def predicate(text: str, name: str) -> str:
    """A goal or habit as a bare verb phrase: `Ann is writing a book.` gives `write a book`."""
    phrase = bare((sentences(text.replace("*", "")) or [text])[0])
    if len(phrase) > (24 if has_han(phrase) else 70):
        phrase = (clauses(phrase) or [phrase])[0]
    if has_han(phrase):
        return re.sub("^别", "不", _WISH.sub("", phrase.removeprefix(name))) or phrase
    subject = rf"^(?:{re.escape(name)}|{re.escape(familiar(name))}|[Ss]he|[Hh]e|[Tt]hey|I(?= am))"
    rest, named = re.subn(rf"{subject} (?:(?:is|am|are) )?(?:also |currently )?", "", phrase)
    first, space, rest = _WISH.sub("", rest).removeprefix("I ").partition(" ")
    if not starts_with_verb(first):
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
        first = _from_gerund(first) or first
    return (plain(first) if _is_verb(first) else first) + space + rest


def observed(phrase: str) -> str:
    """A phrase of one's own, as an onlooker would put it."""
    if has_han(phrase):
        return phrase.replace("我", "自己")
    phrase = re.sub(r"\bI( am| was)?\b", lambda hit: _I_AS_THEY[hit[0]], phrase)
    # The same words go into the person's own memory, so `the thesis` is better than `their thesis`.
    phrase = re.sub(r"\bmy (?!own )(?:\w+['’]s )?", "the ", phrase)
    return re.sub(r"\b(?:my|me|myself|our)\b", lambda hit: _THEY[hit[0]], phrase)


def is_activity(phrase: str) -> bool:
    """Whether it can follow `is`, as `fishing` can and `chess` cannot."""
    first, _, rest = phrase.partition(" ")
    named = first.istitle() and rest.partition(" ")[0].endswith("ing")
    return cued("doing", phrase) if has_han(phrase) else first.endswith("ing") or named


def definite(label: str) -> str:
    """`kitchen` becomes `the kitchen`; proper names and `Ann's room` stay as they are."""
    common = label.rpartition(" ")[2][:1].islower() or label[:1].islower()
    determined = re.match(r"(?i:the|an?|my|your) |[A-Z][\w ]*['’]s? [a-z]", label)
    return f"the {label}" if common and not determined and not has_han(label) else label


def indefinite(noun: str) -> str:
    if has_han(noun) or re.match(r"(?:the|an?) ", noun, re.IGNORECASE):
        return noun
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def mid_sentence(text: str) -> str:
    """A sentence made ready to stand inside another."""
    text = bare(text)
    first = re.split(r"[ ',]", text, maxsplit=1)[0]
    common = first != "I" and (first.lower() in listed("empty") or _is_verb(first.lower()))
    return text[:1].lower() + text[1:] if common else text
