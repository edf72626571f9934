"""Chinese: no spaces and no inflection, so changes of person only swap words."""

import re
from collections.abc import Iterable

from agentlife.sim.text.languages.base import Language, WordTest
from agentlife.sim.text.lexicon import word_class
from agentlife.sim.text.sentences import sentences

# Where 他 or 她 means the sentence's subject: opening a clause, or before what they have.
_OWN = "(?:^|(?<=[，；])){0}(?!们)|(?<=[和与跟在把为]){0}(?=的|结婚|自己)|(?<![其吉]){0}(?=自己)"
_WISH = re.compile("^我?(?:一定要|想要|打算|希望|想|要)")
# Where 他 or 她 is the one who says or admits something.
_REPORTED = "({0}(?:说|承认|坦白|觉得|认为|以为|知道|发现|担心|答应)，?){1}(?!们)"


class Chinese(Language):
    code = "zh"
    names = ("chinese", "cn", "中文", "简体中文")
    script = re.compile(r"[\u3400-\u9fff]")
    negation = re.compile("[不没别].?$")
    word_gap = ""
    full_stop = "。"
    letter_weight = 2
    longest_phrase = 24
    stray_terms = 1
    token_cost = 1.6

    def segment(self, token: str) -> Iterable[str]:
        import rjieba  # its dictionary takes a moment to load

        return list(rjieba.cut(token))

    def noun_phrases(self, text: str, vague: WordTest, topical: WordTest) -> list[str]:
        import rjieba

        runs, verbs = [""], []
        for word, tag in rjieba.tag(text[:200]):
            telling = (len(word) > 1 or bool(topical(word))) and not vague(word.lower())
            if telling and (tag[0] == "n" or tag in ("eng", "vn")) and len(runs[-1]) < 4:
                runs[-1] += word
            else:
                runs.append("")
                verbs += [word] * (telling and tag[0] in "vx")
        return [run for run in runs if run] or verbs[-1:]

    def head_word(self, name: str) -> str:
        return name[-2:]

    def about(self, text: str, name: str, pronouns: str = "they") -> str:
        text = re.sub("我(?!们)", lambda _: name, text, count=1)
        others = "他们" if name in text else f"{name}他们"
        return text.replace("我们", others).replace("我", name if len(text) > 24 else "自己")

    def spoken_by(self, text: str, speaker: str, listener: str = "", pronouns: str = "they") -> str:
        text = text.replace(f"{speaker}他们", "我们").replace(speaker, "我")
        own = {"she": "她", "he": "他", "it": "它"}.get(pronouns, "[他她]")
        text = re.sub(_REPORTED.format("我", own), r"\1我", text)
        if not listener:
            return text
        return re.sub(_REPORTED.format("你", "[他她]"), r"\1你", text.replace(listener, "你"))

    def first_person(self, text: str, name: str, addressed: bool = True) -> str:
        me = "|".join((re.escape(name), *(("你", "您") if addressed else ())))
        parts, mine, pronoun = [], True, ""
        for sentence in sentences(text):
            opening = re.match(rf"(?:({me})|(?:{pronoun or '[他她]'})(?!们))(?!的)", sentence)
            mine = bool(opening and (opening[1] or mine))
            if mine and (own := re.search(_OWN.format("[他她]"), sentence.replace(name, "我"))):
                pronoun = pronoun or own[0]
                sentence = re.sub(_OWN.format(pronoun), "我", sentence.replace(name, "我"))
            parts.append(
                re.sub(rf"(“[^”]*”)|(?<!迷)(?:{me})", lambda hit: hit[1] or "我", sentence)
            )
        return "".join(parts)

    def confided(self, secret: str, name: str) -> str:
        return secret if "我" in secret else self.first_person(secret, name)

    def observed(self, phrase: str, pronouns: str = "they") -> str:
        return phrase.replace("我", "自己")

    def own(self, phrase: str) -> str:
        return phrase.replace("自己", "我")

    def shared(self, sentence: str) -> str:
        return sentence.replace("他们的", "我们的")

    def predicate(self, phrase: str, name: str) -> str:
        return re.sub("^别", "不", _WISH.sub("", phrase.removeprefix(name))) or phrase

    def is_activity(self, phrase: str) -> bool:
        verbs = re.finditer(self.cue_pattern(sorted(word_class("doing"))), phrase)
        return sum(-1 if self.negation.search(phrase, 0, hit.start()) else 1 for hit in verbs) > 0
