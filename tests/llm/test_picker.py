from textual.widgets import Input, Select

from agentlife.sim.runs.config import read_config
from tests.support.hosts import until
from tests.support.model_server import ModelServer
from tests.support.screen import live_screen

KEY = "sk-typed-0123456789"


def fill(session, **fields):
    for name, value in fields.items():
        session.app.screen.query_one(f"#{name}", Input).value = value


async def test_the_picker_tests_switches_and_saves():
    with ModelServer(key=KEY) as server:
        async with live_screen("studio", size=(80, 24)) as s:
            await s.press("M")
            await s.sees("The built-in mind runs", "openai/gpt-", "a day")
            run = s.host.run

            fill(s, name=server.model, api_base=server.url, key="sk-wrong")
            await s.press("ctrl+r")
            await until(lambda: server.received)
            await s.sees("Failed: The API key")
            assert run.model.name == ""

            fill(s, key=KEY, budget="90k")
            await s.press("ctrl+t")
            await s.sees("Works")
            assert run.model.name == ""

            await s.press("ctrl+r")
            await s.sees("Switched.", "90k tokens")
            assert run.model.name == server.model
            assert KEY not in s.text + repr(run.journal.get("setup"))
            assert "model" not in read_config()

            await s.press("ctrl+s")
            await s.sees("saved for new runs")
            assert read_config()["model"]["name"] == server.model

            (name,) = s.frame.agents
            s.app.screen.query_one("#scope", Select).value = f"characters:{name}"
            fill(s, name="openai/own")
            await s.press("ctrl+r")
            await s.sees(f"For {name}: openai/own")
            await s.run_to(40)
            assert server.received[-1].model == "own"
            assert f"You are {name}" in server.received[-1].system


async def test_the_picker_goes_back_to_the_built_in_mind():
    with ModelServer() as server:
        model = {"name": server.model, "api_base": server.url}
        async with live_screen("studio", model=model) as s:
            await s.press("M")
            await s.sees("This run uses", "free, and no language model")
            await s.press("enter")
            await s.sees("Press Enter")
            await s.press("enter")
            await s.sees("Switched.", "The built-in mind runs")
            assert s.host.run.model.name == ""
