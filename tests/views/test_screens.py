"""The inspectors, driven by their keys."""

import pytest

from agentlife.sim.protocol.control import Command, ViewTick
from agentlife.sim.protocol.conversations import ListConversations, Transcript
from agentlife.sim.protocol.memories import Browse
from agentlife.sim.protocol.plan import ShowPlan
from agentlife.sim.protocol.trace import ListTraceables, Trace
from agentlife.sim.world import events as e
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import width_of
from tests.support.hosts import until
from tests.support.looking import MODEL, advance, logged
from tests.support.screen import live_screen

SIZES = pytest.mark.parametrize("size", [(120, 36), (80, 24)], ids=["wide", "small"])
HEADINGS = {
    "w": "Why",
    "m": "Memories",
    "p": "Plan",
    "i": "Interview",
    "c": "Conversations",
    "T": "Trace",
    "r": "Relationships",
    "P": "Procedures",
}
HOUR = 360


async def go(s, ticks=0, done=None):
    tick = await advance(s.host, s.app.client, ticks, done)
    await until(lambda: s.frame.tick == tick)
    s.app.clear_notifications()
    return tick


async def back(s):
    depth = len(s.app.screen_stack)
    await s.press("escape")
    await until(lambda: len(s.app.screen_stack) < depth)


def start(text):
    """Enough of a text to know it by, and too little to be wrapped."""
    return text[:14].strip()


@pytest.mark.parametrize(
    ("world", "ticks", "palette"),
    [("studio", 0, Palette()), ("jianghu", 2 * HOUR, Palette(colours="none", ascii_only=True))],
    ids=["at tick 0", "in Chinese with no colour"],
)
async def test_each_opens_and_survives_its_keys(world, ticks, palette):
    async with live_screen(world, (80, 24), palette) as s:
        if ticks:
            await go(s, ticks)
        for key, heading in HEADINGS.items():
            await s.press(key)
            await s.sees(heading, "esc back")
            for each in ("end", "right", "down", "left", "2", "tab", "3", "4"):
                await s.press(each)
                assert all(width_of(line) == 80 for line in s.lines)
            await back(s)


def someone_has_replied(state):
    talks = (talk for talk in state.conversations.values() if len(talk.lines) >= 2)
    return any(state.agents[talk.lines[-1].speaker].conversation for talk in talks)


@SIZES
async def test_why_leads_from_a_line_to_its_prompt_and_its_memories(server, size):
    async with live_screen("house", size, model=MODEL) as s:
        await go(s, done=someone_has_replied)
        _, said = logged(s.host, e.Said)[-1]
        s.app.select(said.agent)
        await s.press("w")
        await s.sees("choosing what to say", "openai/stand-in", "hygiene")
        await s.press("pagedown")
        await s.sees("Just before")
        await s.press("2")
        await s.sees("Prompt", f"You are {said.agent}")
        await s.press("end")
        await s.sees("Reply", '"say"')
        await s.press("y")
        await until(lambda: said.line.words in s.app.clipboard)
        await s.press("1", "end", "up", "enter")
        await s.sees(f"Memories · {said.agent}", "Importance")
        await s.press("right", "end")  # a long memory pushes the last rows out of a small screen
        await s.sees("Recalled   last at")
        await back(s)
        await s.press("[", "home")
        await until(lambda: "Just before" not in s.text)


@SIZES
async def test_memories_are_searched_traced_and_erased(size):
    planted = "[bold]Zebras[/] <b>juggle</b> 🎪 on Sundays."
    async with live_screen("house", size) as s:
        await s.app.client.ask(Command(f'plant Ada "{planted}"'))
        await go(s, 2 * HOUR)
        await s.press("m", "s")
        await s.type("zebra\n")
        await s.sees("Search by meaning", "% ", "from a god command")
        await s.press("escape", "/")
        await s.type("juggling\n")
        await s.sees("1 of ", "[bold]Zebras[/] <b>juggle</b>", "from a god command")
        await s.press("t")
        await s.sees("Nobody has been told of this.")
        await back(s)
        await s.press("x")
        await s.sees("Erase Ada#")
        await back(s)
        assert not logged(s.host, e.MemoryErased)
        await s.press("x")
        await s.sees("Erase Ada#")
        await s.press("y")
        await s.sees("No memory matches.")
        assert len(logged(s.host, e.MemoryErased)) == 1


