"""The pages about news that travels: what there is to trace, and the tree of who told whom."""

from collections.abc import Sequence

from agentlife.sim.protocol.beliefs import ClaimStanding
from agentlife.sim.protocol.trace import Hearing, OccasionReach, Traceables
from agentlife.sim.world.state import InventedName
from agentlife.tui.drawing import terms
from agentlife.tui.drawing.page import Line, TextPage, counted

_MANNERS = {
    "told": ("told by", "muted"),
    "confided": ("confided by", "purple"),
    "overheard": ("overheard", "sky"),
}
_VIEWS = {"believes": "green", "doubts": "yellow", "rejects": "red"}
_TRUTHS = {True: ("true", "green"), False: ("false", "red"), None: ("open", "muted")}
_STANCES = {"going": ("means to go", "green"), "declined": ("not going", "red")}


def write_talk(page: TextPage, talk: Traceables, memory: str) -> None:
    if memory:
        with page.item(("chosen", memory)):
            page.row("The chosen memory ", page.quiet(memory))
    if talk.claims:
        page.heading("Claims", "believe")
    for claim in talk.claims:
        with page.item(("claim", claim.id)):
            words = page.say(f" {claim.text}", "purple" if claim.secret else "text")
            page.row(page.say(*_TRUTHS[claim.true]), words, right=[str(len(claim.believe))])
    if talk.occasions:
        page.heading("Occasions", "know")
    for word in talk.occasions:
        with page.item(("occasion", word.occasion.name)):
            when = page.quiet(f" {page.when(word.occasion.start)}")
            page.row(word.occasion.name, when, right=[str(len(word.stances))])
    if talk.rumours:
        page.heading("Rumours")
    for rumour in talk.rumours:
        with page.item(("rumour", rumour.name)):
            page.row(
                page.say(rumour.name, "yellow"), page.quiet(" from "), page.name(rumour.first_by)
            )
    page.heading("News", "know" * bool(talk.stories))
    if not talk.stories:
        page.remark("Nothing has been passed on yet.")
    for story in talk.stories:
        with page.item(("memory", story.memory)):
            words = page.say(f" {story.text}", "purple" if story.secret else "text")
            page.row(page.name(story.name), words, right=[str(story.reach)])
    if not talk.rumours:
        page.heading("Rumours")
        page.remark("Nobody has made up a name.")


def write_rumour(page: TextPage, rumour: InventedName) -> None:
    page.text(
        page.say(rumour.name, "yellow", bold=True),
        page.quiet(" is nobody and nowhere in this world."),
    )
    page.gap()
    page.text(
        page.name(rumour.first_by),
        page.quiet(f" first spoke the name, at {page.when(rumour.tick)}"),
    )
    page.text(terms.thought(page, rumour.words), lead=["  "])
    page.gap()
    page.remark("Nobody can act on a rumour. R makes this one a real resident.")


def write_claim(page: TextPage, claim: ClaimStanding) -> None:
    page.text(page.say(claim.text, bold=True))
    verdict = ("an opinion, or not known", "muted") if claim.true is None else _TRUTHS[claim.true]
    page.field("In truth", page.say(*verdict), width=9)
    for side, names in (
        ("Believe", claim.believe),
        ("Doubt", claim.doubt),
        ("Reject", claim.reject),
    ):
        if names:
            page.field(side, *page.names(names), width=9)


def write_tree(
    page: TextPage, hearings: Sequence[Hearing], word: OccasionReach | None, again: bool
) -> None:
    shown = [
        hearing
        for hearing in hearings
        if again or not hearing.again or hearing.turned or hearing.changed
    ]
    knowing: set[str] = set()
    told: dict[str, list[Hearing]] = {}
    for hearing in shown:
        # A teller who had it later, or never, as a liar has not, cannot be a branch above.
        above = hearing.teller if hearing.teller in knowing else ""
        told.setdefault(above, []).append(hearing)
        knowing.add(hearing.name)

    def branch(hearing: Hearing, fork: str, rails: str, earlier: Hearing | None) -> None:
        below = [] if hearing.again else told.get(hearing.name, [])
        with page.item(hearing.memory):
            page.row(page.say(fork, "line"), *_caption(page, hearing, word))
            if not earlier or (earlier.tick, earlier.words) != (hearing.tick, hearing.words):
                lead = [page.say(rails + ("│ " if below else "  "), "line")]
                hue = "muted" if hearing.again else "text"
                words = page.say(f"“{hearing.words}”" if hearing.teller else hearing.words, hue)
                page.text(words, lead=lead, hang=lead)
                if hearing.changed:
                    change = page.say(f"The story changes here: {hearing.version}", "yellow")
                    page.text(change, lead=lead, hang=lead)
        # A very long chain stops moving right, so that its words still have room.
        rails = rails[-page.width // 6 * 2 :]
        for index, child in enumerate(below):
            turn, rail = ("└ ", "  ") if child is below[-1] else ("├ ", "│ ")
            branch(child, rails + turn, rails + rail, below[index - 1] if index else None)

    if word:
        _occasion(page, word)
    for root in told.get("", ()):
        page.gap()
        branch(root, "", "", None)
    page.gap()
    if len(hearings) == 1:
        page.remark("Nobody has been told of this.")
    elif repeats := len(hearings) - len(shown):
        page.remark(f"{counted(repeats, 'telling')} to people who knew already: press a.")


def _caption(page: TextPage, hearing: Hearing, word: OccasionReach | None) -> Line:
    if hearing.teller:
        manner, hue = ("told otherwise by", "red") if hearing.denied else _MANNERS[hearing.manner]
        how = page.say(
            f" {manner} {hearing.teller}{' again' * (hearing.again and not hearing.denied)}", hue
        )
    else:
        how = page.quiet(f" {terms.source(hearing.source) or 'their own conclusion'}")
    given = hearing.source == "worldmap"
    line = [page.name(hearing.name), how, page.quiet(f" · {page.when(hearing.tick)}" * (not given))]
    if hearing.stance and not word:
        view = (
            f"{'now ' * hearing.turned}{hearing.stance}{' another version' * bool(hearing.version)}"
        )
        line += [page.quiet(" · "), page.say(view, _VIEWS[hearing.stance])]
    if hearing.erased:
        line += [page.quiet(" · "), page.say("erased", "red")]
    if word and not hearing.again and (outcome := _outcome(word, hearing.name)):
        line += [page.quiet(" · "), page.say(*outcome)]
    return [*line, page.quiet(f" · {hearing.place}" * bool(hearing.place and not given))]


def _outcome(word: OccasionReach, name: str) -> tuple[str, str] | None:
    if name in word.occasion.attended:
        return "✓ came", "green"
    stance = word.stances.get(name, "heard")
    if word.occasion.phase == "over" and stance == "going":
        return "meant to go, and stayed away", "yellow"
    return _STANCES.get(stance)


def _occasion(page: TextPage, word: OccasionReach) -> None:
    occasion = word.occasion
    going = sum(stance == "going" for stance in word.stances.values())
    came = f"{going} mean to go" if occasion.phase == "ahead" else f"{len(occasion.attended)} came"
    about = f" · {page.when(occasion.start)} · {occasion.place} · {len(word.stances)} know · {came}"
    page.text(page.say(occasion.name, "blue", bold=True), page.quiet(about))
