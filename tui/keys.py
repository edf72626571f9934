"""The main screen's keys. This one table feeds the footer, the help, the palette and the docs."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple

Mode = Literal["watch", "look", "god", "log", "roster", "choose", "type"]

_SHOWN_AS = {
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "question_mark": "?",
    "slash": "/",
    "full_stop": ".",
    "comma": ",",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "less_than_sign": "<",
    "greater_than_sign": ">",
}
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_DIRECTIONS |= dict(zip("hlkj", _DIRECTIONS.values(), strict=True))
_ARROWS = " ".join(_DIRECTIONS)


class Key(NamedTuple):
    """`action` is `controls.method`, or `view.name` for a screen. `label` puts it in the footer.

    With `reads_key`, the method is told which of `keys` was pressed.
    """

    keys: str
    action: str
    help: str
    label: str = ""
    shown_as: str = ""
    reads_key: bool = False

    @property
    def shown(self) -> str:
        return self.shown_as or key_name(self.keys.split()[0])


class Group(NamedTuple):
    title: str
    modes: tuple[Mode, ...]
    keys: tuple[Key, ...]


def key_name(key: str) -> str:
    return _SHOWN_AS.get(key, key)


def direction(key: str) -> tuple[int, int]:
    return _DIRECTIONS[key]


VIEWS = {
    "stories": "StoriesScreen",
    "away": "AwayScreen",
    "anyway": "AnywayScreen",
    "why": "WhyScreen",
    "memories": "MemoriesScreen",
    "plan": "PlanScreen",
    "interview": "InterviewScreen",
    "conversations": "ConversationsScreen",
    "relationships": "RelationshipsScreen",
    "trace": "TraceScreen",
    "procedures": "ProceduresScreen",
    "timeline": "TimelineScreen",
    "stats": "StatsScreen",
    "models": "ModelsScreen",
    "board": "BoardScreen",
    "compare": "CompareScreen",
}


def view_class(name: str) -> type[Any]:
    """Views are imported when first opened, which keeps the launch quick."""
    view: type[Any] = getattr(import_module(f"agentlife.tui.inspectors.{name}.screen"), VIEWS[name])
    return view


_MOSTLY: tuple[Mode, ...] = ("watch", "look", "god", "log", "roster", "choose")

# Where two groups of one mode share a key, the earlier wins.
GROUPS = (
    Group("Look cursor", ("look", "god"), (
        Key(_ARROWS, "cursor.move", "Move the cursor", "move", "arrows", True),
        Key("pageup pagedown home end", "cursor.leap", "Move it eight tiles", "",
            "pgup pgdn home end", True),
        Key("tab", "cursor.next_object", "Jump to the next object", "object"),
        Key("shift+tab", "cursor.previous_object", "Jump to the previous object"),
        Key("/", "cursor.find", "Find an object by name", "find"),
        Key("enter", "cursor.choose", "Select the person under the cursor"),
    )),
    Group("God mode", ("god",), (
        Key("b", "god.break_", "Break the object", "break"),
        Key("x delete", "god.remove", "Remove the object", "remove"),
        Key("r", "god.repair", "Repair the object", "repair"),
        Key("R", "god.restore", "Restore a removed object", "restore"),
        Key("W", "god.what_if", "Fork, break or mend it on one side, and compare", "what if"),
        Key("I", "god.what_if_typed", "The same, with any command"),
        Key("a", "god.add", "Add furniture from the catalogue", "add"),
        Key("u", "god.undo", "Undo the last command", "undo"),
        Key("m", "god.move", "Pick up an object or a person; again to put down", "move"),
        Key("#", "god.wall", "Build a wall", "wall"),
        Key("d", "god.door", "Make a door", "door"),
        Key("f", "god.floor", "Erase a wall or door", "floor"),
        Key("v", "god.mark", "Mark one end of a stretch for #, d or f"),
        Key("K", "god.lock", "Lock or unlock the door"),
        Key("c", "god.character", "Add a character here"),
        Key("e", "god.edit", "Edit the persona of the person here, or the selected one"),
        Key("g", "watch.back", "Leave god mode"),
    )),
    Group("Log", ("log",), (
        Key("up down k j", "log.move", "Choose a line", "choose", "up down", True),
        Key("pageup pagedown home end", "log.leap", "Move by a page, or to either end", "",
            "pgup pgdn home end", True),
        Key("enter", "view.why", "Explain the chosen line", "why"),
        Key("/", "log.filter", "Filter by words", "filter"),
        Key("a", "log.only_selected", "Show only the selected person, or everyone", "one person"),
        Key("v", "log.verbose", "Show or hide bookkeeping", "bookkeeping"),
    )),
    Group("Roster", ("roster",), (
        Key("up down k j", "watch.step_selection", "Choose someone", "choose", "up down", True),
        Key("/", "watch.find", "Find someone by name", "find"),
        Key("enter a", "watch.back", "Close the roster"),
    )),
    Group("Your turn", ("choose",), (
        Key("up down k j", "play.move", "Choose an action", "choose", "up down", True),
        Key("enter", "play.confirm", "Do it", "do it"),
        Key("/", "play.filter", "Filter the actions by words", "filter"),
        Key("left right h l", "play.adjust", "Spend less or more time on it", "minutes",
            "left right", True),
        Key("y", "play.toggle", "Hand the character back", "hand back"),
    )),
    Group("Typing", ("type",), (
        Key("enter", "prompt.submit", "Send the line", "send"),
        Key("tab", "prompt.complete", "Complete, or take the next suggestion", "complete"),
        Key("shift+tab", "prompt.complete_back", "Take the previous suggestion"),
        Key("up down", "prompt.recall", "Earlier and later commands", "history", "up down", True),
        Key("ctrl+w", "prompt.erase_word", "Erase a word"),
        Key("ctrl+u", "prompt.erase_line", "Erase to the start"),
        Key("escape ctrl+c", "prompt.cancel", "Cancel", "cancel"),
    )),
    Group("Time", _MOSTLY, (
        Key("space", "clock.pause", "Pause or go on", "pause"),
        Key(".", "clock.step", "Step exactly one tick", "step"),
        Key("n", "clock.next_event", "Run to the next event", "next"),
        Key("N", "clock.next_consequence", "Run to the next consequence of the last god command"),
        Key("B", "clock.next_beat", "Run to the next beat of any story"),
        Key("d", "clock.direct", "Director: follow the best scene, and hurry through routine"),
        Key("+ =", "clock.faster", "Faster, up to full speed"),
        Key("- _", "clock.slower", "Slower, down to real time"),
        Key("F", "clock.readable_pace", "Wait, or don't, for thoughts and speech to be read"),
    )),
    Group("Direct", _MOSTLY, (
        Key("g", "god.enter", "God mode: break, mend, build and ask what if", "god"),
        Key(":", "god.command", "Type a god command"),
        Key("y", "play.toggle", "Play the selected person, or hand them back"),
        Key("Y", "play.join", "Join as a new character"),
        Key("enter", "play.resume", "Return to your turn"),
    )),
    Group("Look inside", _MOSTLY, (
        Key("w", "view.why", "Why: the reasons for an action", "why"),
        Key("tab", "watch.next_agent", "Select the next person", "person"),
        Key("shift+tab", "watch.previous_agent", "Select the previous person"),
        Key("v", "view.stories", "Stories: the threads and their beats", "stories"),
        Key("V", "view.away", "A recap of the last week"),
        Key("m", "view.memories", "Memories", "memories"),
        Key("p", "view.plan", "The day's plan"),
        Key("i", "view.interview", "Interview"),
        Key("c", "view.conversations", "Conversations"),
        Key("r", "view.relationships", "Relationships"),
        Key("T", "view.trace", "Trace who told whom"),
        Key("P", "view.procedures", "Procedures"),
        Key("t", "view.timeline", "Timeline: rewind and fork", "rewind"),
        Key("s", "view.stats", "Statistics"),
        Key("b", "view.board", "The message board"),
    )),
    Group("Map and log", _MOSTLY, (
        Key(_ARROWS, "watch.pan", "Scroll the map (also h j k l)", "", "arrows", True),
        Key("f", "watch.follow", "Follow the selected person, or stop"),
        Key("z", "watch.zoom_out", "Zoom out"),
        Key("Z", "watch.zoom_in", "Zoom in"),
        Key("x", "cursor.enter", "Look at anything with a cursor"),
        Key("L", "watch.legend", "Legend"),
        Key("a", "watch.roster", "Roster of everyone"),
        Key("e pageup", "log.enter", "Scroll through the log"),
        Key("/", "log.filter", "Filter the log by words"),
    )),
    Group("Run", _MOSTLY, (
        Key("o", "run.open", "Open another world or a saved run", "open"),
        Key("R", "run.reload", "Reload the edited worldmap, after a preview"),
        Key("S", "run.save_worldmap", "Save the world as a worldmap"),
        Key("M", "view.models", "Choose the model"),
        Key("$", "run.raise_cap", "Raise the spending cap"),
        Key("C", "run.switch_theme", "Light or dark colours"),
        Key("ctrl+p", "run.palette", "Command palette"),
        Key("?", "run.help", "Help", "help"),
        Key("escape", "watch.back", "Back: leave the mode, the filter or the past"),
        Key("D", "run.detach", "Detach, and leave the world running"),
        Key("q ctrl+c", "run.quit", "Save and quit", "quit"),
    )),
)  # fmt: skip


@cache
def keys_of(mode: Mode) -> dict[str, Key]:
    table: dict[str, Key] = {}
    for group in GROUPS:
        for key in group.keys if mode in group.modes else ():
            for name in key.keys.split():
                table.setdefault(name, key)
    return table


@cache
def footer_of(mode: Mode) -> tuple[tuple[str, str], ...]:
    """Watching shows the common keys; any other mode shows its own, and the way back."""
    groups = [
        group
        for group in GROUPS
        if mode in group.modes and (mode == "watch" or "watch" not in group.modes)
    ]
    hints = [(key.shown, key.label) for group in groups for key in group.keys if key.label]
    if mode == "god":
        del hints[0]
    return tuple(hints if mode in ("watch", "type") else [*hints, ("?", "help"), ("esc", "back")])
