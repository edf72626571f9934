"""Random god commands that mostly make sense in a given state."""

from agentlife.worldmaps.model import NEEDS


def random_command(state, dice):
    pick = dice.choice
    name, place = pick(list(state.agents)), pick(list(state.places))
    thing = pick([*state.objects, "stove"])
    x, y = (
        (dice.randrange(len(state.plan[0])), dice.randrange(len(state.plan)))
        if state.plan
        else (0, 0)
    )
    tile, other = f"{x},{y}", f"{x + dice.randrange(4)},{y + dice.randrange(4)}"
    soon = state.clock.hhmm(state.tick + dice.randrange(6, 200))
    procedure = pick([*state.procedures, "nothing"])
    return pick(
        [
            f"{pick(['break', 'remove', 'repair', 'restore'])} {thing}",
            f"add {pick(list(state.kinds))} {pick([f'in {place}', f'at {tile}'])}",
            f"move {pick([thing, name])} to {pick([tile, place])}",
            f"{pick(['wall', 'floor', 'door'])} {tile} to {other}",
            f"{pick(['lock', 'unlock'])} {place}",
            f"{pick(['cut', 'restore'])} {pick(['power', 'water'])}",
            f'add character Guest{dice.randrange(5)} in {place} "Curious."',
            f"remove {name}",
            f"set {name} {pick(NEEDS)} {dice.randrange(101)}",
            f"edit {name} {pick(['job pilot', f'home {place}', 'planning off', 'goals Sail'])}",
            f'{pick(["whisper", "plant"])} {name} "go and watch TV"',
            f'erase {name} "{pick(["I", "我"])}"',
            'announce "a storm is coming"',
            f'occasion "do {dice.randrange(99)}" by {name} in {place} at {soon} for 30',
            f"{pick(['start', 'end'])} {procedure}",
            f"{pick(['play', 'release'])} {name}",
            f"at {soon} break {thing}",
            "undo",
        ]
    )
