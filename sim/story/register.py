"""What must be remembered of earlier events to make sense of a later one."""

from datetime import datetime

from msgspec import Struct

from agentlife.sim.story.clauses import Value
from agentlife.sim.text.people import species_of
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import object_in
from agentlife.sim.world.clock import Clock
from agentlife.worldmaps.model import Claim, Item, Record, TieKind, World, WorldObject

Fields = dict[str, Value]

# The events that the register needs, whether or not a pattern asks for them.
KINDS = (
    "world_created", "world_rebuilt", "agent_joined", "profile_read", "object_changed",
    "claim_changed", "belief_changed", "goal_changed", "item_changed", "storyteller_set",
)  # fmt: skip
_OWN_STAKES, _STOCK_STAKES = 250, -30  # a world's own incidents are its plot, and a pack's are not
_UNDONE, _CROWD = 30, 8
PREMISE_MINUTES = 5  # personas are read in a run's first ticks


class _Thing(Record, array_like=True):
    name: str
    place: str
    base: str
    state: str


class Person(Struct, array_like=True):
    """Somebody as they were on arriving. `ties` has what others are to them."""

    since: int
    age: int
    job: str
    stated: list[str]  # those whose kind of tie the worldmap gives outright
    views: dict[str, str] = {}  # of others, in the worldmap's words
    species: str = ""  # of an animal
    ties: dict[str, TieKind] = {}
    turned: dict[str, int] = {}  # the tick at which each of those first became another kind
    job_ended: int | None = None


