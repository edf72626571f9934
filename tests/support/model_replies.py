"""Plausible replies, made from a prompt's text alone. No language model is involved."""

import re
import tomllib
from pathlib import Path
from random import Random

from agentlife.sim.text.messages import load_messages

PACKAGE = "agentlife.sim.minds.llm"
SENTENCES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

REMEDIES = {
    "food": ("cook", "snack", "find_food"),
    "energy": ("nap", "rest"),
    "hygiene": ("wash", "freshen_up"),
    "social": ("talk", "chat_online", "write_letter"),
    "fun": ("watch_tv", "read_book", "read_news", "rest"),
}
PASTIMES = ("read_news", "watch_tv", "read_book", "rest", "search", "talk", "go", "toilet")
# From a capable model's replies: how long a step lasts (half of this in English), and the lines
# of its conversations.
STEP_MINUTES, TALK_LINES = 28, (2, 2, 4, 4, 5, 5)
# Minutes after the start of the day, and what to do then.
DAY = (
    (0, "wash"), (30, "cook"), (75, "work"), (300, "cook"), (360, "work"),
    (570, "go"), (660, "cook"), (720, "talk"), (810, "watch_tv"),
)  # fmt: skip


class Reading:
    """A prompt, taken apart again."""

    def __init__(self, system, user):
        self.system, self.user = system, user
        self.language = "zh" if load_messages(PACKAGE, "zh").say("reply.form") in user else "en"
        self.book = load_messages(PACKAGE, self.language)
        self.form = user.partition(self.book.say("reply.form"))[2].strip().partition("\n")[0]
        self.keys = set(re.findall(r'"(\w+)":', self.form))
        self.dice = Random(system + user)
        self.actions = {
            re.match(r"[^:(@[]+", line)[0].strip(): line.rpartition(" @ ")[2].split(" | ")
            for line in self.section("actions")
            if " @ " in line
        }
        anywhere = next(iter(self.actions.values()), [""])[:1]
        for name in filter(None, re.split(", |、", self.line("also").get("value", ""))):
            self.actions[name] = anywhere
        self.lines = {
            re.match(r"[^:(@[]+", line)[0].strip(): line.partition(" -- ")[0]
            for line in (*self.section("actions"), *self.section("blocked"))
            if " @ " in line
        }
        self.blocked = {
            name: line.rpartition(" @ ")[2].split(" | ")
            for name, line in self.lines.items()
            if name not in self.actions
        }
        self.memories = {
            int(match[1]): match[2]
            for title in ("lately", "memories", "evidence", "insights")
            for line in self.section(title)
            if (match := re.match(r"(\d+)\. (.*)", line))
        }

    def section(self, title):
        heading = re.escape(f"# {self.book.say(f'title.{title}')}\n")
        end = "|".join(re.escape(self.book.say(f"reply.{key}")) for key in ("form", "quoted"))
        bodies = re.findall(rf"{heading}(.*?)(?=\n# |\n(?:{end}))", self.user, re.DOTALL)
        return [line for body in bodies for line in body.splitlines()]

    def line(self, key):
        """The fields of the wording's `line.<key>`, if the prompt has that line."""
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*)", re.escape(self.template(key)))
        match = re.search(f"^{pattern}$", f"{self.system}\n{self.user}", re.MULTILINE)
        return match.groupdict() if match else {}

    def template(self, key):
        return self.book.variants(f"line.{key}")[0]

    def says(self, key):
        return self.template(key).partition("{")[0] in self.user

    def needs(self):
        return (self.line("needs") or self.line("needs_by")).get("value", "")

    def need(self, name):
        label = self.book.variants(f"need.{name}")[0]
        match = re.search(rf"{label} (\d+)", self.needs())
        return int(match[1]) if match else 100

    def terms(self, action):
        """What its line says that an action costs and gives, by label."""
        return numbers_in(next(iter(re.findall(r" \[(.*?)\]", self.lines.get(action, ""))), ""))

    def best_for(self, label, actions):
        helpful = [action for action in actions if self.terms(action).get(label, 0) > 0]
        return max(helpful, key=lambda action: self.terms(action)[label], default=None)

    def sentence(self, key, **fields):
        return self.dice.choice(SENTENCES[self.language][key]).format_map(fields)

    def gist(self, number=None):
        """A few words of one of the memories."""
        if not self.memories:
            return self.sentence("nothing")
        text = self.memories[number or self.dice.choice(list(self.memories))]
        text = re.sub(r"^[(（][^)）]*[)）] ?|[«»\"“”]", "", text).rstrip(".。")
        return text[:28] if self.language == "zh" else " ".join(text.split()[:16])

    def chance(self, share):
        return self.dice.random() < share


