"""The options on offer: shown one action a line, and found again from what the model names."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Option, Parameter
from agentlife.sim.minds.llm import terms
from agentlife.sim.minds.llm.action_ranking import ActionRanking
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, closest, one_of, text, whole
from agentlife.sim.text import intentions, words
from agentlife.sim.text.grammar import definite
from agentlife.sim.text.languages import language
from agentlife.sim.text.sentences import bare, clauses, sentences
from agentlife.sim.world.records import Step, Weighed
from agentlife.worldmaps.text import normalize

_DESCRIBED, _NAMED, _SPOTS_AN_ACTION, _DESTINATIONS = 8, 11, 2, 5
_BODILY = ("sleep", "meal", "morning")  # the tags of what an onlooker cannot mistake
_WITH_OTHERS = ("attend", "attempt")
_MOST_WEIGHED, _BLOCKED_SHOWN = 7, 3
_SHORTEST, _LONGEST = 5, 60  # the minutes that the engine allows an elastic action


class ActionList:
    """A `spot` is what tells one action's options apart: a person, item or occasion, or a place.

    Only the likeliest spots are shown, but any that is on offer is accepted. With a `focus`, the
    actions that have little to do with it are given by name alone, or left out. A few of the
    `blocked` are shown with their obstacle, to be planned after whatever removes it.
    """

    def __init__(
        self,
        page: PromptSections,
        options: Sequence[Option],
        focus: ActionRanking | None = None,
        blocked: Iterable[Option] = (),
    ) -> None:
        self._page, brief = page, page.brief
        sought = (option.target for option in options if option.action == "talk")
        self._people = {*brief.ties, *(seen.name for seen in brief.company), *sought}
        self._named = {*self._people, *brief.carrying, *(each.name for each in brief.occasions)}
        self._near = {focus.place if focus else "", brief.place, brief.persona.works_at}
        self._venues = focus.venues if focus else set()
        self._homes = {place.name for place in brief.places if place.home}
        self._offered: dict[str, list[Option]] = {}
        for option in sorted(options, key=self._remoteness):
            self._offered.setdefault(option.action, []).append(option)
        best = [options[0] for options in self._offered.values()]
        self._blocked = self._most_wanted(blocked, focus)
        if focus:
            focus.lacking = terms.lacking(self._blocked.values())
        ranked = focus.ranked(best) if focus else list(self._offered)
        described = ranked[: _DESCRIBED * page.depth] if focus else ranked
        self.actions = sorted(ranked[: len(described) + _NAMED * page.depth])
        self._shown = {action: self._likeliest(action) for action in sorted(described)}
        self._offered |= {action: [option] for action, option in self._blocked.items()}
        self.actions += self._blocked if self.actions else ()

    def show(self) -> None:
        page, lined = self._page, {*self._shown, *self._blocked}
        others = page.line("also", (each for each in self.actions if each not in lined))
        page.section("actions", [*map(self._line, self._shown), others])
        page.section(
            "blocked",
            (page.line("blocked", self._line(a), why=o.obstacle) for a, o in self._blocked.items()),
        )

    def step_fields(self) -> dict[str, Field]:
        hint = self._page.hint
        spots = [spot for spots in self._shown.values() for spot in spots]
        spots += (spot for spot in map(self._spot, self._blocked.values()) if spot not in spots)
        fields = {
            "do": one_of(self.actions, hint("do")),
            "at": one_of(sorted(spots), hint("at")),
            "min": whole(hint("min")),
            "doing": text(hint("doing")),
            "thought": text(hint("thought")),
        }
        if any(options[0].parameters for options in self._offered.values()):
            fields["with"] = text(hint("with"))
        return fields

    def action(self, given: str) -> str | None:
        described = {options[0].does: action for action, options in self._offered.items()}
        name = closest(given, [*self._offered, *described])
        return name if name is None or name in self._offered else described[name]

    def wording(self, given: str) -> str:
        """The engine's words for doing an action, if they are the same for all its options."""
        options = self._offered.get(self.action(given) or "", ())
        wordings = {option.doing for option in options if "freeform" not in option.tags}
        return wordings.pop() if len(wordings) == 1 else ""

    def step(self, entry: Filled) -> tuple[Step, Option]:
        given = entry.text("do", required=True)
        option, phrase = self._once_taken(given, entry), entry.text("doing", 70)
        action = option.action if option else self.action(given)
        if action is None:
            raise Unusable("no_action", given=given, choices=", ".join(self.actions))
        option = option or self._option(action, entry)
        # Words that tell of another action come with a thought that does too.
        astray = self._tells_of_another(phrase, option)
        step = Step(
            action=action,
            target=option.target,
            place=option.place,
            minutes=entry.whole("min", _SHORTEST, _LONGEST, option.minutes)
            if option.elastic
            else option.minutes,
            doing=option.doing if astray else self._doing(phrase, option),
            thought="" if astray else self._own_words(entry.text("thought")),
            args=option.args | _arguments(option, entry),
            mind="llm",
        )
        return step, option

    def _once_taken(self, action: str, entry: Filled) -> Option | None:
        """What can be picked up can then be given, hidden or put down. The engine has the words."""
        aimed = f"{entry.text('at')} {entry.text('with')}"
        named = (o.target for o in self._offered.get("take", ()) if words.mentions(aimed, o.target))
        if action not in ("give", "hide", "drop") or not (item := next(named, "")):
            return None
        tags, place = self._page.brief.action_tags.get(action, ()), self._page.brief.place
        if action != "give":
            return Option(action, action, "", place, item, item, tags=tags)
        to = next((name for name in sorted(self._people) if words.names_person(aimed, name)), "")
        return (
            Option(action, action, "", "", to, to, tags=tags, args={"item": item}) if to else None
        )

    def _tells_of_another(self, phrase: str, option: Option) -> bool:
        """The log must not show one action under the words of another, on offer or not."""
        for tag in _BODILY:
            sign = self._page.sign(f"doing.{tag}")
            if re.search(sign, phrase, re.IGNORECASE) and tag not in option.tags:
                return not re.search(sign, option.doing)
        if self._page.shows("doing.talk", phrase):
            named = [name for name in self._people if words.names_person(phrase, name)]
            if len(named) > (option.action == "talk") and option.action not in _WITH_OTHERS:
                return True
        said = words.terms(phrase)
        others = (words.terms(options[0].does) for options in self._offered.values())
        borrowed = any(len(said & other) >= min(2, len(said)) for other in others)
        return bool(said) and borrowed and said.isdisjoint(_terms_of(option))

    def _doing(self, phrase: str, option: Option) -> str:
        as_asked = any(map(language(self._page.brief.language).is_activity, phrase.split()))
        unrelated = words.terms(phrase).isdisjoint(_terms_of(option))
        # What a tool turns up, such as which book, is settled later than these words.
        # And who has a thing is too plain a fact to be put in other words.
        if not {"outside", "item"}.isdisjoint(option.tags) or (unrelated and not as_asked):
            return option.doing
        return self.activity(phrase) or option.doing

    def _own_words(self, thought: str) -> str:
        """In place of a thought, a small model copies its menu or persona, or invents a past."""
        persona = (s for line in self._page.system.splitlines() for s in sentences(line))
        lines = {normalize(bare(each)) for each in persona}
        lines |= {normalize(c) for each in self._offered.values() for c in _phrases(each[0].does)}
        copied = any(normalize(bare(each)) in lines for each in sentences(thought))
        known = words.terms(f"{self._page.system} {self._page.body()}")
        invented = self._page.shows("past", thought) and not words.terms(thought) <= known
        return "" if copied or invented else thought

    def activity(self, phrase: str) -> str:
        """The model's words for what is being done, or nothing if they cannot follow a name."""
        brief = self._page.brief
        return _mid_sentence(
            language(brief.language).as_activity(phrase, brief.name, brief.profile.pronouns),
            self._people,
        )

    def weighed(self, steps: Iterable[Step]) -> tuple[Weighed, ...]:
        """A model gives no scores: what it took counts 1, and what it passed over 0."""
        rows: list[Weighed] = []
        for number, step in enumerate(steps):
            others = [self._meaning(action) for action in self._shown if action != step.action]
            rows.append(Weighed(step.doing, 100, self._page.say("line.chosen"), number))
            rows += (Weighed(does, 0, "", number) for does in others[:_MOST_WEIGHED])
        return tuple(rows)

    def _most_wanted(
        self, blocked: Iterable[Option], focus: ActionRanking | None
    ) -> dict[str, Option]:
        """One for each action that is on offer nowhere."""
        nearest: dict[str, Option] = {}
        for option in sorted(blocked, key=self._remoteness):
            if option.action not in self._offered:
                nearest.setdefault(option.action, option)
        ranked = focus.ranked([*nearest.values()]) if focus and nearest else [*nearest]
        return {action: nearest[action] for action in ranked[: _BLOCKED_SHOWN * self._page.depth]}

    def _option(self, action: str, entry: Filled) -> Option:
        options, given = self._offered[action], entry.text("at")
        if not given:
            return options[0]
        brief = self._page.brief
        outer = {place.name: place.inside for place in brief.places}
        for name_of in (
            self._spot,
            lambda option: option.place,
            lambda option: option.label,
            lambda option: option.target,
            lambda option: outer.get(option.place, ""),
        ):
            by_name = {name_of(option): option for option in reversed(options)}
            if name := closest(given, by_name):
                return by_name[name]
        if "freeform" in options[0].tags:  # the referee sends it on to any room that it needs
            return replace(options[0], place=closest(given, outer) or options[0].place)
        if action == "go" and (place := closest(given, (brief.place, *outer))):
            first = options[0]  # a place is not on offer while one is there
            doing = first.doing.replace(definite(first.label), definite(place))
            return replace(first, place=place, label=place, doing=doing)
        everything = [option for options in self._offered.values() for option in options]
        real = [*outer, *self._named, *brief.objects, brief.place]
        real += (name for each in everything for name in (self._spot(each), each.label))
        # A real name in the wrong place is a slip, and is mended where no other reading is left.
        spots = self._likeliest(action)
        obvious = len(spots) == 1 or action not in self._shown
        someone_else = spots[0] in self._people and closest(given, self._people)
        if closest(given, real) and (obvious or entry.last_chance) and not someone_else:
            # What needs no object can be done in any place.
            elsewhere = None if options[0].target else closest(given, outer)
            return replace(options[0], place=elsewhere or options[0].place)
        raise Unusable("no_spot", action=action, given=given, choices=" | ".join(spots))

    def _spot(self, option: Option) -> str:
        aimed = option.target in self._named or (option.target and "item" in option.tags)
        name = option.target if aimed else option.place
        return " / ".join([name, *option.args.values()]) if aimed else name

    def _remoteness(self, option: Option) -> tuple[bool, bool, bool, bool, int]:
        near, home = option.place in self._near, option.place in self._homes
        planned = (option.action, option.place) in self._venues
        return (not planned, not option.own, not near, not home, option.travel)

    def _likeliest(self, action: str) -> list[str]:
        options = self._offered[action]
        spots = list(dict.fromkeys(map(self._spot, options)))
        roams = "move" in options[0].tags or spots[0].partition(" / ")[0] in self._named
        return spots[: (_DESTINATIONS if roams else _SPOTS_AN_ACTION) * self._page.depth]

    def _meaning(self, action: str) -> str:
        """Its wording, with a gap where that names one target out of several."""
        first, *others = self._offered[action]
        if all(option.does == first.does for option in others):
            return first.does
        names = "|".join(re.escape(name) for name in (first.label, *first.args.values()) if name)
        return re.sub(f"(?:the )?(?:{names})", "…", first.does) if names else first.does

    def _line(self, action: str) -> str:
        option = self._offered[action][0]
        wanted = "; ".join(map(_parameter, option.parameters))
        meaning = self._meaning(action)
        does = "" if _is_evident(option, meaning) else f": {meaning}"
        needs = self._page.say("line.parameters", value=wanted) if wanted else ""
        lasts = "" if option.elastic or option.minutes < _SHORTEST else f" ({option.minutes} min)"
        price = terms.terms(self._page, self._page.brief, option)
        if action == "take" and option.place != self._page.brief.place:
            does += f" ({option.place})"
        if option.target and {"sleep", "makeshift"} <= {*option.tags} and option.label not in does:
            does += f" ({option.label})"  # or the model picks something else to lie on
        return f"{action}{does}{lasts}{price}{needs} @ {' | '.join(self._likeliest(action))}"


