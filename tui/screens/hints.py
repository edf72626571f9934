"""What the message line says when nothing has just happened."""

from agentlife.sim.protocol.frames import Frame
from agentlife.tui.controls.god import GodControls
from agentlife.tui.controls.play import PlayControls
from agentlife.tui.screens.panes import PaneScreen
from agentlife.tui.widgets.choices import describe_choice
from agentlife.tui.widgets.message import Remark


def standing_remark(main: PaneScreen, god: GodControls, play: PlayControls) -> Remark:
    frame = main.app.frame
    if frame is None:
        return Remark("Opening the world…", "muted")
    status = frame.status
    if god.held:
        return Remark(f"Moving {god.held[1]}.", "yellow", [("m", "puts down"), ("esc", "cancels")])
    if main.map_view.corner:
        return Remark(
            "Move to the other end.", "yellow", [("#", "wall"), ("d", "door"), ("f", "floor")]
        )
    if main.map_view.cursor and not status.past:
        return Remark(god.cursor.description())
    if status.past:
        now = frame.scene.clock.time(status.head)
        keys = [("esc", "returns"), ("t", "timeline")]
        return Remark(f"This is the past. The present is {now:%a %H:%M}.", "purple", keys)
    if status.halt:
        keys = [("$", "raises the cap")] if status.over_budget else [("space", "tries again")]
        return Remark(status.halt, "red", [*keys, ("M", "changes the model")], whole=True)
    if play.turn and main.mode != "choose":
        return Remark("It is your turn.", "yellow", [("enter", "takes it")])
    if main.mode == "choose" and (choices := play.choices):
        return Remark(" · ".join(filter(None, describe_choice(choices[play.index]))), "muted")
    if status.seat:
        keys = [("space", "starts the clock")] if status.paused else []
        return Remark(f"You are {status.seat}.", "muted", [*keys, ("y", "hands the part back")])
    if scene := status.spotlight:
        return Remark(" · ".join(filter(None, (scene.title, scene.text))), "orange", whole=True)
    if status.directed:
        return Remark("Waiting for a scene.", "muted", [("d", "stops directing")])
    return _things_to_try(main, frame) if main.mode == "watch" else Remark()


def _things_to_try(main: PaneScreen, frame: Frame) -> Remark:
    """Each suggestion gives way to another once it has been taken up."""
    name = main.app.selected.partition(" ")[0]
    crowd = len(frame.agents) > 8
    ideas = (
        ("clock.pause", "space", "start the clock", frame.status.paused),
        ("god.enter", "g", "break something", True),
        ("view.why", "w", f"see why {name} does that", name),
        ("watch.zoom_out", "z", "see the whole map", crowd and frame.scene.plan),
        ("watch.next_agent", "tab", "follow someone else", len(frame.agents) > 1),
        ("clock.next_beat", "B", "skip to what happens next", True),
        ("view.stories", "v", "read the stories", True),
        ("clock.direct", "d", "let the director choose", True),
        ("view.interview", "i", f"interview {name}", name),
        ("run.open", "o", "visit another world", True),
        ("view.timeline", "t", "rewind", True),
        ("play.toggle", "y", f"play {name}", name),
        ("view.models", "M", "use a language model", frame.status.meter is None),
    )
    keys = [(key, words) for action, key, words, apt in ideas if apt and action not in main.tried]
    return Remark("Try:", "muted", keys[:4]) if keys else Remark()