def numbers_in(text):
    found = re.findall(r"([^,，、:：()（）]+?) ([-+]?\d+)(?=$|[,，、]| \()", text)
    return {label.strip(): int(number) for label, number in found}


def reply_to(system, user):
    """A reply with the fields that the prompt's last line asks for, or None if it asks for none."""
    prompt = Reading(system, user)
    if not prompt.form:
        return None
    writers = {
        "say": _line, "insights": _insights, "chance": _resolution, "told": _resolution,
        "answer": _testimony, "option": _way_out, "incident": _invention,
        "steps": _decision, "plan": _decision, "species": _persona, "choice": _pick,
    }  # fmt: skip
    writer = next((writer for key, writer in writers.items() if key in prompt.keys), _small_jobs)
    written = _riders(prompt) | writer(prompt)
    outermost = re.findall(r'"(\w+)":', re.sub(r"\[\{.*?\}\]", "", prompt.form))
    return {key: written[key] for key in outermost}


def _pick(prompt):
    offers = [line[2:] for line in prompt.section("offers") if line.startswith("- ")]
    return {"choice": prompt.dice.choice(offers)}


def _riders(prompt):
    undecided = prompt.book.say("stance.heard")
    invitations = [
        line.partition(" @ ")[0] for line in prompt.section("occasions") if undecided in line
    ]
    goals = [line for line in prompt.section("goals") if re.search(r"\((9\d)%\)", line)]
    going = prompt.chance(0.6)
    return {
        "thought": prompt.sentence("thought"),
        "rate": [prompt.dice.randint(3, 8) for _ in prompt.section("lately")],
        "in_mind": prompt.sentence("in_mind", gist=prompt.gist()),
        "note": prompt.sentence("note", gist=prompt.gist()) if prompt.chance(0.3) else "",
        "done": [int(line[1]) for line in goals],
        "dropped": [],
        "heed": True,
        "keep_from": "",
        "new_goal": prompt.sentence("goal") if prompt.chance(0.3) else "",
        "accept": invitations if going else [],
        "decline": [] if going else invitations,
    }


def _decision(prompt):
    day = prompt.line("day")
    reacting = prompt.book.say("task.react", most=0)[:12] in prompt.user
    most = int(re.search(r"(\d+) at most|至多写?(\d+)", prompt.user).expand(r"\1\2"))
    whisper = prompt.line("whisper").get("value")
    pressed = min(numbers_in(prompt.line("needs").get("value", "")).values(), default=100) < 30
    carries_on = reacting and not whisper and not pressed and prompt.chance(0.2)
    written = {
        "steps": [] if carries_on else _finer(prompt, _stretch(prompt)[:most], most),
        "plan": [],
    }
    if day:
        written["plan"] = _day(prompt, _minute(day["start"]), _minute(day["end"]))
    elif whisper:
        now = prompt.line("where")
        block = {"from": now["when"][-5:], "what": whisper, "at": now["value"], "do": "rest"}
        written["plan"] = [block]
    return written


def _day(prompt, start, end):
    places = [line.partition(": ")[0] for line in prompt.section("places")] or [""]
    length = (end - start) % 1440 or 1440
    work = prompt.line("works_at").get("value")
    blocks = {}
    for after, action in DAY:
        spots = [spot for spot in prompt.actions.get(action, ()) if spot in places]
        place = prompt.dice.choice(places) if action in ("go", "talk") else (spots or places)[0]
        if after < length:
            blocks[after] = (action, work if action == "work" and work else place)
    for line in prompt.section("occasions"):
        today = re.match(r".* @ (.*?)[,，] ?(\d\d:\d\d)", line)
        if today and prompt.book.say("stance.declined") not in line:
            at = (_minute(today[2]) - start) % 1440
            blocks = {after: each for after, each in blocks.items() if not 0 <= after - at < 90}
            blocks[at] = ("attend", today[1])
    return [
        {
            "from": "{:02}:{:02}".format(*divmod((start + after) % 1440, 60)),
            "what": _block(prompt, action),
            "at": place,
            "do": action if action in prompt.actions or not prompt.section("places") else "",
        }
        | ({"goal": int(action == "work")} if "goal" in prompt.keys else {})
        for after, (action, place) in sorted(blocks.items())
    ]


def _block(prompt, action):
    """Half of the chores are worded as on every day. The rest of the plan is today's own."""
    usual = _activity(prompt, action)
    if action in ("wash", "cook", "watch_tv") and prompt.chance(0.5):
        return usual
    day = prompt.line("where")["when"]
    return f"{usual} ({re.search(r'[0-9]+', day)[0]})"


