"""Filling the templates."""

from collections.abc import Sequence
from datetime import timedelta

from jinja2 import Environment, PackageLoader, StrictUndefined

from agentlife.sim.lab.experiments.findings import Findings
from agentlife.sim.lab.experiments.measures import FAMILIES
from agentlife.sim.lab.report import charts, formatting
from agentlife.sim.protocol.stats import Point, Statistics

_MOST_STRIPS = 800


def statistics_html(sides: Sequence[Statistics]) -> str:
    """One run or person, or two side by side on the same scales and colours."""
    actions = formatting.actions_by_time(sides)
    width = 1080 if len(sides) == 1 else 520
    people = charts.ceiling(max(side.people for side in sides))
    densest = max(point.value for side in sides for point in side.density)

    def needs(side: Statistics) -> charts.Plot:
        hour = timedelta(hours=1)  # levels are taken at the end of each
        curves = {
            side.label(n): [Point(p.time + hour, p.value) for p in side.need_curve(n)]
            for n in side.need_names()
        }
        return charts.plot(curves, side.start, side.time, 100, width=width, height=260)

    def mood(side: Statistics) -> charts.Plot:
        reach = max([20, *(abs(point.value) for each in sides for point in each.mood_curve())])
        top, hour = charts.ceiling(reach), timedelta(hours=1)
        curve = {"mood": [Point(p.time + hour, p.value) for p in side.mood_curve()]}
        return charts.plot(curve, side.start, side.time, top, width=width, height=150, least=-top)

    def attribute(side: Statistics, name: str) -> charts.Plot:
        values = [point.value for each in sides for point in each.attributes.get(name, ())]
        floor = min(0, *values)  # a plot starts at 0
        label = side.label(name) + (f" + {-floor:g}" if floor else "")
        curve = {label: [Point(p.time, p.value - floor) for p in side.attributes[name]]}
        top = charts.ceiling(max(values) - floor)
        return charts.plot(curve, side.start, side.time, top, width=width, height=150, steps=True)

    def spread(side: Statistics) -> charts.Plot:
        curves = {each.name: each.curve for each in (*side.occasions, *side.stories)}
        starts = [(each.start, each.name) for each in side.occasions]
        return charts.plot(
            curves, side.start, side.time, people, width=width, steps=True, events=starts
        )

    def density(side: Statistics) -> charts.Plot:
        curve = {"share of pairs who know each other": side.density}
        top = min(charts.ceiling(100 * densest), 100) / 100
        return charts.plot(
            curve, side.start, side.time, top, width=width, height=170, steps=True, percent=True
        )

    return _render(
        "statistics",
        sides=sides,
        actions=actions,
        colours=charts.colours(actions),
        longest=max((m for side in sides for m in side.daily_minutes().values()), default=1),
        most_days=max(_MOST_STRIPS // max(1, *(len(side.agents) for side in sides)), 1),
        needs=needs,
        mood=mood,
        attribute=attribute,
        spread=spread,
        density=density,
    )


def findings_html(found: Findings) -> str:
    return _render("findings", found=found, units=FAMILIES)


def _render(name: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("agentlife.sim.lab.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"{name}.jinja").render(say=formatting, charts=charts, **values)
