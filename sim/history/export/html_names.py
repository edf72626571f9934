"""People's names in their colours, for the pages that tell of a run."""

from collections.abc import Mapping

from markupsafe import Markup, escape

from agentlife.sim.text.words import split_at_names

_TAG = Markup('<b class="p{}">{}</b>')


def coloured(colours: Mapping[str, int], text: str) -> Markup:
    parts = split_at_names(text, colours)
    return Markup().join(_TAG.format(colours[p], p) if p in colours else escape(p) for p in parts)
