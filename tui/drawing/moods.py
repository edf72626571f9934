"""The colour of a mood, wherever one is shown."""

MARKED = 15  # this far from 0, a mood is worth a glance


def hue(mood: int) -> str:
    if mood <= -MARKED:
        return "red" if mood <= -2 * MARKED else "yellow"
    return "green" if mood >= MARKED else "muted"
