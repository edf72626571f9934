"""Times and days as Chinese writes them."""

import re
import unicodedata

from agentlife.sim.text.schedules import marks
from agentlife.sim.text.schedules.marks import BREAK, DAYS, TIME, UNTIL, Half

_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_DAY_NUMBERS = {name: n for n, name in enumerate("一二三四五六日")} | {"天": 6}
_DAY_NUMBERS |= {str(n + 1): n for n in range(7)}
_DOUBLE_HOURS = "子丑寅卯辰巳午未申酉戌亥"
_PARTS = dict.fromkeys(("凌晨", "天不亮", "天亮", "黎明", "拂晓", "清晨", "清早", "一早"), 6)
_PARTS |= dict.fromkeys(("早上", "早晨", "上午", "白天"), 9) | {"中午": 12, "晌午": 12}
_PARTS |= {"下午": 14, "午后": 14, "午饭后": 14, "放学后": 16, "傍晚": 18, "黄昏": 18, "下班后": 18}
_PARTS |= dict.fromkeys(("晚上", "晚间", "每晚", "入夜", "晚饭后"), 19)
_PARTS |= dict.fromkeys(("夜里", "夜间", "深夜", "半夜", "每夜", "午夜"), 21)
_SHORT_PARTS = {"早": 9, "朝": 9, "晨": 9, "晚": 19, "夜": 21}
_ASIDES = "[()]|常常|一般|通常|总是|只有|固定|都是?(?:这样|如此)"
_LANDMARKS = {"正午": "12:00", "日出": "早上6点", "日落": "下午6点", "天黑": "下午6点"}

_HOUR = r"(?:\d{1,2}|二十[一二三四]?|十[一二三四五六七八九]?|[零一二两三四五六七八九])"
_MINUTE = r"(?:\d{1,2}|[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九])"
_PART = "|".join(sorted(_PARTS | _SHORT_PARTS, key=len, reverse=True))
_WEEK = "(?:周|星期|礼拜)"
_DAY = "[一二三四五六日天1-7]"
_TO = r" ?(?:到|至|[-–—~]+) ?"
_CLOCK = re.compile(
    rf"(?:第二天|次日|隔天|翌日)?(?:({_PART}) ?)?(?<![周期拜\d])({_HOUR})"
    rf"(?:[点时](?![也都儿点心])(?:(半)|([一三])刻|({_MINUTE})分?)?|:(\d\d))(?:钟|整|多|左右|前|准时)*"
)


def mark(sentence: str) -> str:
    text = _mark_days(_mark_times(unicodedata.normalize("NFKC", sentence)))
    text = re.sub("|".join(_PARTS), lambda hit: marks.part_of_day(_PARTS[hit[0]]), text)
    text = re.sub("[,;、]|然后|接着", BREAK, re.sub(_ASIDES, "", text))
    # Two times with words between them, and no `until`, belong to two things.
    return re.sub(rf"({TIME}[^{BREAK}{UNTIL}⟨⟦]+)(?={TIME})", rf"\1{BREAK}", text)