def _is_evident(option: Option, meaning: str) -> bool:
    """Whether an action's name says as much as its wording, but for the object that it uses."""
    name, said = words.terms(option.action.replace("_", " ")), words.terms(meaning)
    same = normalize(meaning) == normalize(option.action)
    return same or (bool(name & said) and said <= name | words.terms(option.label))


def _terms_of(option: Option) -> frozenset[str]:
    return words.terms(f"{option.does} {option.doing} {option.label}")


def _phrases(does: str) -> tuple[str, ...]:
    return does, *clauses(does)


def _parameter(parameter: Parameter) -> str:
    span = "{}..{}".format(*parameter.span) if parameter.span else ""
    kind = span or "/".join(parameter.choices) or parameter.type
    return f"{parameter.name}{'' if parameter.required else '?'}=<{kind}>"


def _arguments(option: Option, entry: Filled) -> dict[str, str]:
    """`with` holds `name=value; name=value`, or the bare value of the first parameter."""
    wanted = [each for each in option.parameters if each.name not in option.args]
    if not wanted:
        return {}
    written = entry.text("with", 300)
    names = "|".join(re.escape(each.name) for each in wanted)
    bare, *pairs = re.split(rf"(?:^|[;；,，]\s*)({names})\??\s*[=＝]\s*", written)
    given = {wanted[0].name: bare} | dict(zip(pairs[::2], pairs[1::2], strict=True))
    nested = entry.entries("with") or [entry]
    arguments = {}
    for parameter in wanted:
        value = given.get(parameter.name, "").strip(" <>\"'") or nested[0].text(parameter.name)
        if not value and "freeform" in option.tags:
            value = entry.text("doing")
        if "freeform" in option.tags:
            only_the_menu = words.terms(value) <= words.terms(option.does)
            value = "" if only_the_menu else intentions.replaced("attempt.opens", value)
            value = value[:1].lower() + value[1:] if value.partition(" ")[0].istitle() else value
        if parameter.choices:
            value = closest(value, parameter.choices) or ""
        elif parameter.type in ("integer", "number"):
            digits = r"-?\d+" if parameter.type == "integer" else r"-?\d+(?:\.\d+)?"
            value = number[0] if (number := re.search(digits, value)) else ""
        if value and parameter.span:
            value = str(max(parameter.span[0], min(parameter.span[1], int(value))))
        if value:
            arguments[parameter.name] = value
        elif parameter.required:
            raise Unusable("no_argument", action=option.action, wanted=_parameter(parameter))
    return arguments


def _mid_sentence(doing: str, names: Iterable[str]) -> str:
    """`doing` follows a name in the log: "Noor is drafting the column"."""
    doing = doing.rstrip(".。")
    first = doing.partition(" ")[0]
    return doing[0].lower() + doing[1:] if first.istitle() and first not in names else doing
