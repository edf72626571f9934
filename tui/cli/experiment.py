from __future__ import annotations

import shlex
import shutil
import signal
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentlife.tui.cli.options import embedder_named, json_flag, mind_for
from agentlife.tui.cli.output import columns, say, to_json
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.lab.experiments.design import Experiment
    from agentlife.sim.lab.experiments.executor import Executor
    from agentlife.sim.lab.experiments.findings import Findings
    from agentlife.sim.lab.experiments.runner import ExperimentRunner
    from agentlife.sim.lab.experiments.trial import JobProgress

_BAR_CELLS = 24
_QUIET_SECONDS = 15  # between progress lines where there is no terminal
_POSITIVE = click.FloatRange(0, min_open=True)


@click.command("experiment")
@click.argument("file", metavar="[FILE|STUDY|FOLDER]", required=False)
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Keep it here.")
@click.option("--fresh", is_flag=True, help="Start in a new folder, and resume nothing.")
@click.option(
    "--mix-versions", is_flag=True, help="Resume under another version, plugins or prompts."
)
@click.option(
    "--reproduce", is_flag=True, help="Make FOLDER's runs again, with its recorded replies."
)
@click.option("--seeds", type=click.IntRange(1, 1000), metavar="N", help="Use seeds 1 to N.")
@click.option("--days", type=_POSITIVE, metavar="N", help="The length of each run.")
@click.option("--hours", type=_POSITIVE, metavar="N", help="The same, in hours.")
@click.option("--model", "name", metavar="NAME", help="For variants that name no model.")
@click.option(
    "--mind", multiple=True, metavar="[NAME=]MIND", help="A mind of your own; repeatable."
)
@click.option("--api-base", metavar="URL", help="The server that has the model.")
@click.option("--budget", metavar="CAP", help="For all runs together: '$5' or '2M tokens'.")
@click.option("--concurrency", type=int, metavar="N", help="Model calls at once in each run.")
@click.option("--embeddings", metavar="MODEL|lexical", help="`lexical` needs no download.")
@click.option("--web", is_flag=True, help="Let plugins use the web. Runs then cannot repeat.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Runs at once.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this dask.distributed scheduler.")
@json_flag
def command(file: str | None, out: Path | None, fresh: bool, as_json: bool, **flags: Any) -> None:
    """Run variants of a world on several seeds, and compare them.

    With no FILE, list the bundled studies. The same command resumes an experiment.
    """
    from agentlife.sim.lab.experiments.loader import study_summaries

    if file is None:
        click.echo(columns(study_summaries()))
        return
    if fresh and out:
        raise InputError("--fresh chooses the folder itself. Drop it, and give --out a new one.")
    import msgspec

    from agentlife.sim.lab.experiments.findings import findings
    from agentlife.sim.lab.experiments.runner import ExperimentRunner
    from agentlife.sim.lab.experiments.store import ExperimentStore, default_folder
    from agentlife.tui.cli.experiment_report import findings_text

    original = Path(file).expanduser() if flags["reproduce"] else None
    experiment = _stored(original, out, flags) if original else _load(file, flags)
    folder = out or default_folder(experiment, fresh or bool(original))
    with (
        closing(_executor(flags["cluster"], flags["jobs"])) as executor,
        ExperimentStore(folder, experiment, flags["mix_versions"]) as store,
    ):
        if store.experiment != experiment:
            say("Another version began this experiment, so it keeps the worlds as they were then.")
        runner, experiment = ExperimentRunner(store), store.experiment
        _introduce(experiment, runner, store.folder)
        trouble = _run_trials(runner, executor)
        found = findings(experiment, runner.results, runner.failures, runner.spent)
        _save(found, store.folder)
    click.echo(
        to_json(msgspec.to_builtins(found)) + "\n" if as_json else findings_text(found), nl=False
    )
    say(f"\nCharts, CSV and JSON are in {store.folder}")
    if first := next((t for t in runner.trials if t.key in found.runs), None):
        say(f"Watch any run: agentlife-tui {shlex.quote(str(store.run_folder(first)))}")
    if found.failed and not trouble:
        trouble = f"{len(found.failed)} of {len(runner.trials)} runs failed. Run it again to retry."
    if trouble:
        raise click.ClickException(trouble)
    if original:
        _compare(original, runner)


def _stored(folder: Path, out: Path | None, flags: dict[str, Any]) -> Experiment:
    from agentlife.sim.lab.experiments.reproduction import stored_design

    if any(v for key, v in flags.items() if key not in ("reproduce", "jobs", "mind")):
        raise InputError(
            "--reproduce changes nothing. It takes only --out, --jobs, --mind and --json."
        )
    if out and (out.expanduser() / "results").exists():
        raise InputError("--reproduce makes every run anew, so give --out a new folder.")
    return stored_design(folder, dict(map(mind_for, flags["mind"])))


def _compare(original: Path, runner: ExperimentRunner) -> None:
    from agentlife.sim.lab.experiments.reproduction import differences

    count = len(runner.results)
    if found := list(differences(original, runner.results)):
        lines = [f"{len(found)} of {count} runs came out otherwise:", *found[:10]]
        raise click.ClickException("\n  ".join(lines))
    say(f"Reproduced: all {count} runs have the results of {original}, with no call to a model.")


