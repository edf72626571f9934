from agentlife.sim.protocol.interview import AskInterview, InterviewReply
from agentlife.sim.service.context import Context


def question(context: Context, request: AskInterview) -> InterviewReply:
    said = context.run.interview(context.state, request.agent, request.words, request.earlier)
    memories = context.memories(request.agent)
    calls = filter(None, map(context.run.journal.exchanges.find, said.exchanges))
    return InterviewReply(
        said.words,
        said.knows,
        said.mind,
        next((call.model for call in calls), ""),
        said.fallback_reason,
        tuple(filter(None, (memories.get(recalled.id) for recalled in said.recalled))),
    )
