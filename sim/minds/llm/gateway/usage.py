"""The tokens to charge for a call. A server's own figures count only where they can be true."""

from typing import NamedTuple

from agentlife.sim.minds.llm.gateway.types import Completion, ModelRequest

_MOST_BYTES_A_TOKEN = 12
_HIDDEN_PROMPT, _HIDDEN_REPLY = 8_000, 64_000  # a server's own instructions; unreported thinking


class Usage(NamedTuple):
    prompt: int
    reply: int
    cached: int


def usage_of(sent: ModelRequest, completion: Completion, room: int) -> Usage:
    """`room` is the most that the reply was allowed."""
    asked = sum(len(text.encode()) for _, text in sent.messages)
    said = len(completion.text.encode(errors="replace"))
    thought = len(completion.reasoning.encode(errors="replace"))
    prompt, reply, cached = (
        completion.prompt_tokens,
        completion.reply_tokens,
        completion.cached_tokens,
    )
    if not asked // _MOST_BYTES_A_TOKEN < prompt <= len(sent.transcript()) * 4 + _HIDDEN_PROMPT:
        prompt, cached = sent.most_prompt_tokens(), 0
    if not said // _MOST_BYTES_A_TOKEN < reply <= said + thought + _HIDDEN_REPLY:
        reply = room if completion.cut_off else (said + thought) // 3
    return Usage(prompt, reply, cached if 0 <= cached <= prompt else 0)