def _number(written: str) -> int:
    if written.isdigit():
        return int(written)
    tens, ten, units = written.rpartition("十")
    return (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(units[-1:], 0)


def _mark_time(hit: re.Match[str]) -> str:
    part, hour, thirty, quarters, minutes, figures = hit.groups()
    minute = (
        30 if thirty else 15 * _number(quarters) if quarters else _number(minutes or figures or "0")
    )
    if _number(hour) > 24 or minute > 59:
        return hit[0]
    near = (_PARTS | _SHORT_PARTS).get(part, 0)
    half: Half = "late" if near >= 19 else "pm" if near >= 12 else "am" if near else ""
    if hour[0] == "0" or (near == 12 and _number(hour) > 9):
        half = "24"
    return marks.time(_number(hour), minute, half)


def _mark_times(text: str) -> str:
    def lasting(hit: re.Match[str]) -> str:
        unit = 120 if hit[2] == "时辰" else 60
        return marks.length(unit // 2 if hit[1] == "半" else unit * _number(hit[1]))

    text = re.sub(rf"({_HOUR}|半)个?(小时|钟头|时辰)", lasting, text)
    text = re.sub("一?整天|全天", marks.length(6 * 60), text)
    text = text.replace("996", "周一到周六早九晚九")
    text = re.sub(rf"[早朝]({_HOUR})晚({_HOUR})(?![点:\d])", r"早\1点到晚\2点", text)
    text = re.sub(rf"晚({_HOUR})[早朝]({_HOUR})(?![点:\d])", r"晚\1点到早\2点", text)
    text = re.sub(
        rf"(?<![上下中正])([{_DOUBLE_HOURS}])时(?![间候])",
        lambda hit: f"{(2 * _DOUBLE_HOURS.index(hit[1]) - 1) % 24:02}:00",
        text,
    )
    text = re.sub("([二三四五])更天?", lambda hit: f"{(17 + 2 * _DIGITS[hit[1]]) % 24:02}:00", text)
    text = re.sub(r"(?:中午|晌午)(?=就?[收回下关放]|[之以]?前(?!后))", "中午12点", text)
    text = re.sub(rf"({'|'.join(_LANDMARKS)})(?!{_HOUR})", lambda hit: _LANDMARKS[hit[1]], text)
    text = re.sub(rf"(?<=[到至])(?:(中午|晌午)|午夜|半夜)(?!{_HOUR})", _noon_or_midnight, text)
    text = re.sub(rf"(?<![周期拜\d:])({_HOUR})(?={_TO}{_HOUR}点)(?<![点十].)", r"\1点", text)
    text = _CLOCK.sub(_mark_time, text)
    text = re.sub(rf"(?:一直|直)?{_TO}(?={TIME})", UNTIL, text)
    return re.sub(f"从(?={TIME})", "", text)


def _noon_or_midnight(hit: re.Match[str]) -> str:
    return "中午12点" if hit[1] else "00:00"


def _mark_days(text: str) -> str:
    text = re.sub(
        rf"每?{_WEEK}({_DAY}){_TO}{_WEEK}?({_DAY})",
        lambda hit: marks.days_between(_DAY_NUMBERS[hit[1]], _DAY_NUMBERS[hit[2]]),
        text,
    )
    text = re.sub(
        rf"[每一]{_WEEK}(?:上|干|工作)?([五六七])天(?:班)?",
        lambda hit: marks.days(range(_DIGITS[hit[1]])),
        text,
    )
    daily = "(?:每[天日]|天天|日日)(?:都是?)?(?:如此|这样)?|全年无休|常年不休"
    text = re.sub(daily, marks.days(range(7)), text)
    text = re.sub(
        rf"(?:每逢?|逢)?个?{_WEEK}({_DAY}(?:[、和及与/]?[一二三四五六日1-7])*)",
        lambda hit: marks.days(_DAY_NUMBERS[name] for name in re.findall(_DAY, hit[1])),
        text,
    )
    text = re.sub(
        "每?个?(?:工作日|上学日|上[学班]的日子|平日|平时|周中|周内|做五休二)",
        marks.days(marks.WEEKDAYS),
        text,
    )
    text = text.replace("周末双休", "双休").replace("单休", marks.excepted(marks.days([6])))
    text = re.sub("(?:每逢?个?)?(?:周末|双休日)", marks.days(marks.WEEKEND), text)
    text = text.replace("双休", marks.excepted(marks.days(marks.WEEKEND)))
    text = re.sub(rf"(?<=⟧)(?:[、和及与/ ]|,(?!⟦0123456|⟦-|{DAYS}[休歇不]))(?={DAYS})", "", text)
    run = rf"(?:{DAYS})+"
    off = "除外|休息|休|歇业|歇|闭馆|闭店|放假|不(?:上[班课学]|开门?|营业|出[摊车工]|干活|去)"
    return re.sub(
        rf"除了?{run}(?:[以之]?外)?|{DAYS}(?<!⟦0123456⟧)(?:{DAYS})*(?:{off})",
        lambda hit: marks.excepted(hit[0]) + " ",
        text,
    )
