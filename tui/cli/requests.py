"""Putting one request to a run, live or stopped."""

import asyncio

import click

from agentlife.sim.host.launch import ask_host
from agentlife.sim.protocol.request import Request, Result
from agentlife.sim.runs.registry import find_run


def ask_run(name: str, request: Request[Result], *, uses_model: bool = False) -> Result:
    folder = find_run(name)
    if (result := asyncio.run(ask_host(folder, request))) is not None:
        return result
    from agentlife.sim.runs.open import open_run
    from agentlife.sim.service.context import Context

    with open_run(folder, held=True) as run:
        if uses_model and run.model_name:
            click.echo(run.introduction(), err=True)
        return Context(run).answer(request)