def _stretch(prompt):
    """Steps for each numbered block in the time to be filled, or a few for the block in hand."""
    plan, fill = prompt.section("plan") or [""], prompt.line("fill")
    if not fill:
        return _steps(prompt, plan[0], prompt.dice.choice((1, 1, 2, 3)) * STEP_MINUTES)
    start, steps = _minute(fill["start"]), []
    left = (_minute(fill["end"]) - start) % 1440
    for number, block in enumerate([b for b in plan if re.match(r"P\d", b)] or plan[:1], 1):
        end = re.search(r"-(\d\d:\d\d)", block)
        minutes = min(left, (_minute(end[1]) - start) % 1440) if end else left
        for step in _steps(prompt, block, minutes, first=number == 1):
            steps.append({"in": number} | step if "in" in prompt.keys else step)
        start, left = start + minutes, left - minutes
    return steps


def _finer(prompt, steps, most):
    """In English, what has no fixed length is split in two, as far as the limit allows."""
    spare, finer = (most - len(steps)) * (prompt.language == "en"), []
    for step in steps:
        splits = spare > 0 and step["do"] in ("work", "go", "rest", "attend", "watch_tv")
        finer += [step | {"min": STEP_MINUTES // 2}] * 2 if splits else [step]
        spare -= splits
    return finer


def _steps(prompt, block, minutes, first=True):
    sentences = SENTENCES[prompt.language]["activity"]
    planned = [name for name, texts in sentences.items() if any(text in block for text in texts)]
    wanted = [
        next((action for action in remedies if action in prompt.actions), None)
        for need, remedies in REMEDIES.items()
        if prompt.need(need) < (25 if need == "energy" else 40)
    ]
    wanted = [*_by_the_terms(prompt), *wanted] if first else []
    pastimes = [each for each in PASTIMES if each in prompt.actions] or list(prompt.actions)
    main = next((each for each in planned if each in prompt.actions), None)
    count = max(1, round(minutes / STEP_MINUTES))
    while len(wanted := [each for each in wanted if each]) < count and pastimes:
        lasting = main in ("work", "attend", "watch_tv") and prompt.chance(0.85)
        fresh = main and main not in wanted
        wanted.append(main if lasting or fresh else prompt.dice.choice(pastimes))
    if "attempt" in prompt.actions and prompt.chance(0.1):
        wanted[-1:] = ["attempt"]
    if prompt.says("bedtime"):
        wanted = [each for each in ("sleep", "nap") if each in prompt.actions][:1] or wanted
    return [_step(prompt, action, block.rpartition(" @ ")[2]) for action in wanted[:count]]


def _by_the_terms(prompt):
    """For each low need, the action said to meet it, after any that earns its price."""
    means = numbers_in(prompt.line("means").get("value", ""))
    needs = numbers_in(prompt.line("needs").get("value", ""))
    for need in sorted((need for need in needs if needs[need] < 45), key=needs.get):
        if action := prompt.best_for(need, prompt.actions):
            yield action
        elif action := prompt.best_for(need, prompt.blocked):
            for label, change in prompt.terms(action).items():
                short = -change - means.get(label, -change)
                if short > 0 and (earner := prompt.best_for(label, prompt.actions)):
                    yield from [earner] * -(-short // prompt.terms(earner)[label])
                    yield action
                    break


def _step(prompt, action, place):
    spots = (prompt.actions | prompt.blocked)[action]
    span = re.search(r"amount=<(-?\d+)\.\.(-?\d+)>", prompt.lines.get(action, ""))
    amount = f"amount={prompt.dice.randint(int(span[1]), int(span[2]))}" if span else ""
    anywhere = prompt.dice.choice(spots) if action in ("go", "talk") else spots[0]
    doing = _activity(prompt, action)
    step = {
        "do": action,
        "at": place if place in spots else anywhere,
        "min": STEP_MINUTES,
        "doing": doing,
        "thought": prompt.sentence("step_thought"),
        "with": doing if action == "attempt" else amount,
        "goal": 0,
    }
    sketch = prompt.form.partition('"steps":')[2].partition("}")[0]
    return {key: value for key, value in step.items() if f'"{key}":' in sketch}


def _activity(prompt, action):
    known = SENTENCES[prompt.language]["activity"]
    return prompt.dice.choice(known.get(action) or known["other"])


def _line(prompt):
    turn = len(prompt.section("talk")) - 1
    secret = prompt.book.say("memory.secret", text="")
    confides = prompt.chance(0.05)
    tellable = [n for n, text in prompt.memories.items() if confides or secret not in text]
    told = [prompt.dice.choice(tellable)] if tellable and prompt.chance(0.4) else []
    words = prompt.sentence("tell", gist=prompt.gist(told[0])) if told else prompt.sentence("chat")
    words += prompt.sentence("afterthought")
    while words in prompt.user:
        words += prompt.sentence("afterthought")
    declines = prompt.says("met") and prompt.chance(0.15)
    place = prompt.line("where").get("value", "")
    meeting = {"name": prompt.sentence("meeting"), "at": place, "from": "17:00", "days": 1}
    meeting["private"] = False
    lengths = [lines for lines in TALK_LINES if lines > turn]
    return {
        "say": "" if declines else words,
        "candour": "open",
        "act": "tell" if told else "chat",
        "deed": "",
        "promises": [],
        "tone": prompt.dice.choice(("warm", "plain", "plain")),
        "tells": told,
        "names": [],
        "liking": prompt.dice.randint(-1, 4),
        "view": prompt.sentence("view") if prompt.chance(0.3) else "",
        "meet": [meeting] if prompt.chance(0.02) else [],
        "leave": not prompt.section("duty")
        and prompt.dice.choice(lengths or [turn + 1]) == turn + 1,
    }


def _insights(prompt):
    numbers = list(prompt.memories)
    liked = re.split(r", |、", prompt.line("usual_actions").get("value", ""))
    insights = []
    for _ in range(prompt.dice.choice((2, 3))):
        evidence = prompt.dice.sample(numbers, min(len(numbers), 2))
        text = prompt.sentence("insight", gist=prompt.gist(next(iter(evidence), None)))
        seek = prompt.dice.choice(liked) if prompt.chance(0.3) else ""
        insights.append({"text": text, "from": evidence, "weight": 6, "seek": seek, "avoid": ""})
    questions = prompt.dice.sample(SENTENCES[prompt.language]["question"], 3)
    return {"questions": questions, "insights": insights, "self": prompt.sentence("self")}


def _resolution(prompt):
    name = prompt.line("attempt").get("name", "")
    return {
        "chance": 70,
        "effects": [{"kind": "need", "subject": "fun", "to": "", "amount": 10, "hours": 0}],
        "told": prompt.sentence("success" if prompt.says("worked") else "failure", name=name),
    }


def _persona(prompt):
    """An unremarkable adult, whatever the description says."""
    who = {"pronouns": "unknown", "species": "human", "stage": "adult", "manner": "plain"}
    lists = {key: [] for key in ("traits", "likes", "dislikes", "timetable", "ties", "misdeeds")}
    return who | lists | {"has_job": True}


def _testimony(prompt):
    known = bool(prompt.memories)
    scale, choices = prompt.line("scale"), prompt.line("choices").get("value", "").split(" | ")
    values = range(int(scale["low"]), int(scale["high"]) + 1) if scale else choices
    answer = prompt.sentence("tell", gist=prompt.gist(int(known)))
    return {"answer": answer, "knows": known, "value": prompt.dice.choice(values)}


def _way_out(prompt):
    options = re.search(r'"option":<(.*?)>', prompt.form)[1].split("|")
    return {"thought": prompt.sentence("thought"), "option": prompt.dice.choice(options)}


def _invention(prompt):
    title, incident = prompt.sentence("incident").split("|")
    plain = {"aim": "-", "breaks": "-", "changes": "-", "by": 0}
    return {"title": title, "incident": incident, "feeling": title, "mood": 5, **plain}


def _small_jobs(prompt):
    """A tool's consultations, and a procedure's controller."""
    actors = re.search(r'"next":<(.*?)>', prompt.form)
    spoken = prompt.section("talk")
    text = " ".join(prompt.section("text")).strip("«»")
    gist = text[:60] if prompt.language == "zh" else " ".join(text.split()[:14])
    if prompt.book.say("hint.code") in prompt.form:
        written = "def solve(*given):\n    return None"
    else:
        written = prompt.sentence("tell", gist=gist.replace("«", "").replace("»", ""))
    return {
        "pick": prompt.dice.randint(1, max(len(prompt.section("offers")), 1)),
        "keep": written,
        "weight": 4,
        "text": written,
        "holds": int(len(spoken) >= 4 and prompt.chance(0.4)),
        "next": actors and min(actors[1].split("|"), key=lambda name: "".join(spoken).count(name)),
        "add": [],
    }


def _minute(time):
    return int(time[:2]) * 60 + int(time[3:5])
