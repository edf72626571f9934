"""What the host answers, checked against the journal itself."""

import pytest

from agentlife.sim.history import social_network, tracing
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.control import Command, ViewTick
from agentlife.sim.protocol.conversations import ListConversations, Transcript
from agentlife.sim.protocol.interview import AskInterview
from agentlife.sim.protocol.memories import Browse, Erase, Examine, ShowInnerState
from agentlife.sim.protocol.plan import ShowPlan
from agentlife.sim.protocol.procedures import ListProcedures
from agentlife.sim.protocol.relationships import ShowNetwork
from agentlife.sim.protocol.trace import ListTraceables, Realise, Trace
from agentlife.sim.protocol.why import Why
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world import events as e
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import live_host
from tests.support.looking import MODEL, advance, logged

HOUR = 360


async def everything(client):
    names = list(client.frame.agents)
    requests = [ListConversations(), ListTraceables(), ShowNetwork(), ListProcedures()]
    requests += [Trace(occasion="house dinner"), ListConversations(names[0])]
    for name in names:
        requests += [Why(name), ShowPlan(name), Browse(name), ShowInnerState(name)]
        requests += [Browse(name, query="dinner", by="meaning"), Examine(f"{name}#1")]
        requests += [Trace(f"{name}#1"), AskInterview(name, "What did you do today?")]
    requests += [Transcript(c.seq) for c in (await client.ask(ListConversations())).conversations]
    return {request: await client.ask(request) for request in requests}


def mid_conversation(state):
    return state.tick > 3 * HOUR and any(len(c.lines) == 1 for c in state.conversations.values())


async def test_a_rewound_tick_looks_as_it_did_and_looking_changes_nothing():
    async with live_host("house") as host:
        client = await host.connect()
        tick = await advance(host, client, done=mid_conversation)
        head = host.run.journal.head
        then = await everything(client)
        assert host.run.journal.head == head
        assert then[ListConversations()].conversations[0].live

        await advance(host, client, 26 * HOUR)
        await client.ask(Erase("Ada#1"))
        now = await everything(client)
        assert now[ListConversations()].total > then[ListConversations()].total
        assert now[Examine("Ada#1")].tree.lost

        await client.ask(ViewTick(tick))
        assert await everything(client) == then
        newest = now[Browse("Ada")].memories[0].id
        assert await client.ask(Examine(newest)) is None
        assert await client.ask(Trace(newest)) == ()
        with pytest.raises(InputError, match="up to this tick"):
            await client.ask(Why(seq=host.run.journal.seq))
        with pytest.raises(InputError, match="past"):
            await client.ask(Erase("Ada#2"))


async def test_every_logged_line_has_its_own_reasons():
    async with live_host("house", at=("09:00 break stove",)) as host:
        client = await host.connect()
        await advance(host, client, 5 * HOUR)
        answers = {event.question: event for _, event in logged(host, e.Answered)}
        explained, steps = set(), set()
        for seq, event in list(host.run.journal.events()):
            if not event.text:
                continue
            why = await client.ask(Why(seq=seq))
            assert why.entry.text == event.text and why.entry in why.around
            if answer := answers.get(getattr(event, "question", "")):
                explained.add(event.kind)
                assert why.reasons.mind == answer.mind
                assert tuple(each.scores for each in why.reasons.recalled) == answer.recalled
                assert set(why.reasons.weighed) <= set(answer.weighed)
                assert len(why.needs) == 5
                steps |= {option.step for option in why.reasons.weighed}
            if isinstance(event, e.ActionStarted) and event.action != "talk":
                assert why.thought == event.thought
            if isinstance(event, e.GodCommanded):
                assert why.reasons is None
        assert {"action_started", "said", "planned"} <= explained
        assert len(steps) > 1, "later steps have options of their own"


