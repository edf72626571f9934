"""Splitting text into words and clauses, and finding the lexicon's cue words in it."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, lru_cache

from agentlife.sim.text.messages import load_messages
from agentlife.worldmaps.text import normalize

PACKAGE = "agentlife.sim.minds.builtin"

_HAN = re.compile(r"[\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W\u3400-\u9fff_]+(?:'t)?")
_SENTENCE_END = re.compile(
    r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\b[A-Za-z]\.)(?<=[.!?])\s+"
    r"|(?<=[。！？])(?![”」])"
)
_CLAUSE_END = re.compile(r"[,;](?: and| but| then)? |[，；]| - | — |: ")
_NEGATION = re.compile(
    r"(?:\b(?:not|never|no|hardly|rarely|without)|n't)(?: \w+){0,2} $|[不没别].?$"
)
_STOPS = ".!?。！？…"


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def clauses(text: str) -> list[str]:
    parts = (bare(part) for sentence in sentences(text) for part in _CLAUSE_END.split(sentence))
    return [part for part in parts if part]


def bare(text: str) -> str:
    """Without the closing stop."""
    return text.strip().rstrip(_STOPS).strip()


def quotation(text: str) -> str:
    """What a sentence such as `The book says: “…”` quotes; or else all of it."""
    _, opened, rest = text.partition("“")
    return rest[:-1] if opened and rest.endswith("”") and len(rest) > 12 else text


def closed(text: str) -> str:
    """As a sentence: with a capital and a closing stop."""
    text = re.sub(r"([.!?。！？][”’])[.。]", r"\1", text.strip())
    if text and text.rstrip("\"”」'’")[-1:] not in _STOPS:
        text += "。" if has_han(text) else "."
    return text[:1].upper() + text[1:]


def shorten(text: str, limit: int) -> str:
    """Cut to about `limit` letters, at a sentence's end if possible. A Han character counts two."""
    if has_han(text):
        limit //= 2
    if len(text) <= limit:
        return text
    head = text[:limit]
    whole = sentences(head)[:-1]
    if whole:
        return head[: head.rindex(whole[-1]) + len(whole[-1])]
    cut = max(head.rfind(" "), head.rfind("，"))
    return head[: cut if cut > limit // 2 else limit - 1].rstrip(",;:，") + "…"


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "news")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word[: -len(ending)]
            break
    if len(word) > 3 and word[-1] == word[-2]:
        return word[:-1]
    return word[:-1] if len(word) > 4 and word[-1] == "e" else word


@cache
def listed(key: str) -> frozenset[str]:
    """The words under a key of the lexicon, in all languages: feeds come in any."""
    books = (load_messages(PACKAGE, language, "lexicon") for language in ("en", "zh"))
    lists = (book.variants(key)[0] for book in books if key in book)
    return frozenset(word.replace("_", " ") for words in lists for word in words.split())


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning; for Chinese, pairs of characters."""
    folded, empty = normalize(text), listed("empty")
    found = {stem(word) for word in _WORD.findall(folded) if len(word) > 1 and word not in empty}
    for run in _HAN.findall(folded):
        for piece in _pattern("empty").sub(" ", run).split():
            found.update(piece[at : at + 2] for at in range(max(1, len(piece) - 1)))
    return frozenset(found)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    words = sorted(listed(key), key=lambda word: (-len(word), word))
    han = "|".join(word for word in words if has_han(word)) or "(?!)"
    latin = "|".join(re.escape(word) for word in words if not has_han(word)) or "(?!)"
    return re.compile(rf"{han}|\b(?:{latin})(?:s|es|d|ed|ing|ly)?\b")


@lru_cache(maxsize=32768)
def cues(key: str, text: str) -> int:
    """How many of the key's cue words the text holds. A negated one counts against."""
    folded = normalize(text)
    return sum(
        -1 if _NEGATION.search(folded[max(0, hit.start() - 24) : hit.start()]) else 1
        for hit in _pattern(key).finditer(folded)
    )


def cued(key: str, text: str) -> bool:
    return cues(key, text) > 0


def without(key: str, text: str) -> str:
    """The text, folded, less the key's cue words."""
    return " ".join(_pattern(key).sub(" ", normalize(text)).split())