def _load(file: str, flags: dict[str, Any]) -> Experiment:
    from agentlife.sim.lab.experiments.loader import MOST_DAYS, Overrides, load_experiment

    model = {
        k: flags[k] for k in ("name", "api_base", "budget", "concurrency") if flags[k] is not None
    }
    hours = 24 * (flags["days"] or 0) + (flags["hours"] or 0)
    if not hours <= 24 * MOST_DAYS:
        raise InputError(f"A run in an experiment lasts up to {MOST_DAYS} days.")
    embeddings = embedder_named(flags["embeddings"])
    overrides = Overrides(
        model,
        embeddings,
        flags["seeds"],
        hours or None,
        flags["web"],
        dict(map(mind_for, flags["mind"])),
    )
    experiment = load_experiment(file, overrides)
    if flags["api_base"] and not any(variant.model for variant in experiment.variants):
        raise InputError("--api-base needs a model to ask for there: add --model NAME.")
    return experiment


def _executor(address: str | None, jobs: int | None) -> Executor:
    if address:
        from agentlife.sim.lab.experiments.cluster import ClusterExecutor

        return ClusterExecutor(address, jobs)
    from agentlife.sim.lab.experiments.executor import LocalExecutor

    return LocalExecutor(jobs)


def _introduce(experiment: Experiment, runner: ExperimentRunner, folder: Path) -> None:
    from agentlife.sim.minds.llm.gateway.meter import forecast
    from agentlife.sim.minds.llm.settings import ModelSettings

    done = f", {len(runner.results)} of them done" if runner.results else ""
    say(f"{experiment.name}: {len(runner.trials)} runs{done}, in {folder}")
    if experiment.recorded:
        return
    for variant in experiment.variants:
        left = sum(t.variant is variant and t.key not in runner.results for t in runner.trials)
        if variant.model and left:
            days = left * len(variant.world.characters) * experiment.hours / 24
            cost = forecast(ModelSettings.read(variant.model), days)
            say(f"  {variant.name} uses {variant.model['name']}: about {cost}.")
    if any(variant.model for variant in experiment.variants):
        say(f"  The budget for all of it is {runner.budget}.")


def _run_trials(runner: ExperimentRunner, executor: Executor) -> str:
    """Returns why it stopped short, if it did."""
    from agentlife.sim.lab.experiments.cluster import ClusterLost

    def interrupt(*_: object) -> None:
        if runner.stopping.is_set():
            raise KeyboardInterrupt
        runner.stopping.set()

    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {
        n: signal.signal(n, interrupt) for n in signals if signal.getsignal(n) != signal.SIG_IGN
    }
    try:
        runner.run(executor, _Progress(runner, executor).show)
    except ClusterLost as error:
        return f"{error} The same command carries on."
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)
    if runner.out_of_budget:
        return f"The budget of {runner.budget} is used up. Carry on with a larger --budget."
    if len(runner.results) + len(runner.failures) < len(runner.trials):
        return "Interrupted, with everything saved. The same command carries on."
    return ""


class _Progress:
    def __init__(self, runner: ExperimentRunner, executor: Executor) -> None:
        self._runner, self._executor = runner, executor
        self._began = self._shown = time.monotonic()
        self._head_start = runner.progress

    def show(self, news: list[JobProgress]) -> None:
        for each in news:
            if each.key in self._runner.failures and each.status != "running":
                say(f"{each.key} failed: {self._runner.failures[each.key]}")
            elif each.status == "lost":
                say(f"{each.key} lost its worker, and will be run again.")
        if sys.stderr.isatty():
            bar = ("#" * int(self._runner.progress * _BAR_CELLS)).ljust(_BAR_CELLS, "-")
            line = f"[{bar}] {self._line()}"[: shutil.get_terminal_size().columns - 1]
            click.echo(f"\r{line}\x1b[K", nl=False, err=True)
        elif time.monotonic() > self._shown + _QUIET_SECONDS:
            self._shown = time.monotonic()
            say(self._line())

    def _line(self) -> str:
        from agentlife.sim.minds.llm.budget import count, money

        runner = self._runner
        share, spent = runner.progress, runner.spent
        parts = [f"{share:4.0%}", f"{len(runner.results)}/{len(runner.trials)} runs"]
        if spent.calls:
            in_money = runner.budget.unit == "money"
            parts.append(money(spent.microdollars) if in_money else f"{count(spent.tokens)} tokens")
        if runner.stopping.is_set():
            parts.append("saving (Ctrl+C again to quit now)")
        elif not runner.running and not self._executor.slots:
            parts.append("waiting for a worker")
        elif (gained := share - self._head_start) > 0.03:
            left = (time.monotonic() - self._began) * (1 - share) / gained
            parts.append(f"{left / 60:.0f} min left" if left > 90 else f"{left:.0f} s left")
        return "  ".join(parts)


def _save(found: Findings, folder: Path) -> None:
    import msgspec

    from agentlife.sim.lab.report.csv_tables import findings_csv
    from agentlife.sim.lab.report.html_pages import findings_html
    from agentlife.tui.cli.experiment_report import findings_text
    from agentlife.worldmaps.atomic_write import replace_file

    replace_file(folder / "results.json", msgspec.json.format(msgspec.json.encode(found)))
    replace_file(folder / "report.txt", findings_text(found).encode())
    replace_file(folder / "report.html", findings_html(found).encode())
    for name, table in findings_csv(found).items():
        replace_file(folder / name, table.encode())
