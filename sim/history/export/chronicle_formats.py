"""A chronicle as Markdown, or as one HTML page that needs nothing else."""

import re
from collections.abc import Iterator
from functools import partial
from importlib.resources import files

from jinja2 import Environment

from agentlife.sim.history.export.chronicle import Chronicle
from agentlife.sim.history.export.html_names import coloured

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|~&#$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_COLOURS = 8


def markdown(chronicle: Chronicle) -> str:
    return "\n\n".join(filter(None, _markdown_blocks(chronicle))) + "\n"


def html(chronicle: Chronicle) -> str:
    colours = {name: number % _COLOURS for number, name in enumerate(chronicle.cast)}
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"named": partial(coloured, colours), "titled": _titled}
    template = (files(__package__) / "chronicle.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(chronicle=chronicle) + "\n"


def _markdown_blocks(chronicle: Chronicle) -> Iterator[str]:
    yield f"# {_literal(chronicle.title)}"
    yield _literal(chronicle.description)
    yield "\n".join(
        f"- **{_literal(name)}**" + (f" · {_literal(job)}" if job else "")
        for name, job in chronicle.cast.items()
    )
    day = ""
    for hour in chronicle.hours:
        if hour.day != day:
            yield f"## {(day := hour.day)}"
        yield f"### {hour.time:%H:%M}"
        for place, passages in hour.scenes.items():
            yield f"#### {_literal(_titled(place))}"
            for text, kind in passages:
                yield {"speech": "> {}", "god": "**{}**"}.get(kind, "{}").format(_literal(text))
    yield "---"
    yield f"{_literal(' '.join((*chronicle.credits, chronicle.span)))} `{chronicle.head}`"


def _literal(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def _titled(place: str) -> str:
    return place[:1].upper() + place[1:]
