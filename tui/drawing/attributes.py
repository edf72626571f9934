"""Needs and attributes in words."""

from collections.abc import Mapping

from agentlife.sim.protocol.frames import Scene
from agentlife.sim.text.messages import load_messages
from agentlife.tui.drawing.text import printable


def label(scene: Scene, name: str) -> str:
    words = load_messages("agentlife.tui", scene.language)
    return printable(scene.labels.get(name) or words.get(name, name))


def listed(scene: Scene, values: Mapping[str, int]) -> list[str]:
    return [
        printable(scene.words[name][value])
        if 0 <= value < len(scene.words.get(name, ()))
        else f"{label(scene, name)} {value:,}"
        for name, value in values.items()
    ]
