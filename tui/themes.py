"""Textual themes made from the same hues as the map."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

from agentlife.tui.drawing.palette import Palette


def theme_for(palette: Palette) -> Theme:
    name = f"agentlife-{'dark' if palette.dark else 'light'}"
    if palette.colours != "full":
        return _in_terminal_colours(name)
    colour = palette.colour
    return Theme(
        name=name,
        dark=palette.dark,
        primary=colour("blue"),
        secondary=colour("teal"),
        accent=colour("orange"),
        warning=colour("yellow"),
        error=colour("red"),
        success=colour("green"),
        foreground=colour("text"),
        background=colour("page"),
        surface=colour("page"),
        panel=colour("bar"),
        variables={
            "border": colour("blue"),
            "border-blurred": colour("line"),
            "block-cursor-background": palette.tint("blue", 0.3),
            "block-cursor-foreground": colour("text"),
            "block-cursor-blurred-background": palette.tint("blue", 0.15),
            "scrollbar": colour("line"),
            "scrollbar-background": colour("page"),
        },
    )


def _in_terminal_colours(name: str) -> Theme:
    """The terminal's own page and text, with cursors in reverse so that they need no colour."""
    theme = BUILTIN_THEMES["ansi-dark"]
    variables = {**theme.variables, "border-blurred": "ansi_default"}
    for part in ("block-cursor", "input-cursor"):
        variables[f"{part}-foreground"] = variables[f"{part}-background"] = "ansi_default"
        variables[f"{part}-text-style"] = "reverse"
    variables["block-cursor-blurred-text-style"] = "underline"
    return replace(theme, name=name, variables=variables)
