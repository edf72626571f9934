"""Changing a live run's model and budget."""

from __future__ import annotations

import asyncio

from agentlife.sim.host.context import Context, handles
from agentlife.sim.host.host import Host
from agentlife.sim.minds.protocol import Halted
from agentlife.sim.protocol.settings import RaiseBudget, UpdateSettings
from agentlife.sim.runs.config import save_table
from agentlife.worldmaps.errors import InputError


@handles(RaiseBudget)
async def raise_budget(context: Context, request: RaiseBudget) -> str:
    run, host = context.run, context.host
    if not run.model_name:
        raise InputError("The built-in mind costs nothing, so there is no cap to raise.")
    await host.sim_thread.call(lambda: run.use_model(run.gateway.raise_budget()))
    _go_on(host)
    return f"The cap is now {run.gateway.meter().cap}."


@handles(UpdateSettings)
async def update_settings(context: Context, request: UpdateSettings) -> str:
    run, host = context.run, context.host
    model = await asyncio.to_thread(run.revised_model, request.model, request.keys)
    if request.save:
        keys, values = set(request.model), model.revealed()
        if keys & {"name", "api_base"}:
            # The old model's server, key and price must not stay behind in the file.
            keys |= {"name", "api_base", "api_key", "price"}
        await asyncio.to_thread(
            save_table, "model", {k: values.get(k) for k in sorted(keys - {"keys"})}
        )
    if model == run.model and not request.model:
        return ""
    await host.sim_thread.call(lambda: run.use_model(model))
    _go_on(host)
    return run.introduction()


def _go_on(host: Host) -> None:
    if isinstance(host.playback.trouble, Halted):
        host.playback.pause(False)
