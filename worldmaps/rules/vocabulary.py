"""The words that conditions and effects may use besides attributes. The engine implements each."""

from typing import Literal

# `text` is in quotes, as is the id of a `claim`.
# A `character` or an `object` is a subject such as `self`, or a quoted name.
# A `condition` is one in quotes, or empty, and a `tie` is a kind of tie in quotes.
Argument = Literal["number", "text", "claim", "character", "object", "condition", "tie"]

# They are read like attributes, and cannot be assigned to.
_HOUSEHOLD_FACTS = (
    "child", "small", "baby", "animal", "dog", "at_home", "led", "past_bedtime", "due_out",
    "stranded", "shut_in", "free_to_go", "catered", "has_kitchen",
)  # fmt: skip
_CIRCUMSTANCES = ("adult", "outdoors", "has_job", "jobless", "shift", "shift_soon", "work_week")
FACTS: dict[str, tuple[str, ...]] = {
    "character": (
        "age",
        *_HOUSEHOLD_FACTS,
        "asleep",
        "away",
        "bedtime",
        "mood",
        "overwhelmed",
        "pace",
        *_CIRCUMSTANCES,
    ),
    "home": ("adults", "dependants"),
    "object": ("broken", "exists"),
}

CLOCK_VARIABLES = ("hour", "weekday", "day", "month")
ACTION_VARIABLES = ("amount", "minutes")

FUNCTIONS: dict[str, tuple[Argument, ...]] = {
    "chance": ("number",),
    "random": ("number",),
    "since": ("text",),
    "trait": ("character", "text"),
    "near": ("character", "text"),
    "owes": ("character", "character"),
    "ours": ("character", "object"),
    "out_for": ("character", "object"),
    "working": ("character", "text"),
    "losses": ("character",),
    "felt": ("character", "text"),
    "felt_for": ("character", "character", "text"),
    "liking": ("character", "character"),
    "trust": ("character", "character"),
    "talks": ("character", "character"),
    "tie": ("character", "character", "tie"),
    "ties": ("character", "tie"),
    "wins": ("character", "character", "text"),
    "times": ("character", "text"),
    "carries": ("character", "text"),
    "pursues": ("character", "text"),
    "believes": ("character", "claim"),
    "believers": ("claim",),
    "hides": ("character", "character"),
    "misled": ("character",),
    "has_project": ("character",),
    "achieved": ("character", "text"),
    "has_hobby": ("character",),
}

EFFECTS: dict[str, tuple[Argument, ...]] = {
    "make_item": ("text",),
    "use_up_item": ("text",),
    "take_item": ("text",),
    "give_item": ("text", "character"),
    "find_hidden": (),
    "break_object": ("object",),
    "mend_object": ("object",),
    "build_object": ("text",),
    "restore_object": ("object",),
    "place_object": ("character", "text"),
    "lose_job": ("character",),
    "regain_job": ("character",),
    "owe": ("character", "character", "number"),
    "rethink": ("character", "text"),
    "leave_world": ("character",),
    "visit": ("character", "text", "text", "number"),
    "adopt": ("character", "text"),
    "send_message": ("character", "text"),
    "lead": ("character", "text", "number"),
    "please": ("character", "number"),
    "upset": ("character", "number"),
    "feel": ("character", "text", "number", "number"),
    "add_liking": ("character", "character", "number"),
    "add_trust": ("character", "character", "number"),
    "court": ("character",),
    "part_from": ("character",),
    "set_tie": ("character", "character", "tie"),
    "give_goal": ("character", "text", "condition", "number"),
    "drop_goal": ("character", "text"),
    "convince": ("character", "claim"),
    "dissuade": ("character", "claim"),
    "start_claim": ("character", "claim", "text"),
    "start_rumour": ("character", "claim", "text"),
    "reveal": ("character", "character"),
    "confide": ("character", "character"),
    "hand_to": ("character", "text"),
    "lose_item": ("text",),
    "move_away": ("character",),
    "set_straight": ("character",),
    "advance_project": ("character", "number"),
    "host_evening": ("character", "text", "number"),
}

# `self` is the one who does these, and so has to be a character.
NEED_AN_ACTOR = frozenset((
    "make_item", "use_up_item", "take_item", "give_item", "find_hidden", "build_object", "lead",
    "please", "upset", "court", "part_from",
))  # fmt: skip
