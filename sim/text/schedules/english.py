"""Times and days as English writes them."""

import re
from collections.abc import Callable

from agentlife.sim.text.schedules import marks
from agentlife.sim.text.schedules.marks import BREAK, DAYS, TIME, UNTIL, Half

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: n for n, word in enumerate((*_COUNTS, "eleven", "twelve"), 1)}
_MINUTES = {"five": 5, "ten": 10, "quarter": 15, "fifteen": 15, "twenty": 20, "thirty": 30}
_MINUTES |= {"twenty five": 25, "half": 30, "forty": 40, "forty five": 45, "fifty": 50}
_LANDMARKS = {"dawn": "6am", "sunrise": "6am", "sunup": "6am", "daybreak": "6am"}
_LANDMARKS |= {"first light": "6am", "cockcrow": "5am", "breakfast": "8am", "lunch": "12:30pm"}
_LANDMARKS |= {"lunchtime": "12:30pm", "teatime": "5pm", "dinner": "7pm", "supper": "7pm"}
_LANDMARKS |= {"dusk": "6pm", "sunset": "6pm", "sundown": "6pm", "dark": "6pm", "late": "10:30pm"}
_LANDMARKS |= {"nightfall": "6pm", "early afternoon": "1:30pm", "the afternoon": "2pm"}
_PARTS = {"dawn": 6, "sunrise": 6, "first thing": 6, "morning": 9, "afternoon": 14, "dusk": 18}
_PARTS |= {"sunset": 18, "evening": 19, "night": 21, "overnight": 21}
_AFTER = {"breakfast": 9, "lunch": 14, "school": 16, "work": 18, "dinner": 20, "supper": 20}
_HALVES: dict[str, Half] = {"a": "am", "p": "pm", "morning": "am", "afternoon": "pm"}
_HALVES |= {"evening": "pm", "night": "late"}
_DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

_NUMBER = rf"(?:\d{{1,2}}|{'|'.join(_NUMBERS)})"
_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
_TO = r"(?: ?[-–—~] ?| (?:to|till?|'til|until|through|thru)(?: to)? )"
_ROUGHLY = r"(?:(?:about|around|roughly|nearly|gone|just after|just before) )?"
_UNITS = r"(?! ?(?:hours?|hrs?|min|days?|nights?|times?|years?|weeks?|miles?|km|of|%|[a-z]+s\b))"
_PART_NAME = "morning|afternoon|evening|night"
_CLOCK = (
    rf"({_NUMBER})(?:[:.h](\d\d))?(?:ish| o'?clock)?"
    rf"(?: ?([ap])(?:\.m\b\.?|m?\b(?<! a))| (?:in the|in|at) ({_PART_NAME})\b)?(?!\w)"
)
_PLAIN_CLOCK = re.sub(r"\((?!\?)", "(?:", _CLOCK)


def mark(sentence: str) -> str:
    return _mark_clauses(_mark_parts(_mark_times(_mark_days(sentence.replace("’", "'")))))


def _sub(pattern: str, new: str | Callable[[re.Match[str]], str], text: str) -> str:
    return re.sub(pattern, new, text, flags=re.IGNORECASE)


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS.get(word.lower(), 1)


def _day(word: str) -> int:
    return _DAY_NAMES.index(word[:3].lower())


