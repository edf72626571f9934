"""Sentences for a part of the engine that keeps its wording in a folder of its own."""

from collections.abc import Callable

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.messages import load_messages


def sentences_of(package: str) -> Callable[..., str]:
    """A function like `EngineContext.say`. Variants of a sentence come round by the tick."""

    phrase = phrases_of(package)

    def say(ctx: EngineContext, key: str, /, **fields: object) -> str:
        text = phrase(ctx, key, **fields)
        return text[:1].upper() + text[1:]

    return say


def phrases_of(package: str) -> Callable[..., str]:
    """The same for what is not a sentence, such as a feeling, and so keeps its small letter."""

    def phrase(ctx: EngineContext, key: str, /, **fields: object) -> str:
        named = {k: ctx.the(str(v)) if k in ("place", "thing") else v for k, v in fields.items()}
        return load_messages(package, ctx.state.language).say(key, ctx.roll("", key), **named)

    return phrase
