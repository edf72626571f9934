"""Putting one request to a run, live or stopped."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from agentlife.sim.host.launch import ask_host
from agentlife.sim.protocol.request import Request, Result
from agentlife.sim.runs.lock import AlreadyLive, ReadOnly
from agentlife.sim.runs.registry import find_run


def ask_run(name: str, request: Request[Result], *, interview: bool = False) -> Result:
    """Requests to a stopped run take turns. An `interview` may use a model, and changes nothing."""
    folder = find_run(name)
    while (result := asyncio.run(ask_host(folder, request))) is None:
        try:
            return _ask_stopped(folder, request, interview)
        except AlreadyLive:
            continue
        except ReadOnly:
            if not interview:
                raise
            return _ask_a_copy(folder, request)
    return result


def _ask_stopped(
    folder: Path, request: Request[Result], interview: bool, listed: bool = True
) -> Result:
    from agentlife.sim.runs.open import open_run
    from agentlife.sim.service.context import Context

    with open_run(folder, held=True, brief=True, listed=listed) as run:
        if interview and run.model_name:
            click.echo(run.introduction(), err=True)
        return Context(run).answer(request)


def _ask_a_copy(folder: Path, request: Request[Result]) -> Result:
    from agentlife.sim.history.fork import copy_vectors
    from agentlife.sim.history.journal import Journal

    with TemporaryDirectory() as copy:
        with Journal.open(folder, readonly=True) as journal:
            journal.database.copy_to(Path(copy))
        copy_vectors(folder, Path(copy))
        return _ask_stopped(Path(copy), request, interview=True, listed=False)
