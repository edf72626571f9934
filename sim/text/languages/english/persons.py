"""Moving an English sentence between the first, second and third person."""

import re

from agentlife.sim.text.languages.english.verbs import agree, is_verb, plain, third
from agentlife.sim.text.lexicon import familiar, word_class

_TOKEN = re.compile(r"[\w]+(?:['’-]\w+)*|\s+|.")
_EXPANDED = {"I'm": "I am", "I've": "I have", "I'd": "I would", "I'll": "I will"}
_THEY = {"me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "we": "they"}
_THEY |= {"us": "them", "our": "their", "ours": "theirs"}
_I_AS_THEY = {"I": "they", "I am": "they are", "I was": "they were"}
_AS_SPEAKER = {"their": "my", "his": "my", "her": "my", "themselves": "myself"}
_AS_SPEAKER |= {"himself": "myself", "herself": "myself"}


def _verbs_after(tokens: list[str], subject: int) -> list[int]:
    """Where the verbs of a subject stand: the next word, and those joined on by `and` or `but`."""
    found, expected = list[int](), True
    for at in range(subject + 1, len(tokens)):
        word = tokens[at]
        if (
            word.isspace()
            or word in word_class("adverbs")
            or (word.endswith("ly") and len(word) > 5)
        ):
            continue
        if word in (".", ";", "!", "?", "I", "they", "who", "that", "to"):
            break
        if expected and (not found or is_verb(word)):
            found.append(at)
        expected = word in ("and", "but")
    return found


def _word_before(tokens: list[str], at: int) -> str:
    return next((token for token in reversed(tokens[:at]) if not token.isspace()), ".")


def about(text: str, name: str) -> str:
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
                    tokens[verb] = third(tokens[verb])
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


def spoken_by(text: str, speaker: str, listener: str = "") -> str:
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
            opens = not before[0].isalnum() or before.lower() in word_class("conjunctions")
            if opens or following in ("is", "has", "was", "will"):
                for verb in _verbs_after(tokens, at):
                    form = {"are": "is", "were": "was"}.get(tokens[verb], tokens[verb])
                    tokens[verb] = agree(form, subject) if before != "and" else plain(form)
                    tokens[verb] = {"be": agree("is", subject)}.get(tokens[verb], tokens[verb])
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


def observed(phrase: str) -> str:
    phrase = re.sub(r"\bI( am| was)?\b", lambda hit: _I_AS_THEY[hit[0]], phrase)
    # The same words go into the person's own memory, so `the thesis` is better than `their thesis`.
    phrase = re.sub(r"\bmy (?!own )(?:\w+['’]s )?", "the ", phrase)
    return re.sub(r"\b(?:my|me|myself|our)\b", lambda hit: _THEY[hit[0]], phrase)
