"""How large a worldmap may be. docs/worldmaps.md states the same figures."""

MAX_SIDE = 2_000
MAX_CHARACTERS = 10_000
MAX_PLACES = 50_000
MAX_OBJECTS = 200_000
MAX_ENTRIES = 200_000
MAX_NAME = 120
MAX_TEXT = 20_000
MAX_NESTING = 16
# Rectangles may overlap, so their summed area has a limit of its own.
MAX_COVERED = 4 * MAX_SIDE * MAX_SIDE
MAX_PROBLEMS = 100
MAX_ATTRIBUTES = 200
MAX_RULES = 1_000
MAX_EXPRESSIONS = 50  # in one list of conditions or effects
MAX_EXPRESSION = 300
MAX_EXPRESSION_DEPTH = 30
MAX_NUMBER = 1_000_000_000