def first_cued(group: str, names: tuple[str, ...], text: str) -> str:
    """The first of `names` whose cue words, under `group`, occur in the text."""
    return next((name for name in names if cued(f"{group}.{name}", text)), "")


def sentiment(text: str) -> int:
    good, bad = cues("feeling.good", text), cues("feeling.bad", text)
    return good - max(0, bad)


@cache
def _theme_index() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for theme in sorted(listed("themes")):
        for word in listed(f"theme.{theme}"):
            index.setdefault(word if has_han(word) else stem(word), []).append(theme)
    return index


@lru_cache(maxsize=8192)
def themes(text: str) -> dict[str, float]:
    """The subjects that a text touches by the thesaurus, as a unit vector."""
    index, folded = _theme_index(), normalize(text)
    words = [stem(word) for word in _WORD.findall(folded)]
    for run in _HAN.findall(folded):
        words += [run[at : at + n] for n in (1, 2, 3) for at in range(len(run) - n + 1)]
    counts = Counter(theme for word in words for theme in index.get(word, ()))
    length = sum(count * count for count in counts.values()) ** 0.5
    return {theme: count / length for theme, count in counts.items()}


@lru_cache(maxsize=32768)
def mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text as whole words."""
    folded, wanted = normalize(text), normalize(name).removeprefix("the ")
    if not wanted or wanted not in folded:
        return False
    return has_han(wanted) or bool(re.search(rf"(?<![a-z]){re.escape(wanted)}(?![a-z])", folded))


@lru_cache(maxsize=4096)
def familiar(name: str) -> str:
    """What someone is called to their face."""
    first, _, rest = name.partition(" ")
    return name if not rest or bare(first).lower() in listed("titles") else first


def names_person(text: str, name: str) -> bool:
    return mentions(text, name) or (familiar(name) in text and mentions(text, familiar(name)))


def key_phrase(text: str) -> str:
    """A word or few that say what a text is about, or nothing if none stands out."""
    runs = _han_nouns(text[:200]) if has_han(text) else _latin_nouns(text[:300])

    def weight(run: str) -> float:
        return (
            min(12, len(run) * (1 + 2 * has_han(run))) + 8 * bool(themes(run)) + 6 * run.istitle()
        )

    return max(runs, key=weight, default="")


def _is_vague(word: str) -> bool:
    lists = ("empty", "commonplace", "suggestion", "praise", "question.frame", "feeling.good")
    return any(word in listed(key) or stem(word) in listed(key) for key in lists)


def _han_nouns(text: str) -> list[str]:
    import rjieba

    runs, verbs = [""], []
    for word, tag in rjieba.tag(text):
        telling = (len(word) > 1 or bool(themes(word))) and not _is_vague(word.lower())
        if telling and (tag[0] == "n" or tag in ("eng", "vn")) and len(runs[-1]) < 4:
            runs[-1] += word
        else:
            runs.append("")
            verbs += [word] * (telling and tag[0] in "vx")
    return [run for run in runs if run] or verbs[-1:]


def _latin_nouns(text: str) -> list[str]:
    """Runs of words with no verb in sight. Names are kept whole; other runs are cut to two."""
    runs: list[list[str]] = [[]]
    opens = True
    for token in re.findall(r"[\w'’+#-]+|[^\w\s]", text):
        word = token.lower()
        verb = word in listed("past") or word.endswith(
            ("ed", "ly", "n't", "'ll", "'d", "'m", "'ve")
        )
        verb |= bool({word, word.removesuffix("s")} & listed("verbs")) and not themes(word)
        if token[0].isalpha() and not verb and not _is_vague(word.removesuffix("'s")):
            runs[-1].append(word if opens and token.istitle() else token)
        else:
            runs.append([])
        opens = token in '.!?:“"'
    phrases = []
    for run in filter(None, runs):
        head = next((n for n, word in enumerate(run) if themes(word)), len(run) - 1)
        names = [word for word in run if word[0].isupper()]
        whole = len(run) <= 2
        phrases.append(" ".join(run if whole else names[:3] or run[max(0, head - 1) : head + 1]))
    return phrases
