"""The pages about memories: the stream, one memory with its evidence, and the view of oneself."""

from agentlife.sim.protocol.memories import Evidence, Examined, InnerState, MemoryList
from agentlife.tui.drawing import terms
from agentlife.tui.drawing.page import TextPage

_WEIGHTY = 7


def write_shelf(page: TextPage, shelf: MemoryList) -> None:
    day = None
    for index, memory in enumerate(shelf.memories):
        time, given = page.clock.time(memory.tick), "worldmap" in memory.sources
        if shelf.likeness:
            start = page.say(f"{shelf.likeness[index]:>3}% ", "purple")
        else:
            if day != (day := "From the start" if given else f"{time:%A} {time.day} {time:%B}"):
                page.heading(day)
            start = page.quiet(" " * 6 if given else f"{time:%H:%M} ")
        weighty = memory.importance >= _WEIGHTY
        weight = page.say(f"{memory.importance:>2} ", "yellow" if weighty else "muted", weighty)
        with page.item(memory.id):
            page.row(start, weight, terms.memory_type(page, memory, 8), memory.text)


def write_examined(page: TextPage, examined: Examined) -> None:
    memory = examined.tree.memory
    page.text(page.say(memory.text, bold=True))
    page.gap()
    given = "worldmap" in memory.sources and not memory.tick
    confided = memory.secret and memory.type != "secret"
    made = [page.when(memory.tick) * (not given), memory.place, "in confidence" * confided]
    page.field("Kind", terms.memory_type(page, memory), *(f" · {x}" for x in made if x), width=11)
    weight = page.bar(memory.importance / 10, 10, "yellow")
    page.field("Importance", *weight, f" {memory.importance}", width=11)
    if sources := list(dict.fromkeys(filter(None, map(terms.source, memory.sources)))):
        page.field("Source", ", ".join(sources), width=11)
    if memory.people:
        page.field("People", *page.names(memory.people), width=11)
    recalled = examined.last_recalled
    last = page.quiet("never") if recalled is None else page.say(f"last at {page.when(recalled)}")
    page.field("Recalled", last, width=11)
    if "#" in memory.origin and memory.origin != memory.id:
        first = page.name(memory.origin.rpartition("#")[0])
        page.field("Began with", first, page.quiet(" (t traces it)"), width=11)
    if examined.tree.grounds:
        page.heading("Evidence")
        _branches(page, examined.tree, "")
    if examined.supports:
        page.heading("Insights that rest on it")
        for insight in examined.supports:
            with page.item((insight.id, "supports")):
                page.text(*terms.recollection(page, insight), most=3)


def _branches(page: TextPage, node: Evidence, rails: str) -> None:
    for index, ground in enumerate(node.grounds, 1):
        fork, rail = ("└ ", "  ") if index == len(node.grounds) else ("├ ", "│ ")
        note = " (no longer held)" if ground.lost else " (see above)" * ground.repeated
        lead, hang = page.say(rails + fork, "line"), page.say(rails + rail, "line")
        with page.item((ground.memory.id, node.memory.id)):
            words = terms.recollection(page, ground.memory)
            page.text(*words, page.say(note, "yellow"), lead=[lead], hang=[hang], most=4)
        _branches(page, ground, rails + rail)


def write_inward(page: TextPage, inward: InnerState) -> None:
    page.heading("Working memory")
    if inward.working_memory:
        page.text(inward.working_memory)
    else:
        page.remark("Nothing yet." if inward.keeps_working_memory else "It is switched off.")
    page.heading("Self-description")
    if not inward.views:
        page.remark("None yet. It is written after enough reflection.")
    for number, view in enumerate(inward.views):
        if number == 1:
            page.heading("Earlier versions")
        elif number:
            page.gap()
        label = page.when(view.tick) if view.tick else "at first"
        page.field(label, page.say(view.text, "muted" if number else "text"), width=13)
    page.heading("Next reflection")
    progress = page.bar(inward.unreflected / max(1, inward.threshold), 20, "purple")
    page.row(*progress, page.quiet(f" importance {inward.unreflected} of {inward.threshold}"))
    if inward.preferences:
        page.heading("Leanings", "drawn from insights; they sway choices")
    strongest = max([25, *map(abs, inward.preferences.values())])
    for key, value in sorted(inward.preferences.items(), key=lambda pair: -pair[1]):
        kind, _, subject = key.partition(":")
        named = page.name(subject) if kind == "person" else page.say(subject.replace("_", " "))
        bar = page.bar(abs(value) / strongest, 10, "green" if value > 0 else "red")
        page.row(*bar, f" {value:+4} ", named, page.quiet(f" {kind}"))
