"""The marks on the timeline, forking, and the tree of branches."""

from agentlife.sim.history.journal import Journal
from agentlife.sim.protocol import timeline
from agentlife.sim.runs.branches import family_of, fork_run
from agentlife.sim.service.context import Context
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.threads import LEAST_SCORE, strands

_MOST_COLUMNS = 2000
# Where one column holds several marks, the one that comes first here is shown.
_RANKED = ("god", "ending", "opening", "middle", "")


def marks(context: Context, request: timeline.Marks) -> tuple[str, ...]:
    columns, step = [""] * min(request.columns, _MOST_COLUMNS), max(1, request.step)
    for tick, kind in _marks(context.run.journal):
        column = (tick - request.start) // step
        if 0 <= column < len(columns):
            columns[column] = min(kind, columns[column], key=_RANKED.index)
    return tuple(columns)


def nearest_mark(context: Context, request: timeline.NearestMark) -> int:
    journal = context.run.journal
    ticks = [tick for tick, kind in _marks(journal) if kind == "god" or not request.commands_only]
    if request.backwards:
        return max((tick for tick in ticks if tick < request.tick), default=0)
    return min((tick for tick in ticks if tick > request.tick), default=journal.tick)


def fork(context: Context, request: timeline.Fork) -> timeline.Forked:
    context.save()
    context.run.embedder.flush()
    return fork_run(context.run.journal, request.tick)


def branches(context: Context, request: timeline.Branches) -> tuple[timeline.Branch, ...]:
    return tuple(family_of(context.run.folder))


def _marks(journal: Journal) -> list[tuple[int, str]]:
    """God commands, and the beats of the threads that a recap might tell."""
    found = [(tick, kind) for _, tick, kind in journal.notable() if kind == "god"]
    with finder_of(journal) as finder:
        telling = (s for s in strands(finder, journal.tick) if s.score() >= LEAST_SCORE)
        return found + [(step.tick, s.role(step)) for s in telling for step in s.news]
