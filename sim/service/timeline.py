"""The marks on the timeline, forking, and the tree of branches."""

from agentlife.sim.protocol import timeline
from agentlife.sim.runs.branches import family_of, fork_run
from agentlife.sim.service.context import Context

_MOST_COLUMNS = 2000
# Where one column holds several notable events, the one that comes first here is shown.
_RANKED = ("god", "occasion_changed", "action_failed", "noticed", "reflected", "self_revised")


def marks(context: Context, request: timeline.Marks) -> tuple[str, ...]:
    columns, step = [""] * min(request.columns, _MOST_COLUMNS), max(1, request.step)
    for _, tick, kind in context.run.journal.notable():
        column = (tick - request.start) // step
        if 0 <= column < len(columns) and _rank(kind) < _rank(columns[column]):
            columns[column] = kind
    return tuple(columns)


def nearest_mark(context: Context, request: timeline.NearestMark) -> int:
    journal = context.run.journal
    ticks = [t for _, t, kind in journal.notable() if kind == "god" or not request.commands_only]
    if request.backwards:
        return max((tick for tick in ticks if tick < request.tick), default=0)
    return min((tick for tick in ticks if tick > request.tick), default=journal.tick)


def fork(context: Context, request: timeline.Fork) -> timeline.Forked:
    context.save()
    context.run.embedder.flush()
    return fork_run(context.run.journal, request.tick)


def branches(context: Context, request: timeline.Branches) -> tuple[timeline.Branch, ...]:
    return tuple(family_of(context.run.folder))


def _rank(kind: str) -> int:
    return _RANKED.index(kind) if kind in _RANKED else len(_RANKED) + (not kind)
