"""Interviewing one character or all of them."""

from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from agentlife.sim.engine.questions.subjects import subject_named
from agentlife.sim.protocol.asking import AskAround, Recollection, Response
from agentlife.sim.runs.names import agent_named
from agentlife.sim.service.context import Context
from agentlife.sim.service.saved import saved_state


def ask_around(context: Context, request: AskAround) -> tuple[Response, ...]:
    context.save()
    run, state = context.run, saved_state(context.run.journal, request.tick)
    if (form := request.form) and form.about:
        form = replace(form, about=subject_named(form.about, state.claims, state.definitions))

    def ask(name: str) -> Response:
        said = run.simulation.interview(name, request.question, form=form, saved=state)
        memories = run.streams.view(name, state.tick)
        recalled = filter(None, (memories.get(each.id) for each in said.recalled))
        basis = tuple(Recollection(memory.id, memory.text) for memory in recalled)
        return Response(
            name, state.tick, request.question, said.words, said.knows, said.mind, basis, said.value
        )

    names = list(state.agents) if request.name is None else [agent_named(state, request.name)]
    with ThreadPoolExecutor(run.model.concurrency if run.model_name else 1) as pool:
        return tuple(pool.map(ask, names))
