"""Drawing threads, recaps and verdicts."""

from collections.abc import Sequence

from agentlife.sim.protocol.story import Recap, Sentence, Thread, Verdict
from agentlife.sim.text.words import split_at_names
from agentlife.tui.drawing.page import Line, TextPage

MARKS = {
    "premise": ("○", "grey"),
    "opening": ("○", "blue"),
    "middle": ("•", "orange"),
    "ending": ("●", "green"),
}


def with_names(page: TextPage, text: str, names: Sequence[str]) -> Line:
    """Each person's name is in their colour."""
    parts = split_at_names(text, names)
    return [page.name(part) if part in names else page.say(part) for part in parts if part]


def write_threads(page: TextPage, threads: Sequence[Thread], roomy: bool) -> None:
    if not threads:
        page.remark("No story yet. Give it time, or break something.")
    for thread in threads:
        mark = page.say("○ ", "blue") if thread.status == "open" else page.say("● ", "green")
        last = thread.beats[-1]
        when = [] if last.role == "premise" else [page.quiet(page.when(last.tick))]
        gist = page.quiet(f"  {thread.beats[0].text}")
        with page.item(thread.id):
            page.row(mark, page.say(thread.title, bold=True), *[gist] * (not roomy), right=when)
            if roomy:
                page.row(gist)


def write_beats(page: TextPage, thread: Thread) -> None:
    times = ["" if beat.role == "premise" else page.when(beat.tick) for beat in thread.beats]
    for beat, time in zip(thread.beats, times, strict=True):
        mark, hue = MARKS[beat.role]
        lead = [page.quiet(time.rjust(max(map(len, times)))), page.say(f" {mark} ", hue)]
        with page.item(beat.seq):
            page.text(*with_names(page, beat.text, thread.people), lead=lead)
    if thread.cause:
        source = "an incident" if thread.cause.source == "incident" else f"`{thread.cause.name}`"
        page.gap()
        page.remark(f"Set off by {source}.")


def write_recap(page: TextPage, recap: Recap, names: Sequence[str]) -> None:
    """A line is chosen by its sentence."""

    def write(title: str, hue: str, sentences: Sequence[Sentence]) -> None:
        page.row(page.say(title, hue, bold=True))
        for sentence in sentences:
            with page.item(sentence):
                page.text(*with_names(page, sentence.text, names), lead=["  "])

    if recap.quiet:
        page.remark(recap.quiet)
    for passage in recap.passages:
        write(passage.title, "blue", passage.sentences)
    if recap.still_open:
        page.gap()
        write(recap.open_heading, "orange", recap.still_open)


def write_verdict(page: TextPage, thread: Thread, verdict: Verdict | None) -> None:
    if len(thread.beats) > 1:
        page.field("Story", *with_names(page, thread.beats[0].text, thread.people))
    if verdict is None:
        page.remark("Preparing…")
        return
    label = "Ending" if thread.status == "closed" else "Latest"
    page.field(label, *with_names(page, verdict.ending, thread.people))
    rows = [("Other luck", verdict.kept)]
    if cause := verdict.cause:
        rows = [("Without it", verdict.without), ("With it", verdict.kept)]
        page.field("Without", cause.text, page.quiet(f" {page.when(cause.tick)}"))
    else:
        page.field("Without", page.quiet("No command or incident is behind it. Only luck differs."))
    page.heading(f"How often it came by {page.when(verdict.until)}")
    for name, tally in rows:
        dots = page.say("● " * tally.came, "green"), page.quiet("○ " * (tally.tried - tally.came))
        page.field(name, f"{tally.came} of {tally.tried} ", *dots, width=12)
    page.gap()
    if verdict.summary:
        page.text(page.say(verdict.summary, "orange", bold=True))
    elif verdict.progress < 100:
        page.row(*page.bar(verdict.progress / 100, 30, "blue"), f" {verdict.progress}%")
    if verdict.note:
        page.remark(verdict.note)
