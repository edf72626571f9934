"""An experiment's report as plain text."""

from collections.abc import Iterator, Sequence

from agentlife.sim.lab.experiments.findings import Finding, Findings
from agentlife.sim.lab.experiments.measures import FAMILIES
from agentlife.sim.lab.report import formatting as say
from agentlife.tui.drawing.text import fit, pad, width_of, wrap

_WIDTH, _MOST_WORDS, _MOST_CLAIMS = 100, 8, 5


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
    if found.runs:
        yield ""
        yield from _table(found)
        yield ""
        yield from say.reading_notes(found)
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

    yield line(header)
    for family, rows in families.items():
        yield f"{family} ({FAMILIES[family]})"
        yield from map(line, rows)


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
