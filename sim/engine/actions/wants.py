"""Whether an action's `when` holds for an agent: at all, and at one target or place."""

from functools import cached_property, lru_cache

from agentlife.sim.engine.actions.spec import ActionSpec, Situation
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.rules.circumstances import is_outdoors
from agentlife.sim.engine.rules.plugins import readable
from agentlife.sim.engine.rules.scope import NEVER, KnownScope
from agentlife.sim.engine.systems import timetable
from agentlife.sim.world.records import Promise
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.rules.evaluation import compiled
from agentlife.worldmaps.rules.syntax import Call, Node, Ref, Variable, parse_condition, walk
from agentlife.worldmaps.rules.vocabulary import FUNCTIONS

URGED = "urged"  # a cooldown, during which no need is too well met for its actions to be open
_TYPICAL_NEED = 30


class Wants:
    """For a `whole_day`, it supposes that every need will come up and nothing was done lately."""

    def __init__(
        self,
        ctx: EngineContext,
        agent: Agent,
        tick: int,
        whole_day: bool = False,
        urged: bool = False,
    ) -> None:
        self._ctx, self._agent, self._tick, self._whole_day = ctx, agent, tick, whole_day
        self._known = self._anywhere = KnownScope(ctx, agent, "", tick, {})
        self._verdicts: dict[str, int | None] = {}
        self._values: dict[Ref | Variable, int | None] = {}
        self._unsettled: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
        self._particulars: dict[tuple[str, str, bool], bool] = {}
        levels = agent.needs.levels(tick, ctx.clock)
        promises = () if urged else ctx.state.promises.values()
        due = (p for p in promises if p.by == agent.name and p.status == "open" and p.opens <= tick)
        self._promised = {p.subject for p in due if p.kind == "do" and not _was_tried(agent, p)}
        if urged or agent.cooldowns.get(URGED, 0) > tick:
            levels = {need: min(level, _TYPICAL_NEED) for need, level in levels.items()}
        self._needs = dict.fromkeys(levels, _TYPICAL_NEED) if whole_day else levels

    @cached_property
    def now(self) -> Situation:
        ctx, agent = self._ctx, self._agent
        return Situation(
            agent.persona,
            self._needs,
            ctx.clock.minute_of_day(self._tick),
            timetable.is_bedtime(ctx, agent, self._tick),
            self._minutes_since,
            agent.notes,
            ctx.state.board,
            readable(ctx.state, agent.name),
        )

    def anywhere(self, spec: ActionSpec) -> bool:
        if spec.name in self._promised:  # which is reason enough, with no need of one's own
            return Wants(self._ctx, self._agent, self._tick, self._whole_day, True).anywhere(spec)
        verdicts = self._verdicts
        for text in spec.wanted:
            if (verdicts[text] if text in verdicts else self._verdict(text)) == 0:
                return False
        return spec.when is None or spec.when(self.now)

    def at(self, spec: ActionSpec, target: str, place: str) -> bool:
        """Whether the part that is about a target or a place is known to hold."""
        unsettled = self._unsettled.get(spec.wanted)
        if unsettled is None:
            unsettled = [
                each for each in _particular(spec.wanted) if self._verdict(each[0]) is None
            ]
            self._unsettled[spec.wanted] = unsettled
        for text, aimed in unsettled:
            key = text, target if aimed else "", is_outdoors(self._ctx, place)
            if key not in self._particulars:
                self._particulars[key] = self._holds(*key)
            if not self._particulars[key]:
                return False
        return True

    def _holds(self, text: str, target: str, outdoors: bool) -> bool:
        variables = {"outdoors": int(outdoors)}
        self._known = KnownScope(self._ctx, self._agent, target, self._tick, variables)
        holds = bool(compiled(text)(self))
        self._known = self._anywhere
        return holds

    def lookup(self, node: Ref | Variable | Call) -> int | None:
        if isinstance(node, Ref):
            if node.subject == "self" and node.name in self._needs:
                return self._needs[node.name]
            if self._whole_day and node.name == "catered":
                return 0
        elif isinstance(node, Call) and node.name == "since":
            return self._minutes_since(str(node.args[0]))
        if self._known is self._anywhere and _is_particular(node):
            return None
        if self._known is not self._anywhere or isinstance(node, Call):
            return self._known.lookup(node)
        if node not in self._values:
            self._values[node] = self._known.lookup(node)
        return self._values[node]

    def _verdict(self, text: str) -> int | None:
        if text not in self._verdicts:
            self._verdicts[text] = compiled(text)(self)
        return self._verdicts[text]

    def _minutes_since(self, action: str) -> int:
        activity, habit = self._agent.activity, self._agent.habits.get(action)
        if self._whole_day:
            return NEVER
        if activity and activity.step.action == action:
            return 0
        return self._ctx.clock.minutes(self._tick - habit.last) if habit else NEVER


@lru_cache(maxsize=4096)
def _particular(conditions: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Those that differ between options, each with whether it reads more than `outdoors`."""
    found = {text: set(filter(_is_particular, walk(parse_condition(text)))) for text in conditions}
    return [(text, nodes != {Variable("outdoors")}) for text, nodes in found.items() if nodes]


@lru_cache(maxsize=4096)
def _is_particular(node: Node) -> bool:
    """Whether a name, or a function's argument, depends on which option of an action it is."""
    if isinstance(node, Call):
        named = (arg for arg in node.args if isinstance(arg, Variable))
        return node.name in FUNCTIONS and any(map(_is_particular, named))
    if isinstance(node, Ref):
        return node.subject in ("target", "owner")
    return isinstance(node, Variable) and node.name in ("target", "owner", "outdoors")


def _was_tried(agent: Agent, promise: Promise) -> bool:
    """A meal that its guest missed is not cooked over and over."""
    habit = agent.habits.get(promise.subject)
    return bool(promise.recipient and habit and habit.last >= max(promise.made, promise.opens))