async def test_a_day_seen_through_insights_plan_talk_and_ties():
    async with live_screen("house") as s:
        client = s.app.client
        await go(s, done=lambda state: state.agents["Ada"].reflections > 1)
        insight = (await client.ask(Browse("Ada", ("reflection",)))).memories[0]
        await s.press("m", "2")
        await s.sees("Evidence", insight.id)
        await s.press("right", "down", "enter")
        await s.sees(insight.sources[0] + " ", "Insights that rest on it")
        await s.press("4")
        await s.sees(
            "Working memory", start(s.host.run.simulation.state.agents["Ada"].working_memory)
        )
        await back(s)

        day = await client.ask(ShowPlan("Ada"))
        await s.press("p", "o")
        await s.sees(*(start(block.what) for block in day.blocks), start(day.goals[0].text))
        await s.press("home", "enter")
        await s.sees("Why · Ada", "planning the day")
        await back(s)
        await back(s)

        oldest = (await client.ask(ListConversations())).conversations[-1]
        lines = await client.ask(Transcript(oldest.seq))
        await s.press("c")
        await s.sees("conversations")
        await s.press("end")
        await s.sees(*(start(said.line.words) for said in lines[:4]))
        await s.press("enter", "enter")
        await s.sees(f"Why · {lines[0].line.speaker}", "choosing what to say")
        await back(s)
        await back(s)

        heard = [h for h in await client.ask(Trace(occasion="house dinner")) if not h.again][1]
        await s.press("T")
        await s.sees("Claims")
        listed = await client.ask(ListTraceables())
        dinner = [each.occasion.name for each in listed.occasions].index("house dinner")
        await s.press(*["down"] * (len(listed.claims) + dinner))
        await s.sees("Ines known from the start", heard.name, start(heard.words))
        await back(s)

        tie = s.host.run.simulation.state.agents["Dev"].ties["Otto"]
        await s.press("r", "tab")
        await s.sees(
            "Dev knows 3 people", f"liking {tie.liking:+}", start(tie.view), "density 1.00"
        )


async def test_a_change_of_plan_shows_its_cause(server):
    async with live_screen("studio", model=MODEL) as s:
        await go(s, 3 * HOUR)
        await s.app.client.ask(Command('whisper Mira "Lie down for a while."'))
        server.script.extend(
            [{"react": True, "steps": [{"do": "rest", "doing": "lying flat"}]}] * 3
        )
        await go(s, 20)
        await s.press("p")
        await s.sees("1 change", "Lie down for a while", "▶ lying flat")


@SIZES
async def test_an_interview_has_turns_and_names_its_mind(server, size):
    async with live_screen("house", size, model=MODEL) as s:
        await go(s, 1)
        await s.press("i")
        await s.sees("answered by openai/stand-in")
        server.script.extend([{"answer": "Glaciers, mostly."}])
        await s.type("Work?\n")
        await s.sees("Glaciers, mostly.")
        await s.press("ctrl+g")
        asked = len(server.received)
        await s.type("Why?\n")
        await s.sees("of 4 knew")
        knew_the_first = [r for r in list(server.received)[asked:] if "Glaciers, mostly." in r.user]
        assert len(knew_the_first) == 1 and "You are Ada" in knew_the_first[0].system
        server.status = 401
        await s.press("ctrl+l", "tab")
        await s.type("Hm?\n")
        await s.sees("Interview · Dev", "No answer.")


@SIZES
async def test_a_procedure_and_its_conversation_follow_the_world(size):
    def in_state(name):
        return lambda state: any(run.state == name and run.turns for run in state.running.values())

    async with live_screen("debate", size) as s:
        await s.press("P")
        await s.sees("not started", "○ welcome")
        opening = await go(s, done=in_state("opening speeches"))
        await s.sees("running", "✓ welcome", "opening speeches  now", "(from welcome)")
        await s.press("right")
        await s.sees("proposer", "Priya")
        await back(s)
        await s.press("c")
        await s.sees("● live", "still talking")
        await go(s, done=lambda state: not state.running)
        await until(lambda: "● live" not in s.text)
        await back(s)
        await s.press("P")
        await s.sees("Ended")
        await s.app.client.ask(ViewTick(opening))
        await s.sees("opening speeches  now")


async def test_a_rumour_is_made_real_from_its_list(server):
    async with live_screen("debate", (80, 24), model=MODEL) as s:
        server.script.extend([{"say": "Ask Old Tobias about it.", "names": ["Old Tobias"]}] * 60)
        await go(s, done=lambda state: state.invented_names)
        await s.press("T")
        await s.sees("Claims")
        await s.press("end")
        for _ in range(8):  # past any news
            if "▸Old Tobias" not in s.text:
                await s.press("up")
        await s.sees("Old Tobias is nobody", "Ask Old Tobias about it.")
        await s.press("R")
        await s.sees("Make Old Tobias real?")
        await s.press("y")
        await until(lambda: "Old Tobias" in s.frame.agents)


@SIZES
async def test_the_web_names_all_of_a_town(size):
    async with live_screen("town", size) as s:
        await s.press("r")
        await s.sees("25 people", *s.frame.agents)
        await s.press("2")
        await until(lambda: "\\" in s.text)
        await s.press("end")
        await s.sees(f"Relationships · {list(s.frame.agents)[-1]}")
        await s.press("3")
        await s.sees("at the start")


async def test_why_explains_the_line_chosen_in_the_log():
    async with live_screen("house") as s:
        await go(s, 2 * HOUR)
        await s.press("e", "up", "up", "up")
        line = await until(lambda: s.app.main.log_view.chosen)
        await s.press("enter")
        await s.sees("[1 reasons]", f"│ {start(line.text)}", "Mind")
        assert s.app.screen.list.chosen == line.seq
