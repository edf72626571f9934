"""Listing, testing and switching models for the picker."""

from datetime import date
from typing import Any

from agentlife.sim.minds.llm.gateway import Gateway
from agentlife.sim.minds.llm.gateway.meter import forecast
from agentlife.sim.minds.llm.gateway.prices import is_free, listed_models
from agentlife.sim.minds.llm.gateway.sizes import role_notice
from agentlife.sim.minds.llm.gateway.suggestions import (
    HOSTED_PROVIDERS,
    end_of,
    retirement,
    suggestions,
)
from agentlife.sim.minds.llm.settings import CALL_KINDS, Endpoint, ModelSettings
from agentlife.sim.protocol.models import (
    ListModels,
    ModelCheck,
    ModelChoice,
    Models,
    Suggestion,
    TryModel,
    UseModel,
)
from agentlife.sim.protocol.settings import UpdateSettings
from agentlife.sim.runs.settings import sized
from agentlife.sim.service.context import Context
from agentlife.sim.service.settings import update_settings


def list_models(context: Context, request: ListModels) -> Models:
    run, names = context.run, list(context.state.agents)
    model = run.model
    own = {f"kinds:{kind}": each for kind, each in model.kinds.items()}
    own |= {f"characters:{name}": each for name, each in model.characters.items()}
    providers = tuple(f"{name}/" for name in HOSTED_PROVIDERS)
    current = (name for name in listed_models() if end_of(name) > date.today())
    spent = f" Spent so far: {run.gateway.meter().brief}." if model.label else ""
    return Models(
        chosen=(
            ModelChoice(model.name, model.api_base, budget=model.budget, depth=model.depth),
            *(ModelChoice(each.name, each.api_base, scope) for scope, each in own.items()),
        ),
        scopes=(*(f"kinds:{k}" for k in CALL_KINDS), *(f"characters:{n}" for n in names)),
        suggestions=tuple(
            Suggestion(
                each.name,
                forecast(each, len(names), context.state.language),
                "" if is_free(each) else each.key_variable,
            )
            for each in (ModelSettings(name=name, depth=model.depth) for name in suggestions())
        ),
        names=tuple(sorted(name for name in current if name.startswith(providers))),
        summary=run.introduction() + spent,
    )


def try_model(context: Context, request: TryModel) -> ModelCheck:
    choice = request.choice
    update = _update(context.run.model, choice)
    model = sized(context.run.revised_model(update.model, update.keys))
    table, _, name = choice.scope.partition(":")
    kind = next((kind for kind in CALL_KINDS if (table, name) == ("kinds", kind)), None)
    endpoint = model.endpoint(kind or "text", name) if table else model.endpoint("")
    if not endpoint.name:
        return ModelCheck(True, "The built-in mind needs no server and no key.")
    probe = Gateway(model).test(endpoint=endpoint)
    if not probe.ok:
        return ModelCheck(False, f"{probe.detail} {probe.remedy}")
    day = forecast(model, model.served(len(context.state.agents)), context.state.language)
    parts = (probe.detail, "" if table else f"A simulated day: about {day}.", retirement(endpoint))
    return ModelCheck(True, " ".join(filter(None, (*parts, role_notice(endpoint)))))


def use_model(context: Context, request: UseModel) -> str:
    update = _update(context.run.model, request.choice, request.save)
    return update_settings(context, update)


def _update(model: ModelSettings, choice: ModelChoice, save: bool = False) -> UpdateSettings:
    entry: dict[str, Any] = {"name": choice.name, "api_base": choice.api_base or None}
    keys = dict(choice.environ)
    if choice.key:
        entry["api_key"] = choice.key
        if not choice.api_base:  # or a wrong key in the environment would still come first
            keys[Endpoint(name=choice.name).key_variable] = choice.key
    changes: dict[str, Any] = {"budget": choice.budget or None, "depth": choice.depth}
    table, _, name = choice.scope.partition(":")
    if not table:
        if not choice.key and choice.api_base.rstrip("/") != model.api_base:
            entry["api_key"] = None
        return UpdateSettings(changes | entry, keys, save)
    entries = model.revealed().get(table, {})
    before = entries.pop(name, {})
    if choice.name:
        same = (before.get("name"), before.get("api_base", "")) == (choice.name, choice.api_base)
        entries[name] = (before if same else {}) | {k: v for k, v in entry.items() if v}
    return UpdateSettings(changes | {table: entries or None}, keys, save)
