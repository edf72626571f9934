from agentlife.sim.host.context import Context, handles
from agentlife.sim.protocol.asking import AskAround, Response
from agentlife.sim.runs.interviews import ask_around


@handles(AskAround)
def ask(context: Context, request: AskAround) -> tuple[Response, ...]:
    context.in_world(lambda simulation: simulation.commit())
    return ask_around(context.run, request)
