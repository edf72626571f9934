"""Which models to suggest, and which to warn of, by the dates in litellm's table."""

import re
from datetime import date, timedelta

from agentlife.sim.minds.llm.gateway.prices import facts, listed_models
from agentlife.sim.minds.llm.settings import Endpoint

HOSTED_PROVIDERS = ("openai", "anthropic", "gemini", "deepseek", "dashscope")
LOCAL_SUGGESTION = "ollama/qwen3:8b"

_NOTICE, _LASTING = timedelta(days=60), timedelta(days=180)
# Snapshots, trials and models that are made for another job.
_SPECIAL = re.compile(r"preview|exp|latest|search|audio|vision|omni|code|ft:|\d{4}")


def suggestions(today: date | None = None) -> list[str]:
    found = (suggestion(provider, today) for provider in HOSTED_PROVIDERS)
    return [*filter(None, found), LOCAL_SUGGESTION]


def suggestion(provider: str, today: date | None = None) -> str:
    """The provider's cheapest general model that will last: a life takes many short calls."""
    horizon, prices = (today or date.today()) + _LASTING, listed_models()
    fit = (
        route
        for route in prices
        if route.startswith(f"{provider}/")
        and facts(route).get("supports_response_schema")
        and not _SPECIAL.search(route)
        and end_of(route) > horizon
    )
    return min(fit, key=lambda route: (prices[route].cost(8500, 1500), route), default="")


def end_of(route: str) -> date:
    try:
        return date.fromisoformat(facts(route).get("deprecation_date", ""))
    except ValueError:
        return date.max


def retirement(endpoint: Endpoint, today: date | None = None) -> str:
    """A warning, if the model has ended or is about to."""
    today, end = today or date.today(), end_of(endpoint.route)
    if end > today + _NOTICE:
        return ""
    warning = f"{endpoint.name} {'was retired' if end <= today else 'will be retired'} on {end}"
    instead = suggestion(endpoint.provider, today)
    return f"{warning}; try {instead}." if instead else f"{warning}."
