from agentlife.sim.lab.statistics import statistics
from agentlife.sim.protocol.stats import ListOtherRuns, ReadStatistics, Statistics
from agentlife.sim.runs.registry import run_folders
from agentlife.sim.service.context import Context
from agentlife.sim.service.saved import read_run


def read_statistics(context: Context, request: ReadStatistics) -> Statistics:
    only = [request.agent] if request.agent else []
    if not request.run:
        return statistics(context.run.journal, context.tick, only)
    with read_run(request.run) as journal:
        return statistics(journal, only=only)


def list_other_runs(context: Context, request: ListOtherRuns) -> tuple[str, ...]:
    own = context.run.folder.resolve()
    return tuple(name for name, folder in run_folders().items() if folder != own)