def _mark_days(text: str) -> str:
    weekdays, every = marks.days(marks.WEEKDAYS), marks.days(marks.EVERY_DAY)
    text = _sub(r"\bM ?[-–] ?F\b", weekdays, text)
    text = _sub(
        rf"\b({_DAY})\.?{_TO}({_DAY})", lambda h: marks.days_between(_day(h[1]), _day(h[2])), text
    )
    # `sat` and `sun` are days only where they cannot be the verb or the star.
    lone = rf"(?<!the )(?<!has )\b{_DAY}(?! (?:down|up|in|on|by|at the|with)\b)"
    text = _sub(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b(?:'s)?", _mark_day, text)
    text = _sub(lone, _mark_day, text)
    text = _sub(r"\b(?:week ?nights?|school nights?)\b", f"{weekdays} nights", text)
    week = r"(?:week|work|working|school) ?days?|(?:during|in) the week|five days a week"
    text = _sub(rf"\b(?:{week})\b", weekdays, text)
    text = _sub(r"\bweek-?ends?\b", marks.days(marks.WEEKEND), text)
    text = _sub(r"\b(?:six|6) days a week\b", marks.days(range(6)), text)
    daily = r"(?:every|each) ?(?:single )?day|daily|all (?:days|week)|(?:seven|7) days(?: a week)?"
    text = _sub(rf"\b(?:(?:just about|almost|nearly) )?(?:{daily}|most days)\b", every, text)
    text = _sub(r"\bnightly\b", f"{every} nights", text)
    # A comma joins a list of days, unless it parts the days on from the days off.
    text = _sub(rf"(?<=\d\d⟧), (?={DAYS}(?: and {DAYS})? (?:off|free|closed)\b)", "; ", text)
    text = _sub(rf"(?<=⟧)(?:,? (?:and|&|\+|or|plus) (?:on )?|, ?| ?[/&+] ?| )(?={DAYS})", "", text)
    run = rf"(?:{DAYS})+"
    text = _sub(rf"\b(?:including|even) (?:on |at )?{run}|{run} included\b", every, text)
    text = _sub(
        rf"\b(?:(?:on|at|an?|every|each|most|from|only|the|during|over) )+({run})", r"\1", text
    )
    but = "except(?:ing)?(?: for)?|but(?: not| never)?|bar|save|apart from|other than|not|never|no"
    off = (
        r"closed|shut|off|free|(?:not|n't|never|no) (?:works?|open|school|shifts?)|rests?|days? off"
    )
    return _sub(
        rf"(?:(?:does|do|is) ?)?(?:\b(?:{but})|(?:\b|(?=n't))(?:{off}))(?: is|:)? {run}"
        rf"|{run} (?:(?:is|are) (?:\w+ )?(?:days? )?)?(?:off|free|excepted|closed)\b",
        lambda hit: marks.excepted(hit[0]),
        text,
    )


def _mark_day(hit: re.Match[str]) -> str:
    return marks.days([_day(hit[0])])


def _in_figures(text: str) -> str:
    minutes = "|".join(sorted(_MINUTES, key=len, reverse=True)).replace(" ", "[ -]")

    def figures(hour: int, minute: str, sign: int = 1) -> str:
        total = hour * 60 + sign * _MINUTES[minute.lower().replace("-", " ")]
        return f"{total // 60 or 12}:{total % 60:02}"

    text = _sub(r"\b(?:12 |twelve )?(?:noon|midday)\b", "12pm", text)
    text = _sub(r"\b(?:12 |twelve )?midnight\b", "12am", text)
    text = _sub(
        rf"\b(?:a )?({minutes}|half(?= \w))[ -](?:past |after |(?<=half ))({_NUMBER})\b",
        lambda hit: figures(_number(hit[2]), hit[1]),
        text,
    )
    text = _sub(
        rf"\b(?:a )?(quarter|twenty|(?<=at )(?:ten|five)|(?:ten|five)(?= to \w+ (?:till?|until) ))"
        rf" to ({_NUMBER})\b",
        lambda hit: figures(_number(hit[2]), hit[1], -1),
        text,
    )
    text = _sub(
        rf"\b({_NUMBER})[ -](fifteen|twenty|thirty|forty[ -]five|forty|fifty)\b",
        lambda hit: figures(_number(hit[1]), hit[2]),
        text,
    )
    text = _sub(r"\b([01]\d|2[0-4])([0-5][05])(?: ?(?:hours|hrs|h))?\b(?![⟧⟫])", r"\1:\2", text)
    names = "|".join(sorted(_LANDMARKS, key=len, reverse=True))
    return _sub(
        rf"\b(until|till|from|(?:to|at|before|by|with)(?= (?:the )?(?:da|sun|dusk|first|cock)))"
        rf" (?:the )?({names})\b|\b(dawn|sunrise|dusk|sunset)(?={_TO})",
        lambda hit: f"{hit[1] or 'from'} {_LANDMARKS[(hit[2] or hit[3]).lower()]}",
        text,
    )


def _mark_time(written: str) -> str:
    hit = re.fullmatch(_CLOCK, written, re.IGNORECASE)
    assert hit
    hour, minute = _number(hit[1]), int(hit[2] or 0)
    if hour > 24 or minute > 59:
        return written
    half = _HALVES.get((hit[3] or hit[4] or "").lower(), "24" if hit[1][0] == "0" else "")
    return marks.time(hour, minute, half)


def _mark_times(text: str) -> str:
    text = _sub(
        rf"(?:for |spends? )?(?:at least |about )?\b({_NUMBER}|half an|an)[ -]hours?(?: a day)?",
        lambda hit: marks.length(30 if "half" in hit[1].lower() else 60 * _number(hit[1])),
        text,
    )
    text = _sub(r"\ball day(?: long)?|\bspends? \w+ days\b", marks.length(6 * 60), text)
    text = _in_figures(text)
    clock = f"({_PLAIN_CLOCK})"
    for span in (
        rf"\bbetween {_ROUGHLY}{clock} and {clock}",
        rf"(?:\bfrom {_ROUGHLY})?(?<![\w:/⟨⟦⟪]){clock}{_TO}{_ROUGHLY}{clock}(?! ?(?:times|days))",
    ):
        text = _sub(span, lambda hit: _mark_time(hit[1]) + UNTIL + _mark_time(hit[2]), text)
    text = _sub(
        rf"\b(?:until|till?) {_ROUGHLY}{clock}", lambda hit: UNTIL + _mark_time(hit[1]), text
    )
    sure = rf"(?={_NUMBER}(?:[:.h]\d\d| ?[ap]\.?m\b| o'?clock| in the (?:{_PART_NAME})| at night))"
    lead = rf"(?:\b(?:at|by|from|before|after|around|about|is|up|bed|bedtime)\b|@) ?{_ROUGHLY}"

    def single(hit: re.Match[str]) -> str:
        kept = hit[1] if hit[1] and hit[1].lower().startswith(("up", "bed")) else ""
        return kept + _mark_time(hit[2])

    text = _sub(rf"({lead})?(?<![\w:/⟨⟦⟪]){sure}{clock}", single, text)
    return _sub(rf"({lead}){clock}{_UNITS}", single, text)


def _mark_parts(text: str) -> str:
    text = _sub(
        rf"\b(?:(?:early|late|in|at|the|every|each|most|all|on|spends?|his|her|their|my) )*"
        rf"({'|'.join(_PARTS)})s?\b(?! (?:shift|class|school|paper|news|sky))",
        lambda hit: marks.part_of_day(_PARTS[hit[1].lower()]),
        text,
    )
    return _sub(
        rf"\bafter ({'|'.join(_AFTER)})\b",
        lambda hit: marks.part_of_day(_AFTER[hit[1].lower()]),
        text,
    )


def _mark_clauses(text: str) -> str:
    text = _sub(r"[,;](?: and| but)?(?: then)? | (?:and )?then | [-–—] |[()]", BREAK, text)
    # `and` parts two things to do when a time stands on both sides of it, or a verb follows.
    text = _sub(rf"({TIME}[^{BREAK}⟨]*?) (?:and|but|&) (?=[^{BREAK}]*{TIME})", rf"\1{BREAK}", text)
    text = _sub(r" (?:and|but) (?=(?:s?he |they |I |[a-z]+s (?:[a-z]|(?-i:[A-Z]))))", BREAK, text)
    return _sub(r"\b(?:usually|always|often|sharp|afterwards|first|otherwise|only)\b", "", text)
