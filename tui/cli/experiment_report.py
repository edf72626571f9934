"""An experiment's report as plain text."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from agentlife.sim.lab.experiments.findings import Finding, Findings
from agentlife.sim.lab.experiments.measures import FAMILIES
from agentlife.sim.lab.report import formatting as say
from agentlife.tui.drawing.text import fit, pad, width_of, wrap

_WIDTH, _MOST_WORDS, _MOST_CLAIMS, _MOST_MOMENTS = 100, 8, 5, 5


def findings_text(found: Findings) -> str:
    return "\n".join(line.rstrip() for line in _lines(found)) + "\n"


def _lines(found: Findings) -> Iterator[str]:
    yield from wrap(f"{found.name}: {found.description}".removesuffix(": "), _WIDTH)
    yield f"{found.setting}. {say.spending(found)}"
    minds: dict[str, list[str]] = {}
    for each in found.variants:
        embeddings = f", {each.embeddings} embeddings" if each.embeddings else ""
        minds.setdefault(each.mind + embeddings, []).append(each.name)
    for mind, names in minds.items():
        yield f"Mind{' of ' + ', '.join(names) if len(minds) > 1 else ''}: {mind}."
    for line in say.origins(found):
        yield from wrap(line, _WIDTH)
    if found.runs:
        yield ""
        yield from _table(found)
        yield ""
        yield from say.reading_notes(found)
        yield from _courses(found)
        yield from _published(found)
        yield from _words(found)
    if claims := found.unsupported():
        yield f"\nUnsupported claims ({min(len(claims), _MOST_CLAIMS)} of {len(claims)} shown):"
        for run, agent, text in claims[:_MOST_CLAIMS]:
            yield fit(f"  {run}, {agent}: {text}", _WIDTH)
    troubles: dict[str, list[str]] = {}
    for run, trouble in found.failed.items():
        troubles.setdefault(trouble, []).append(run)
    for trouble, runs in troubles.items():
        yield f"\nFailed, and left out: {', '.join(runs)}\n  {trouble}"
    if found.unfinished:
        yield f"\nUnfinished, and left out: {len(found.unfinished)} of the runs."


def _table(found: Findings) -> Iterator[str]:
    """Two variants have their difference beside them, and more have theirs underneath."""
    names, runs = [variant.name for variant in found.variants], len(found.seeds)

    def figures(finding: Finding) -> Iterator[list[str]]:
        means = [say.figure(finding.means.get(name), finding.scale, runs) for name in names]
        differences = [
            say.figure(finding.differences.get(name), finding.scale, runs, signed=True)
            for name in names[1:]
        ]
        yield [f"  {finding.label}", *means, *(differences if len(names) == 2 else ())]
        if len(names) > 2:
            yield ["    Δ", "", *differences]

    header = ["", *names, *(["Δ"] if len(names) == 2 else [])]
    families = {
        family: [row for finding in findings for row in figures(finding)]
        for family, findings in found.shown().items()
    }
    every = [header, *(row for rows in families.values() for row in rows)]
    widths = [max(map(width_of, column)) for column in zip(*every, strict=True)]

    def line(row: Sequence[str]) -> str:
        return "   ".join(map(pad, row, widths))

    if len(names) > 2 and width_of(line(header)) > _WIDTH:
        yield from _long_table(found)
        return
    yield line(header)
    for family, rows in families.items():
        yield f"{family} ({FAMILIES[family]})"
        yield from map(line, rows)


def _long_table(found: Findings) -> Iterator[str]:
    """A row for each variant, when they are too many to stand side by side."""
    runs = len(found.seeds)
    for family, findings in found.shown().items():
        yield f"{family} ({FAMILIES[family]})"
        for each in findings:
            rows = [[f"  {each.label}", "mean", "Δ"]]
            for number, name in enumerate(variant.name for variant in found.variants):
                change = say.figure(each.differences.get(name), each.scale, runs, signed=True)
                mean = say.figure(each.means.get(name), each.scale, runs)
                rows.append([f"    {name}", mean, change if number else ""])
            yield from _aligned(rows)


def _courses(found: Findings) -> Iterator[str]:
    """A few of the means in time, as numbers. The HTML report draws them all."""
    start = found.variants[0].start
    for finding in found.followed():
        moments = sorted({seconds for course in finding.course.values() for seconds, _ in course})
        step = -(-(len(moments) - 1) // (_MOST_MOMENTS - 1))
        moments = [*moments[:-1:step], moments[-1]]
        rows = [["", *(f"{start + timedelta(seconds=each):%d %b %H:%M}" for each in moments)]]
        for name, course in finding.course.items():
            means = {seconds: f"{mean.mean:,.1f}" for seconds, mean in course}
            rows.append([f"  {name}", *(means.get(each, "-") for each in moments)])
        yield f"\n{finding.label}, over time:"
        yield from _aligned(rows)


def _published(found: Findings) -> Iterator[str]:
    if rows := say.published_rows(found):
        yield "\nBeside published figures (ours come from the mind that is named above):"
        for left, row in zip(_aligned([row[:-1] for row in rows]), rows, strict=True):
            room = max(_WIDTH - width_of(left) - 5, 30)
            for number, line in enumerate(wrap(row[-1], room)):
                yield f"  {' ' * width_of(left) if number else left}   {line}"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(pad, row, widths)) for row in rows]


def _words(found: Findings) -> Iterator[str]:
    """Of each kind of act whose count the report shows."""
    shown = {finding.measure for finding in found.measures if finding.shown}
    left = max(width_of(variant.name) for variant in found.variants)
    for kind, heading in say.WORD_HEADINGS.items():
        if f"counts.{kind}" in shown:
            yield f"\n{heading}, the most frequent words:"
            for variant in found.variants:
                top = list(variant.words[kind].items())[:_MOST_WORDS]
                words = ", ".join(f"{word} {count}" for word, count in top) or "nothing"
                yield fit(f"  {pad(variant.name, left)}  {words}", _WIDTH)
