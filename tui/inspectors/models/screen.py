"""The model picker: choose a model, test it, switch the run to it and save it."""

import os

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, OptionList, Select, Static
from textual.widgets.option_list import Option

from agentlife.sim.minds.llm.settings import CALL_KINDS
from agentlife.sim.protocol.models import ListModels, ModelChoice, Models, TryModel, UseModel
from agentlife.tui.screens.base import ViewScreen

_FIELDS = {
    "name": ("Model", "a litellm name; empty for the built-in mind"),
    "api_base": ("Server", "the provider's own, or an address like http://localhost:8080/v1"),
    "key": ("Key", "from the environment or the config"),
    "budget": ("Budget", "the default cap, or $5, 500k tokens, unlimited"),
}
_DEPTHS = (("1: thrifty", 1), ("2: richer context, more thought", 2), ("3: richest", 3))


class ModelsScreen(ViewScreen):
    HEADING = "Model"
    HELP = (
        "Pick a model from the list or type its name, and press Enter: it is tested with one tiny "
        "call, and the run switches to it if it answers. Under `For`, one kind of question or one "
        "character can have a model of its own. A typed key stays in the host's memory, unless "
        "you save, which puts it in your config file."
    )
    AUTO_FOCUS = "#suggestions"
    DEFAULT_CSS = """
    ModelsScreen VerticalScroll { padding: 0 1; }
    ModelsScreen #summary { margin-bottom: 1; }
    ModelsScreen #suggestions { height: auto; margin-bottom: 1; text-wrap: nowrap; }
    ModelsScreen Horizontal { height: 1; max-width: 100; }
    ModelsScreen Horizontal > Label { width: 8; }
    ModelsScreen Horizontal:focus-within > Label { text-style: bold reverse; }
    ModelsScreen Input, ModelsScreen Select { width: 1fr; }
    ModelsScreen #verdict { margin-top: 1; }
    """
    BINDINGS = [
        Binding("tab", "app.focus_next", "next field", tooltip="Go to the next field"),
        Binding("shift+tab", "app.focus_previous", show=False),
        Binding("ctrl+t", "try", "test", tooltip="Test the model with one tiny call"),
        Binding("ctrl+r", "use", "use", tooltip="Test it, and switch this run to it (also Enter)"),
        Binding("ctrl+s", "use(True)", "use and save", tooltip="Also make it the one for new runs"),
    ]

    _models: Models | None = None

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            yield Static(id="summary")
            yield OptionList(id="suggestions", compact=True)
            for name, (label, hint) in _FIELDS.items():
                field = Input(placeholder=hint, password=name == "key", id=name, compact=True)
                yield Horizontal(Label(label), field)
            depth = Select(_DEPTHS, allow_blank=False, id="depth", compact=True)
            yield Horizontal(Label("Depth"), depth)
            scope = Select([("everyone", "")], allow_blank=False, id="scope", compact=True)
            yield Horizontal(Label("For"), scope)
            yield Static(id="verdict")

    def on_mount(self) -> None:
        self._open()

    @work
    async def _open(self) -> None:
        if models := await self._refresh():
            main = models.chosen[0]
            self._fill(main.name, main.api_base)
            self._field("budget").value = main.budget
            self._field("name").suggester = SuggestFromList(models.names, case_sensitive=False)
            self.query_one("#depth", Select).value = main.depth
            scopes = [(self.text(_scope_name(scope)), scope) for scope in ("", *models.scopes)]
            self.query_one("#scope", Select).set_options(scopes)

    async def _refresh(self) -> Models | None:
        if (models := await self.ask(ListModels())) is None:
            return None
        self._models = models
        own = (f"For {_scope_name(each.scope)}: {each.name}" for each in models.chosen[1:])
        self.query_one("#summary", Static).update(self.text("\n".join([models.summary, *own])))
        rows = [Option(self._row("built-in mind", "free, and no language model", ""), id="")]
        rows += (
            Option(self._row(each.name, f"{each.cost} a day", each.key_variable), id=each.name)
            for each in models.suggestions
        )
        suggestions = self.query_one("#suggestions", OptionList)
        highlighted = suggestions.highlighted or 0
        suggestions.set_options(rows).highlighted = highlighted
        return models

    def _row(self, name: str, cost: str, key_variable: str) -> Text:
        found = "key found" if os.environ.get(key_variable) else ""
        return Text.assemble(f"{name:<28}", self.text(f"{cost:<38}", "muted"), found)

    def _field(self, name: str) -> Input:
        return self.query_one(f"#{name}", Input)

    def _fill(self, name: str, api_base: str = "") -> None:
        for field, value in (("name", name), ("api_base", api_base), ("key", "")):
            self._field(field).value = value

    def _choice(self) -> ModelChoice:
        name, api_base, key, budget = (self._field(each).value.strip() for each in _FIELDS)
        scope, depth = (self.query_one(each, Select).value for each in ("#scope", "#depth"))
        keys = {name: value for name, value in os.environ.items() if name.endswith("_API_KEY")}
        return ModelChoice(name, api_base, str(scope), key, budget, int(str(depth)), keys)

    def _say(self, text: str, hue: str) -> None:
        verdict = self.query_one("#verdict", Static)
        verdict.update(self.text(text, hue))
        self.call_after_refresh(verdict.scroll_visible, animate=False)

    @on(OptionList.OptionSelected, "#suggestions")
    def _suggestion_picked(self, picked: OptionList.OptionSelected) -> None:
        self._fill(picked.option_id or "")
        self._field("name").focus()
        self._say("Press Enter to test it and switch to it.", "muted")

    @on(Select.Changed, "#scope")
    def _scope_changed(self, changed: Select.Changed) -> None:
        """Show what a scope already has, and otherwise keep what was typed."""
        for choice in self._models.chosen[1:] if self._models else ():
            if choice.scope == changed.value:
                self._fill(choice.name, choice.api_base)

    def on_input_submitted(self) -> None:
        self.action_use()

    @work(exclusive=True, group="model")
    async def action_try(self) -> None:
        await self._works(self._choice())

    @work(exclusive=True, group="model")
    async def action_use(self, save: bool = False) -> None:
        choice = self._choice()
        if await self._works(choice) and await self.ask(UseModel(choice, save)) is not None:
            await self._refresh()
            self._say("Switched, and saved for new runs." if save else "Switched.", "green")

    async def _works(self, choice: ModelChoice) -> bool:
        self._say("Testing… The first call takes several seconds.", "muted")
        verdict = await self.ask(TryModel(choice))
        if verdict is None:
            self._say("", "")
            return False
        outcome, hue = ("Works", "green") if verdict.ok else ("Failed", "red")
        self._say(f"{outcome}: {verdict.text}", hue)
        return verdict.ok


def _scope_name(scope: str) -> str:
    table, _, name = scope.partition(":")
    return CALL_KINDS.get(name, name) if table == "kinds" else name or "everyone"