class Register(Struct):
    """`take` returns the fields that patterns may test beside the event's own."""

    name: str = ""
    description: str = ""
    language: str = "en"
    clock: Clock = Clock(datetime.min)
    pronouns: dict[str, str] = {}  # of everyone who has ever lived here
    people: dict[str, Person] = {}  # without the guests
    liking: dict[str, int] = {}
    felt: dict[str, int] = {}  # the tick at which each feeling last came
    amends: dict[str, list[str]] = {}  # who last apologised or was forgiven in a talk, and to whom
    amended: dict[str, int] = {}  # the tick at which that began
    apologies: dict[str, list[str]] = {}  # who made them in a talk
    denials: dict[str, str] = {}  # who has denied something in a talk, and not owned up since
    hosted: dict[str, str] = {}  # each one's latest occasion
    paced: bool = False  # whether the storyteller has ever been on
    bases: dict[str, str] = {}
    things: dict[str, _Thing] = {}
    importance: dict[str, int] = {}  # of the world's own rules and actions
    claims: dict[str, Claim] = {}
    believers: dict[str, list[str]] = {}
    reached: dict[str, dict[str, bool]] = {}  # who has heard a claim, and if they ever believed it
    goals: dict[str, str] = {}
    cut: list[str] = []
    said: dict[str, str] = {}
    items: dict[str, Item] = {}
    taken_from: dict[str, str] = {}  # where each item lay before it last changed
    guests: dict[str, bool] = {}
    left: dict[str, int] = {}  # the tick at which each last did
    incidents: list[str] = []  # the world's own
    undo: list[str] = []
    ahead: dict[str, str] = {}  # the story of each sequel to come
    cancelling: int = -1  # the tick of a `cancel` whose effect is yet to be read
    ballots: dict[str, tuple[str, str]] = {}  # the procedure, and `choices` or `amounts`

    @property
    def is_crowded(self) -> bool:
        return len(self.people) >= _CROWD

    def take(self, event: e.Event) -> Fields:
        match event:
            case e.ActionStarted():
                hours = self.clock.minutes(event.until - event.tick) // 60
                return self._thing(event.target) | {"hours": hours}
            case e.ActionFinished() | e.ActionFailed():
                # What an action `says` is logged just before its end, as a rule of the same name.
                line = self.said.pop(f"{event.agent}|{event.action}", event.text)
                return self._thing(event.target) | {"text": line}
            case e.Said(line=line):
                fields = self._claim(line.claim or next(iter(line.origins), ""), event.agent)
                other = event.to[0] if len(event.to) == 1 else ""
                both = [event.agent, other]
                if line.act in ("apologise", "forgive") and other:
                    self.amends[event.conversation] = both if line.act != "forgive" else both[::-1]
                    self.amended.setdefault(event.conversation, event.tick)
                if line.act == "apologise":
                    self.apologies.setdefault(event.conversation, []).append(event.agent)
                if line.denies:
                    self.denials[event.conversation] = event.agent
                elif line.act == "confess":
                    self.denials.pop(event.conversation, None)
                warmth = min(self.liking.get("|".join(each), 0) for each in (both, both[::-1]))
                return fields | _pair(*both) | {"warmth": warmth}
            case e.GameWon(losers=(loser,)):
                return _pair(event.agent, loser)
            case e.TieChanged(tie=tie):
                self.liking[f"{event.agent}|{event.other}"] = tie.liking
                if (person := self._new(event.agent, event.other, event.tick)) and not event.text:
                    person.ties[event.other] = tie.kind
                    if tie.unjudged and event.tick == person.since:
                        person.views.setdefault(event.other, tie.view)
                elif (person := self.people.get(event.agent)) and (
                    person.ties.get(event.other, tie.kind) != tie.kind
                ):
                    person.turned.setdefault(event.other, event.tick)
                return _pair(event.agent, event.other)
            case e.BeliefChanged():
                return self._belief(event)
            case e.GoalChanged(goal=goal):
                key = f"{event.agent}|{goal.id}"
                was, self.goals[key] = self.goals.get(key, ""), goal.status
                percent, over = 100 * goal.minutes // max(1, goal.effort), goal.status != "open"
                hosted = self.hosted.get(event.agent) if goal.kind == "host" and over else ""
                concerns = goal.subject or hosted or species_of(goal.makes)
                fields = {"was": was, "percent": percent, "concerns": concerns}
                return fields | {"lay": self.taken_from.get(goal.subject)}
            case e.Felt(feeling=feeling):
                kind, _, subject = feeling.key.partition(":")
                self.felt[f"{event.agent}|{feeling.key}"] = event.tick
                return {"feels": kind, "subject": subject}
            case e.MoodTurned():
                return {"since": self.felt.get(f"{event.agent}|{event.feeling}")}
            case e.Noticed():
                return self._thing(event.object)
            case e.RuleFired():
                self.said[f"{event.agent}|{event.rule}"] = event.text
                fields = self._thing(object_in(event.holder))
                procedure, ballot = self.ballots.get(event.rule, ("", ""))
                fields |= {"procedure": procedure, "ballot": ballot}
                return fields | {"importance": self.importance.get(event.rule)}
            case e.ObjectChanged(thing=thing):
                old = self.things.get(thing.id)
                self._place(thing)
                return self._thing(thing.id) | {"was": old.state if old else ""}
            case e.ClaimChanged():
                if event.claim and not event.claim.news:
                    self.claims[event.id] = event.claim
                return self._claim(event.id, "") if event.claim else {}
            case e.LieCaught():
                return self._claim(event.claim, event.agent) | _pair(event.agent, event.liar)
            case e.QuarrelChanged():
                fields = self._claim(event.claim, "") | _pair(*event.people)
                outcome = "unmended" if event.unmended else event.outcome
                amends = self.amends.pop(event.conversation, [])
                sorry, wronged = amends if {*amends} == {*event.people} else ("", "")
                apologies = self.apologies.pop(event.conversation, [])
                denier = self.denials.pop(event.conversation, "")
                if denier in event.people and apologies and apologies[0] != denier:
                    fields |= {"denier": denier, "accuser": apologies[0]}
                fields["moment"] = self.amended.pop(event.conversation, None)
                fields["apologised"] = sorry in apologies
                return fields | {"outcome": outcome, "sorry": sorry, "other": wronged}
            case e.PromiseChanged(promise=promise) if promise:
                return _pair(promise.by, promise.to)
            case e.UtilitiesChanged():
                before, self.cut = self.cut, list(event.cut)
                changed = sorted({*before} ^ {*self.cut})
                return {"utility": changed[0], "off": changed[0] in self.cut} if changed else {}
            case e.OccasionChanged(occasion=occasion) if occasion:
                if occasion.phase != "ahead" and not occasion.private:
                    self.hosted[occasion.host] = occasion.name
                return {"guests": len(occasion.attended)}
            case e.ProcedureMoved(run=run) if run:
                return {"cast": list(run.cast)}
            case e.ItemChanged(item=item):
                last = self.items.pop(event.name, None)
                if item:
                    self.items[event.name] = item
                self.taken_from[event.name] = last.place if last else ""
                found = last and item and last.hidden and not item.hidden
                return {
                    "uncovered": bool(found and last and last.hidden_by != event.agent),
                    "taken": bool(item and item.holder == event.agent),
                }
            case e.GodCommanded():
                verb = event.command.partition(" ")[0].lower()
                self.cancelling = event.tick if verb == "cancel" else -1
                return {"verb": verb, "undone": self.undo[-1] if self.undo else ""}
            case e.UndoStacked(entry=entry):
                self.undo = [*self.undo[-_UNDONE:], entry.command] if entry else self.undo[:-1]
            case e.AgentJoined():
                self.pronouns.setdefault(event.agent, "they")
                self.guests[event.agent] = event.persona.guest
                if not (who := event.persona).guest:
                    arrival = Person(event.tick, who.age, who.job, list(who.tie_kinds))
                    self.people.setdefault(event.agent, arrival)
                return {"guest": event.persona.guest}
            case e.AgentLeft():
                self.left[event.agent] = event.tick
                return {"guest": self.guests.get(event.agent)}
            case e.ProfileRead(profile=profile):
                self.pronouns[event.agent] = profile.pronouns
                if person := self._new(event.agent, "", event.tick):
                    # A single word that is no occupation is `child`, `dog` or `retired`.
                    person.job = profile.occupation or person.job * (" " in person.job)
                    person.species = profile.species if profile.is_animal else ""
                elif (person := self.people.get(event.agent)) and profile.occupation != person.job:
                    person.job_ended = person.job_ended or event.tick
            case e.WorldCreated(world=world):
                self.name, self.language = world.name, world.language
                self.description = world.description
                self.clock = Clock(world.start, world.settings.tick_seconds)
                self._build(world)
            case e.WorldRebuilt():
                self._build(event.world)
            case e.IncidentHappened():
                title, own = event.title or event.name, event.name in self.incidents
                stakes = _OWN_STAKES if own else _STOCK_STAKES
                cast = "|".join(event.people)  # a list would name them all in the thread
                return {"title": title, "outcome": event.name, "stakes": stakes, "cast": cast}
            case e.IncidentPlanned(entry=entry):
                story, cancelled = self.ahead.pop(event.id, ""), self.cancelling == event.tick
                self.ahead |= {event.id: entry.story} if entry else {}
                self.cancelling = -1
                return {"story": story, "cancelled": cancelled}
            case e.StorytellerSet():
                self.paced |= event.pace != "off"
            case e.ChoiceMade():
                return {"outcome": event.choice}
        return {}

    def _new(self, name: str, other: str, tick: int) -> Person | None:
        """The person, if they or the other have only just arrived."""
        since = [self.people[each].since for each in (name, other) if each in self.people]
        fresh = since and tick <= max(since) + self.clock.ticks(PREMISE_MINUTES)
        return self.people.get(name) if fresh else None

    def _build(self, world: World) -> None:
        self.paced |= world.settings.storyteller != "off"
        self.bases |= {name: kind.base or name for name, kind in world.kinds.items()}
        self.cut, self.incidents = list(world.cut), [each.name for each in world.incidents]
        self.importance |= {r.name: r.importance for r in world.rules if not r.pack}
        self.importance |= {a.name: a.importance for a in world.actions if not a.pack}
        for each in world.procedures:
            for state in each.states:
                if state.ballot:
                    sort = "choices" if state.ballot.choices else "amounts"
                    self.ballots[f"{each.name}: {state.name}"] = each.name, sort
        for thing in world.objects:
            self._place(thing)

    def _place(self, thing: WorldObject) -> None:
        base = self.bases.get(thing.kind, thing.kind)
        self.things[thing.id] = _Thing(thing.name, thing.place, base, thing.state)

    def _thing(self, id: str) -> Fields:
        if thing := self.things.get(id):
            name, room, base, state = thing.name, thing.place, thing.base, thing.state
            return {"object": id, "label": name, "room": room, "base": base, "state": state}
        return {}

    def _belief(self, event: e.BeliefChanged) -> Fields:
        if event.claim not in self.claims or event.was == event.now:
            return {}
        believers = [name for name in self.believers.get(event.claim, ()) if name != event.agent]
        self.believers[event.claim] = believers + [event.agent] * (event.now == "believes")
        source, teller = (event.belief.source, event.belief.teller) if event.belief else ("", "")
        how = source.partition(":")[0]
        pair = _pair(event.agent, self.claims[event.claim].blames)
        reached = self.reached.setdefault(event.claim, {})
        before = reached.get(event.agent, False)
        reached[event.agent] = before or event.now == "believes"
        fields: Fields = {"how": how, "teller": teller, "believed": before}
        standing = self._standing(self.claims[event.claim].version_of or event.claim)
        return self._claim(event.claim, event.agent) | pair | fields | standing

    def _standing(self, story: str) -> Fields:
        """Who believes it now, and whom it has reached."""
        believing = self.believers.get(story, [])
        residents = {name for name, person in self.people.items() if not person.species}
        return {
            "believing": list(believing),
            "knowers": len(believing),
            "reached": list(self.reached.get(story, ())),
            "hearers": len(self.reached.get(story, ())),
            "everyone": len(residents) > 2 and residents.issubset(believing),
        }

    def _claim(self, id: str, agent: str) -> Fields:
        """A version that has drifted belongs to the `story` of the claim that it came from."""
        claim = self.claims.get(id)
        if claim is None:
            return {}
        story = claim.version_of or id
        return {
            "story": story,
            "matter": id,
            "drifted": story != id,
            "words": claim.text,
            "truth": {True: "true", False: "false", None: "opinion"}[claim.true],
            "secret": claim.secret,
            "blames": claim.blames,
            "hurt": claim.hurt,
            "wronged": agent in claim.wrongs,
            "blamed": bool(agent) and agent == claim.blames,
            "believers": len(self.believers.get(id, ())),
        }


def _pair(*names: str) -> Fields:
    """The same for two people in either order."""
    return {"pair": "|".join(sorted(names)), "both": sorted(names)} if all(names) else {}
