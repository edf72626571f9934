"""Moving an English sentence between the first, second and third person."""

import re

from agentlife.sim.text.languages.english.verbs import agree, is_verb, plain, third
from agentlife.sim.text.lexicon import familiar, word_class

_TOKEN = re.compile(r"[\w]+(?:['’-]\w+)*|\s+|.")
_EXPANDED = {"I'm": "I am", "I've": "I have", "I'd": "I would", "I'll": "I will"}
_HAD = re.compile(
    r"\bI['’]d(?= (?:(?:never|already|just|always|not) )?"
    r"(?:\w+[^e\W]ed|better|been|done|gone|seen|known|taken|forgotten|made|said|told|thought)\b)"
)
_FIRST = ("I", "me", "my", "mine", "myself")
_FORMS = {
    "she": ("she", "her", "her", "hers", "herself"),
    "he": ("he", "him", "his", "his", "himself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
_WE = {"we": "they", "us": "them", "our": "their", "ours": "theirs"}
_SOMEBODY = {"she": "that woman", "he": "that man"}
_SEEING = ("see", "saw", "seen", "hear", "heard", "caught", "watch", "watched", "found")
_TAKE_A_PERSON = ("let", "tell", "told", "ask", "promise", "owe", "blame", "warn")
_PLURAL_VERBS = {"am": "are", "was": "were"}
_PLURAL = re.compile(r"\b(?:people|children|(?:the|my|his|her) \w+[^\Wsu]s)\b| and [A-Z]")
_NOT_A_NOUN = re.compile(r"(?:an?|the|to|for|about|and|but|that|in|on|at|so|up|out|off|\W*)$")


def _third_person(pronouns: str) -> dict[str, str]:
    return (
        dict(zip(map(str.lower, _FIRST), _FORMS.get(pronouns, _FORMS["they"]), strict=True)) | _WE
    )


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


def about(text: str, name: str, pronouns: str = "they") -> str:
    text = _HAD.sub("I had", text)
    text = re.sub(r"\bI['’](?:m|ve|d|ll)\b", lambda hit: _EXPANDED[hit[0].replace("’", "'")], text)
    tokens, named, quoted = _TOKEN.findall(text), False, False
    forms, other = _third_person(pronouns), ""
    for at, token in enumerate(tokens):
        word, before = token.lower(), _word_before(tokens, at)
        quoted ^= token in '"“”'
        if quoted:
            continue
        if token == "I":
            paired = at >= 4 and tokens[at - 2] == "and" and tokens[at - 4][0].isupper()
            for verb in _verbs_after(tokens, at):
                if named and forms["i"] == "they":
                    tokens[verb] = _PLURAL_VERBS.get(tokens[verb], tokens[verb])
                elif not paired:
                    tokens[verb] = third(tokens[verb])
            tokens[at] = forms["i"] if named else name
        elif word in forms and token != "US" and before not in ("the", "a"):
            first = {"me": name, "my": f"{name}'s", "mine": f"{name}'s", "our": f"{name}'s"}
            first |= {"we": f"{name} and the others"}
            tokens[at] = forms[word] if named and word != "me" else first.get(word, forms[word])
        elif named and pronouns in _SOMEBODY and word in _FORMS[pronouns][:3]:
            # It meant somebody else, and would now be taken for `name`.
            owns = word == "his" or (word == "her" and _noun_follows(tokens, at))
            tokens[at] = (other or _SOMEBODY[pronouns]) + "'s" * owns
        else:
            if token.istitle() and before not in ".!?" and not word.endswith("day"):
                other = re.sub("['’]s$", "", token)
            continue
        named = True
        if before in ".!?":
            tokens[at] = tokens[at][0].upper() + tokens[at][1:]
    return "".join(tokens)


def _noun_follows(tokens: list[str], at: int) -> bool:
    return not _NOT_A_NOUN.match("".join(tokens[at + 2 : at + 3]))


def spoken_by(text: str, speaker: str, listener: str = "", pronouns: str = "they") -> str:
    text = re.sub(
        r"^I and (\w+(?: [A-Z]\w+)?) (?=[a-z])",
        r"\1 and I ",
        _as_pronoun(text, speaker, ("I", "me", "my"), pronouns),
    )
    return _as_pronoun(text, listener, ("you", "you", "your"), "they") if listener else text


def _as_pronoun(text: str, name: str, forms: tuple[str, str, str], pronouns: str) -> str:
    """With `they`, which is also the default, any pronoun after the name is taken to mean it."""
    if familiar(name) not in text:
        return text
    # A first name before another capital is part of something else, like `Rose Cottage`.
    pattern = rf"\b(?:{re.escape(name)}|{re.escape(familiar(name))})\b(?! [A-Z][a-z])"
    tokens = _TOKEN.findall(re.sub(pattern, "_SELF_", text))
    subject, is_subject, last_named = forms[0], False, False
    sets = (
        [_FORMS[pronouns]] if pronouns in _SOMEBODY else [_FORMS[p] for p in ("she", "he", "they")]
    )
    subjects, objects, owners, selves = ({each[n] for each in sets} for n in (0, 1, 2, 4))
    for at, token in enumerate(tokens):
        before = _word_before(tokens, at)
        following = tokens[at + 2] if at + 2 < len(tokens) else ""
        # `Bo's vase, and let her blame Cy`: nobody else has been spoken of since Bo.
        means_them = last_named and not is_subject and plain(before) in _TAKE_A_PERSON
        last_named = token.startswith("_SELF_") or (last_named and not _may_be_somebody(token))
        if token in ("_SELF_'s", "_SELF_’s"):
            tokens[at] = name + token[-2:] if following[:1].isupper() else forms[2]
        elif token == "_SELF_" or (is_subject and token.lower() in subjects):
            opens = not before[0].isalnum() or before.lower() in word_class("conjunctions")
            if opens or following in ("is", "has", "was", "will"):
                for verb in _verbs_after(tokens, at):
                    form = {"are": "is", "were": "was"}.get(tokens[verb], tokens[verb])
                    tokens[verb] = agree(form, subject) if before != "and" else plain(form)
                    tokens[verb] = {"be": agree("is", subject)}.get(tokens[verb], tokens[verb])
                tokens[at], is_subject = subject, True
            else:
                tokens[at] = forms[1]
                # As in `saw Jon leave his room`.
                acts = following.endswith("ing") or is_verb(following)
                is_subject |= pronouns in _SOMEBODY and plain(before) in _SEEING and acts
        elif is_subject and token in owners and (token != "her" or _noun_follows(tokens, at)):
            tokens[at] = forms[2]
        elif means_them and token in objects and not _is_whose(tokens, at):
            tokens[at] = forms[1]
        elif is_subject and token in selves:
            tokens[at] = f"{forms[2]}self"
        elif (
            is_subject
            and token == "their"
            and subject == "I"
            and not _PLURAL.search(text.partition(token)[0])
        ):
            tokens[at] = "our"
        else:
            continue
        if before in ".!?":
            tokens[at] = tokens[at][0].upper() + tokens[at][1:]
    return "".join(tokens).replace("_SELF_", name)


def _may_be_somebody(token: str) -> bool:
    return (token[0].isupper() and token != "I") or token in word_class("persons")


def _is_whose(tokens: list[str], at: int) -> bool:
    following = tokens[at + 2] if at + 2 < len(tokens) else ""
    return tokens[at] == "her" and _noun_follows(tokens, at) and not is_verb(following)


def shared(sentence: str) -> str:
    before, their, after = sentence.partition(" their ")
    return f"{before} our {after}" if their and not _PLURAL.search(before) else sentence


def observed(phrase: str, pronouns: str = "they") -> str:
    forms = _third_person(pronouns)

    def subject(hit: re.Match[str]) -> str:
        plural = forms["i"] == "they"
        return f"{forms['i']} {_PLURAL_VERBS.get(hit[1], hit[1]) if plural else third(hit[1])}"

    phrase = re.sub(r"\bI ([\w']+)", subject, phrase)
    # The same words go into the person's own memory, so `the thesis` is better than `their thesis`.
    phrase = re.sub(r"\bmy (?!own\b)(?:\w+['’]s )?", "the ", phrase)
    return re.sub(r"\b(?:my|me|myself|our)\b", lambda hit: forms[hit[0]], phrase)
