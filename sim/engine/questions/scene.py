"""What the referee of an attempt is told. It holds truths that the actor may not know."""

from agentlife.worldmaps.model import Record


class Fact(Record):
    id: str
    text: str
    true: bool
    known: bool  # the actor has heard of it, whatever they think of it


class Scene(Record):
    actor: str = ""
    what: str = ""
    carried: tuple[str, ...] = ()
    lying: tuple[str, ...] = ()
    hidden: dict[str, str] = {}  # here, by others, with their descriptions
    items: tuple[str, ...] = ()  # every one in the world
    objects: dict[str, str] = {}  # those here, each `ok` or `broken`
    present: dict[str, int] = {}  # with their liking of the actor
    absent: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()  # other places that the attempt may have to be made in
    needs: tuple[str, ...] = ()
    holdings: dict[str, dict[str, int]] = {}  # the attributes of the actor and all that is at hand
    currencies: tuple[str, ...] = ()  # those that the world's own actions are paid for with
    kinds: dict[str, str] = {}  # the kind of object that each folded name stands for
    labels: dict[str, str] = {}  # by kind, and by attribute
    prices: dict[str, dict[str, int]] = {}  # by kind, where the world sets one
    waits: dict[str, int] = {}  # the hours that delivery then takes
    borne: dict[str, tuple[str, ...]] = {}  # what each of those present carries
    awaited: tuple[str, ...] = ()  # `place_object` and `visit`, while one is still to come
    courtable: tuple[str, ...] = ()  # of those present
    partners: tuple[str, ...] = ()  # of those present; sweethearts too
    facts: tuple[Fact, ...] = ()
    sought: dict[str, str] = {}  # the room of each absent person whom the attempt names
    materials: tuple[str, ...] = ()  # the items and objects that it would make something out of
    described: dict[str, str] = {}  # the items at hand that it names, with their descriptions
