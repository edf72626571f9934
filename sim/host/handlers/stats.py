from agentlife.sim.history.journal import Journal
from agentlife.sim.host.context import Context, handles
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.protocol.stats import ListOtherRuns, ReadStatistics, Statistics
from agentlife.sim.runs.registry import find_run, run_folders


@handles(ReadStatistics)
def read_statistics(context: Context, request: ReadStatistics) -> Statistics:
    only = [request.agent] if request.agent else []
    if not request.run:
        return statistics(context.run.journal, context.tick, only)
    with Journal.open(find_run(request.run), readonly=True) as journal:
        return statistics(journal, only=only)


@handles(ListOtherRuns)
def list_other_runs(context: Context, request: ListOtherRuns) -> tuple[str, ...]:
    own = context.run.folder.resolve()
    return tuple(name for name, folder in run_folders().items() if folder != own)
