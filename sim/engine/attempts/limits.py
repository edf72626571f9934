"""Whether an attempt can have an effect, and the words for it. Both follow from the scene alone."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Effect
from agentlife.sim.engine.questions.scene import Scene
from agentlife.sim.text.grammar import definite, reported
from agentlife.sim.text.intentions import found, replaced
from agentlife.sim.text.languages import LANGUAGES
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.words import mentions, names_person, terms
from agentlife.worldmaps.text import clean, normalize

BEST_CHANCE, MOST_EFFECTS, MOST_NEED, MOST_FEELING = 95, 3, 15, 10
SOONEST_DELIVERY, LONGEST_WAIT, LONGEST_STAY = 3, 72, 6
_MOST_CARRIED, _LONGEST_NAME, _LONGEST_WORDS, _WILLING = 8, 40, 200, 50

# The words of the rules' vocabulary, and `enter`, `put_down`, `need` and `transfer` besides.
# Others here stand for those that are left out, or they are not an actor's to bring about.
LEFT_OUT = (
    "restore_object", "add_liking", "reveal", "set_straight", "advance_project", "leave_world",
    "confide", "hand_to", "lose_item", "move_away", "adopt",
)  # fmt: skip
_TO_SOMEONE_HERE = (
    "give_item", "please", "upset", "add_trust", "set_tie", "owe", "lead", "rethink", "court",
    "part_from",
)  # fmt: skip
_TO_ANYONE_HERE = ("feel", "give_goal", "convince", "dissuade")
_PARTING = ("use_up_item", "give_item", "put_down")
_REACTIONS = ("feel", "please", "upset", "add_trust", "rethink")
_IN_WORDS = (
    "make_item", "build_object", "visit", "feel", "give_goal", "drop_goal", "start_claim",
    "start_rumour", "rethink", "lead", "send_message", "host_evening",
)  # fmt: skip
KINDS = tuple(dict.fromkeys((
    "enter", "need", "transfer", "use_up_item", "take_item", "put_down", "find_hidden",
    "break_object", "mend_object", "place_object", "lose_job", "regain_job",
    *_TO_SOMEONE_HERE, *_TO_ANYONE_HERE, *_IN_WORDS,
)))  # fmt: skip
# A home-made bed can be slept on, as badly as a sofa.
_HOME_MADE = {"bed": "sofa"} | {
    kind: kind for kind in ("sofa", "chair", "bench", "table", "desk", "counter")
}
_TIES = ("acquaintance", "friend")


class Impossible(Exception):
    """`reason` is a key under `attempt.cannot`. Its words give nothing hidden away."""

    def __init__(
        self, reason: str, name: str = "", choices: Iterable[str] = (), amount: int = 0
    ) -> None:
        self.reason, self.name, self.choices, self.amount = reason, name, tuple(choices), amount

    @property
    def is_final(self) -> bool:
        """Whether the world stands in the way, so that no other wording of the effect would do."""
        return self.reason in ("nothing_found", "too_dear", "one_order", "one_guest", "fixture")

    def words(self, language: str) -> str:
        book = load_messages("agentlife.sim.engine", language)
        return book.say(f"attempt.cannot.{self.reason}", name=self.name, n=self.amount)


def checked(effects: Sequence[Effect], scene: Scene) -> tuple[Effect, ...]:
    """The effects with their true names and within their limits, if every one is possible."""
    done: list[Effect] = []
    for effect in [each for each in effects if each.kind == "enter"][:1] or effects[:MOST_EFFECTS]:
        if not (len(effects) > 1 and _is_beside_the_point(effect, scene)):
            done.append(_one(effect, scene))
            scene = _after(done[-1], scene)
    shown = scene.currencies or any(effect.kind in ("give_item", "enter") for effect in done)
    if not shown and found("promise.hands_money", scene.what):
        raise Impossible("no_money")
    if any(effect.kind in ("make_item", "build_object") for effect in done):
        done += _used_up(done, scene)
    if found("attempt.leaves", scene.what) and all(effect.kind != "enter" for effect in done):
        left = (name for name in scene.carried if terms(name) <= terms(scene.what))
        done += [Effect("put_down", name) for name in left if terms(name)]
    for order in (effect for effect in done if effect.kind == "place_object"):
        paid = any(e.kind == "transfer" and e.amount > 0 and not e.to for e in done)
        if scene.currencies and not (paid or order.subject in scene.prices):
            raise Impossible("unpaid")
    priced = any(e.kind == "place_object" and e.subject in scene.prices for e in done)
    return tuple(e for e in done if not (priced and e.kind == "transfer" and not e.to))


def told(effects: Sequence[Effect], scene: Scene, language: str) -> list[str]:
    """A sentence for each checked effect that an onlooker could see."""
    book, lines = load_messages("agentlife.sim.engine", language), []

    def the(name: str) -> str:
        return book.say("the", name=name) if definite(name) != name else name

    parted_with = {each.subject for each in effects if each.kind in _PARTING}
    for effect in effects:
        kind, subject = effect.kind, effect.subject
        if kind in ("make_item", "take_item") and subject in parted_with:
            continue
        if kind == "send_message" and effect.to in scene.present:
            continue  # nothing is sent, and the words have a line of their own
        if kind == "transfer":
            kind = "take" if effect.amount < 0 else "pay" if effect.to else "spend"
            subject = scene.labels.get(subject, subject)
        elif kind == "find_hidden":
            subject = book.join(map(the, scene.hidden))
        elif kind == "place_object":
            subject = scene.labels[subject]
        elif kind == "build_object" and effect.to == _HOME_MADE["bed"]:
            kind = "build_bed"
        if f"attempt.does.{kind}" in book:
            fields = {
                "what": subject,
                "thing": the(subject),
                "to": reported(effect.to, scene.actor),
            }
            amount = abs(effect.amount)
            lines.append(book.say(f"attempt.does.{kind}", name=scene.actor, n=amount, **fields))
        price = scene.prices.get(effect.subject, {}) if kind == "place_object" else {}
        costs = ((scene.labels.get(name, name), n) for name, n in price.items())
        lines += (book.say("attempt.does.spend", n=n, what=what) for what, n in costs)
    return lines


def _is_beside_the_point(effect: Effect, scene: Scene) -> bool:
    """The reaction of someone who has left, or a cost in a world that counts no money."""
    if effect.kind in _REACTIONS:
        return bool(_named(effect.to, scene.absent))
    spent = effect.kind == "transfer" and effect.amount > 0 and not effect.to
    return spent and not (scene.currencies or scene.holdings.get(scene.actor))


def _one(effect: Effect, scene: Scene) -> Effect:
    kind, subject, to = effect.kind, clean(effect.subject, _LONGEST_WORDS), effect.to
    amount = max(-MOST_FEELING, min(MOST_FEELING, effect.amount))
    hours = max(0, min(LONGEST_WAIT, effect.hours))
    if kind not in KINDS:
        raise Impossible("impossible")
    if kind in _TO_SOMEONE_HERE:
        to = _among(to or subject, scene.present)
    elif kind in _TO_ANYONE_HERE:
        to = _among(to or scene.actor, (scene.actor, *scene.present))
    if kind in _IN_WORDS:
        _keep_secrets(subject, scene)
    match kind:
        case "enter":
            subject = _among(subject, scene.rooms)
        case "need":
            subject = _among(subject, scene.needs)
            amount = max(-MOST_NEED, min(MOST_NEED, effect.amount))
        case "transfer":
            return _transfer(effect, scene)
        case "please" | "upset":
            amount = abs(amount) or MOST_FEELING // 2
        case "owe":
            amount = max(0, effect.amount)
        case "make_item":
            subject = _newly_made(kind, subject, scene)
        case "build_object":
            subject, to = _newly_made(kind, subject, scene), _built_as(subject, to, scene)
        case "use_up_item" | "give_item" | "put_down":
            subject = _among(subject, scene.carried)
        case "take_item":
            subject = _among(subject, scene.lying)
        case "find_hidden" if not scene.hidden:
            raise Impossible("nothing_found")
        case "break_object" | "mend_object":
            subject = _among(subject, scene.objects)
            if (scene.objects[subject] == "broken") == (kind == "break_object"):
                raise Impossible("needless")
        case "place_object":
            subject = _ordered(subject, scene)
            hours = scene.waits.get(subject, max(SOONEST_DELIVERY, hours))
        case "send_message":
            to = _addressee(clean(to, _LONGEST_NAME), scene)
        case "visit":
            subject = clean(subject, _LONGEST_NAME)
            if _named(subject, (scene.actor, *scene.present, *scene.absent)):
                raise Impossible("lives_here", subject)
            if kind in scene.awaited:
                raise Impossible("one_guest")
            amount = max(1, min(LONGEST_STAY, effect.amount or LONGEST_STAY // 2))
        case "convince" | "dissuade":
            subject = _shown_to_be(kind == "convince", subject, to, scene)
        case "court" if to not in scene.courtable:
            raise Impossible("impossible")
        case "part_from" if to not in scene.partners:
            raise Impossible("needless")
        case "set_tie":
            subject = _among(subject, _TIES)
            if subject != "acquaintance" and scene.present[to] < _WILLING:
                raise Impossible("unwilling", to)
    return Effect(kind, subject, to, amount, hours)


def _addressee(name: str, scene: Scene) -> str:
    """Somebody in the world, or an outsider whom the attempt itself names."""
    people = (*scene.absent, *scene.present)
    if known := _named(name, people) or next((n for n in people if names_person(name, n)), ""):
        return known
    outsider = terms(name) & terms(scene.what) and not names_person(name, scene.actor)
    return name if outsider else _among(name, people)


def _used_up(done: Sequence[Effect], scene: Scene) -> list[Effect]:
    """What a thing is made out of goes into it, and furniture cannot."""
    spent, effects = {each.subject for each in done if each.kind == "use_up_item"}, []
    for name in (name for name in scene.materials if name not in spent):
        if name not in scene.items:
            raise Impossible("fixture", name)
        if name not in scene.carried:
            effects.append(Effect("take_item", _among(name, scene.lying)))
        effects.append(Effect("use_up_item", name))
    return effects


def _after(effect: Effect, scene: Scene) -> Scene:
    """So that a thing can be made and given in one attempt, and nothing is spent twice."""
    if effect.kind in ("make_item", "take_item"):
        carried, items = (*scene.carried, effect.subject), (*scene.items, effect.subject)
        return replace(scene, carried=carried, items=items)
    if effect.kind in _PARTING:
        return replace(scene, carried=tuple(n for n in scene.carried if n != effect.subject))
    if effect.kind == "transfer":
        payer = scene.actor if effect.amount > 0 else effect.to
        held = scene.holdings[payer]
        left = held | {effect.subject: held[effect.subject] - abs(effect.amount)}
        return replace(scene, holdings=scene.holdings | {payer: left})
    return replace(scene, awaited=(*scene.awaited, effect.kind))


def _transfer(effect: Effect, scene: Scene) -> Effect:
    """An attribute can be spent, handed over or taken. None comes from nowhere."""
    own = scene.holdings.get(scene.actor, {})
    subject = _among(effect.subject, own)
    others = [name for name, held in scene.holdings.items() if subject in held]
    others.remove(scene.actor)
    if effect.amount < 0 and not effect.to:
        raise Impossible("from_nowhere", subject)
    to = _among(effect.to, others) if effect.to else ""
    if scene.holdings[scene.actor if effect.amount > 0 or not to else to][subject] < abs(
        effect.amount
    ):
        raise Impossible("too_little", subject)
    if not effect.amount:
        raise Impossible("needless")
    return Effect("transfer", subject, to, effect.amount)


def _newly_made(kind: str, name: str, scene: Scene) -> str:
    name = clean(name, _LONGEST_NAME)
    money = [*scene.currencies]
    for language in LANGUAGES:
        money += load_messages("agentlife.sim.engine", language).say("attempt.money").split()
    thing = replaced("attempt.note_of", name)  # a note of a debt is no money
    if any(mentions(thing, word) for word in money) or not set(thing).isdisjoint("$£€¥"):
        raise Impossible("from_nowhere", name)
    if _named(name, (*scene.items, *scene.objects)):
        raise Impossible("impossible")
    alike = (each for each in scene.objects if terms(each) & terms(name))
    if found("attempt.moves", scene.what) and (fixture := next(alike, "")):
        raise Impossible("fixture", fixture)  # to carry it off would be to make a second
    if kind == "make_item" and _kind_in(name, scene) and not terms(name) & terms(scene.what):
        raise Impossible("own_words")  # nobody comes away with a stove that they did not ask for
    if kind == "make_item" and len(scene.carried) >= _MOST_CARRIED:
        raise Impossible("hands_full")
    return name


def _built_as(name: str, use: str, scene: Scene) -> str:
    """The kind that a home-made thing serves as, by its stated use or else by its name."""
    wanted = _kind_in(use, scene) or _kind_in(name, scene) or "table"
    if wanted not in _HOME_MADE:
        raise Impossible("must_order", scene.labels[wanted])
    return _HOME_MADE[wanted]


def _ordered(name: str, scene: Scene) -> str:
    kind = name if name in scene.kinds.values() else _kind_in(name, scene)
    if not kind:
        raise Impossible("not_for_sale", name)
    if "place_object" in scene.awaited:
        raise Impossible("one_order")
    own = scene.holdings.get(scene.actor, {})
    for currency, price in scene.prices.get(kind, {}).items():
        if own.get(currency, 0) < price:
            raise Impossible("too_dear", scene.labels.get(currency, currency), amount=price)
    return kind


def _kind_in(name: str, scene: Scene) -> str:
    """The kind that a name such as "new double bed" ends in."""
    folded = normalize(name)
    words = (word for word in scene.kinds if folded.endswith(word) and mentions(folded, word))
    return scene.kinds.get(max(words, key=len, default=""), "")


def _shown_to_be(true: bool, claim: str, to: str, scene: Scene) -> str:
    """An attempt can prove only what is so, and to others only what the actor has heard of."""
    fact = next((fact for fact in scene.facts if fact.id == claim), None)
    if fact and not true and _is_overturned(fact.text, scene):
        return claim
    if fact is None or fact.true != true or (to != scene.actor and not fact.known):
        raise Impossible("unproved")
    return claim


def _is_overturned(claim: str, scene: Scene) -> bool:
    """That the actor has never done a thing stops being true when they do it."""
    own = found("attempt.never", claim) and claim.startswith(scene.actor)
    return bool(own and (terms(claim) - terms(scene.actor)) & terms(scene.what))


def _keep_secrets(words: str, scene: Scene) -> None:
    """The referee's own words reach the actor here, so none may come from what is hidden."""
    unknown = [*(f.text for f in scene.facts if not f.known), *scene.hidden, *scene.hidden.values()]
    unknown += (item for items in scene.borne.values() for item in items)
    known = [scene.what, scene.actor, *scene.present, *scene.carried, *scene.lying, *scene.objects]
    known += (fact.text for fact in scene.facts if fact.known)
    if not words or terms(words) & (terms(" ".join(unknown)) - terms(" ".join(known))):
        raise Impossible("own_words")


def _named(name: str, names: Iterable[str]) -> str:
    wanted = normalize(name).removeprefix("the ")
    return next((each for each in names if normalize(each).removeprefix("the ") == wanted), "")


def _among(name: str, names: Iterable[str]) -> str:
    if found := _named(name, names):
        return found
    raise Impossible("not_at_hand", name, names)
