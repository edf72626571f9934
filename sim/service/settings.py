"""Changing a live run's model and budget."""

from agentlife.sim.protocol.settings import RaiseBudget, UpdateSettings
from agentlife.sim.runs.config import save_table
from agentlife.sim.runs.settings import sized
from agentlife.sim.service.context import Context
from agentlife.worldmaps.errors import InputError


def raise_budget(context: Context, request: RaiseBudget) -> str:
    run = context.run
    if not run.model_name:
        raise InputError("The built-in mind costs nothing, so there is no cap to raise.")
    context.use_model(run.gateway.raise_budget)
    return f"The cap is now {run.gateway.meter().cap}."


def update_settings(context: Context, request: UpdateSettings) -> str:
    run = context.run
    model = run.revised_model(request.model, request.keys)
    if request.save:
        keys, values = set(request.model), model.revealed()
        if keys & {"name", "api_base"}:
            # The old model's server, key, price and role must not stay behind in the file.
            keys |= {"name", "api_base", "api_key", "price", "role"}
        save_table("model", {k: values.get(k) for k in sorted(keys - {"keys"})})
    if model == run.model and not request.model:
        return ""
    model = sized(model)
    context.use_model(lambda: model)
    return run.introduction()