async def test_a_models_decision_comes_with_its_exact_calls(server):
    async with live_host("studio", model=MODEL) as host:
        client = await host.connect()
        server.script.extend(["empty", "prose"] * 3)  # the reading, the plan and a decision
        await advance(host, client, 4 * HOUR)
        calls = len(server.received)
        seq = next(seq for seq, event in logged(host, e.ActionStarted) if event.mind == "fallback")
        failed = (await client.ask(Why(seq=seq))).reasons
        assert failed.mind == "fallback" and failed.fallback_reason and len(failed.calls) == 2

        seq, _ = [pair for pair in logged(host, e.ActionStarted) if pair[1].mind == "llm"][-1]
        (call,) = (await client.ask(Why(seq=seq))).reasons.calls
        (sent,) = [sent for sent in server.received if sent.user in call.prompt]
        assert sent.system in call.prompt and call.reply == sent.reply
        assert call.model == MODEL["name"]
        await everything(client)
        assert len(server.received) == calls + 1, "only the interview may call the model"


async def test_an_invented_name_is_a_rumour_until_it_is_made_real(server):
    async with live_host("debate", model=MODEL) as host:
        client = await host.connect()
        server.script.extend([{"say": "Ask Old Tobias about it.", "names": ["Old Tobias"]}] * 60)
        await advance(host, client, done=lambda state: state.invented_names)
        assert [rumour.name for rumour in (await client.ask(ListTraceables())).rumours] == [
            "Old Tobias"
        ]
        assert "Old Tobias" in await client.ask(Realise("Old Tobias"))
        assert not (await client.ask(ListTraceables())).rumours
        assert "Old Tobias" in (await client.ask(ShowNetwork())).ties


async def test_search_by_word_and_by_meaning_in_chinese():
    async with live_host("jianghu") as host:
        client = await host.connect()
        name = next(iter(client.frame.agents))
        await client.ask(Command(f'plant {name} "我把翡翠扳指埋在了桃树下。"'))
        (found,) = (await client.ask(Browse(name, query="翡翠扳指"))).memories
        near = await client.ask(Browse(name, query="桃树下埋着什么", by="meaning"))
        assert near.memories[0] == found and near.likeness == tuple(sorted(near.likeness)[::-1])
        await client.ask(Erase(found.id))
        assert not (await client.ask(Browse(name, query="翡翠扳指"))).memories
        assert (await client.ask(Trace(found.id)))[0].erased
        with pytest.raises(InputError, match="does not hold"):
            await client.ask(Erase(found.id))
        with pytest.raises(InputError, match="at most"):
            await client.ask(Browse(name, query="字" * 501))


def test_tellings_and_density_agree_with_the_state():
    with open_run("town", Options()) as run:
        journal = run.journal
        for _ in range(3):
            for _ in range(3 * HOUR):
                run.simulation.step()
            run.simulation.commit()
            assert social_network.growth(journal)[-1].links == len(
                social_network.links(run.simulation.state)
            )
        run.simulation.command("remove Amara")
        run.simulation.commit()
        for tick in (0, 4 * HOUR, journal.tick):
            state = state_at(journal, tick)
            people = len(state.agents)
            density = 2 * len(social_network.links(state)) / (people * (people - 1))
            assert social_network.growth(journal, tick)[-1].density == pytest.approx(density)
            everyone = {**state.agents, **state.departed}
            knew = {name for name, agent in everyone.items() if "lantern party" in agent.occasions}
            hearings = tracing.trace_occasion(journal, "lantern party", tick)
            assert sorted(h.name for h in hearings if not h.again) == sorted(knew)
        assert len(knew) > 1 and people == 24

        spoken = {(s.tick, s.agent): s for _, s in journal.events(kinds=[e.Said])}
        stories, _ = tracing.stories(journal, 50)
        assert stories and stories[0].reach == max(story.reach for story in stories)
        newest, _ = tracing.stories(journal, 50, newest=True)
        began = [tracing.trace_memory(journal, story.memory)[1].tick for story in newest]
        assert began == sorted(began, reverse=True)
        for story in stories:
            first, *rest = chain = tracing.trace_memory(journal, story.memory)
            assert not first.teller and first.words == story.text
            assert tracing.trace_memory(journal, rest[-1].memory) == chain
            knowing = {first.name}
            for hearing in rest:
                said = spoken[hearing.tick, hearing.teller]
                assert hearing.words == said.line.words and hearing.teller in knowing
                assert hearing.name in (
                    said.overheard if hearing.manner == "overheard" else said.to
                )
                knowing.add(hearing.name)
            assert story.reach == len(knowing)
