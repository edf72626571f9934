"""From a persona of Generative Agents to a character.

Times are not read here. They stay in `routine`, which is read like any other character's.
"""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec.structs import replace

from agentlife.sim.text.grammar import first_person, head_word
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.casts.vocabulary import as_text, cue
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import listing
from agentlife.worldmaps.importers.place_names import PlaceFinder
from agentlife.worldmaps.importers.town_plan import TownPlan
from agentlife.worldmaps.model import Backstory, Character, Occasion, Tile
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.times import parse_datetime

_CONCERN_IMPORTANCE = 7


@dataclass(frozen=True)
class Persona:
    """`living_area` is (building, room)."""

    name: str
    age: int
    innate: str
    learned: str
    currently: str
    daily: str
    lifestyle: str
    living_area: tuple[str, str]
    position: Tile | None = None
    memories: tuple[Backstory, ...] = ()


class Residents:
    def __init__(self, plan: TownPlan, start: datetime, notes: list[str]) -> None:
        self._plan, self._start, self._notes = plan, start, notes
        self._buildings = Names("building", (sector for sector, _ in plan.names))
        self._places = PlaceFinder(plan)

    def read(self, persona: Persona) -> tuple[Character, Occasion | None]:
        name = persona.name
        texts = (persona.learned, persona.currently, persona.daily, persona.lifestyle)
        learned, currently, daily, lifestyle = self._corrected(name, texts)
        dwelling, home = self._home(persona)
        own, concerns = first_person(learned, name), prose.facts(currently, name)
        job = prose.job(own)
        if building := self._places.building_in(job):  # a name says nothing of the trade
            job = job.replace(building, head_word(building))
        # Plans pass, but the rest of `currently` tells whom they live with and what they often do.
        lasting = [
            text for text in sentences(currently) if not prose.goals(prose.facts(text, name))
        ]
        background = prose.joined(learned, *lasting)
        person = Character(
            name,
            age=persona.age,
            job=job,
            pronouns=prose.pronouns(prose.joined(learned, currently), name),
            hobbies=prose.interests(own),
            personality=as_text(persona.innate),
            background=background,
            routine=prose.joined(daily, *prose.habits(prose.joined(learned, currently)), lifestyle),
            goals=prose.goals(concerns),
            home=home,
            works_at=self._workplace(job, learned, daily, dwelling),
            memories=(
                *(Backstory(text, None, _CONCERN_IMPORTANCE) for text in concerns),
                *persona.memories,
            ),
        )
        if persona.position:
            person = replace(person, starts_at=self._plan.moved(persona.position))
        elif not home:
            rows = self._plan.rows
            person = replace(person, starts_at=(len(rows[0]) // 2, len(rows) // 2))
        if learned and not job:
            self._notes.append(
                f"No job was found in {name}'s background. Add `job` if there is one."
            )
        elif prose.has_work(job) and not person.works_at:
            self._notes.append(
                f"{name}'s workplace was not found. Add `works_at` if it is on the map."
            )
        return person, self._occasion(currently, person)

    def _corrected(self, name: str, texts: tuple[str, ...]) -> list[str]:
        results = [self._places.corrected(as_text(text).replace("*", "")) for text in texts]
        if changes := [f"{a} → {b}" for _, changed in results for a, b in changed.items()]:
            self._notes.append(f"In {name}'s persona, taken as the map's name: {listing(changes)}.")
        if unknown := [place for text, _ in results for place in self._places.unknown(text)]:
            self._notes.append(f"In {name}'s persona, but not on the map: {listing(unknown)}.")
        return [text for text, _ in results]

    def _home(self, persona: Persona) -> tuple[str, str]:
        """Their building, and their place in it."""
        sector, room = map(as_text, persona.living_area)
        building = self._buildings.find(sector) or self._buildings.nearest(sector, 0.8)
        if not building:
            self._notes.append(
                f"{persona.name}'s living area is not on the map, so they have no home."
            )
            return "", ""
        rooms = Names("room", (each for b, each in self._plan.names if b == building))
        home = self._plan.names[building, rooms.find(room) or rooms.nearest(room, 0.8)]
        if not self._buildings.find(sector) or (room and not rooms.find(room)):
            self._notes.append(
                f"{persona.name}'s living area, {sector}: {room}, is taken as {home}."
            )
        return building, home

    def _workplace(self, job: str, learned: str, daily: str, dwelling: str) -> str:
        """Where they are said to work or study, and not merely to go."""
        if job and not prose.has_work(job):
            return ""
        places = self._places
        working = [c for c in clauses(prose.joined(daily, learned)) if re.search(cue("work", c), c)]
        said = [*sentences(learned)[: bool(job)], *working]
        named = (places.building_in(text, but=dwelling) for text in said)
        alike = map(places.building_like, (job, *working))
        building = next(filter(None, named), "") or next(filter(None, alike), "")
        return places.place(building, f"{daily} {learned}")

    def _occasion(self, currently: str, host: Character) -> Occasion | None:
        """A gathering that they are planning, if its place, day and hour are all given."""
        if not (what := re.search(cue("gathering", currently), currently)):
            return None
        opening = next(s for s in (*sentences(currently), currently) if what[0] in s)
        text = currently[currently.find(opening) :]
        building = self._places.building_in(text) or self._places.building_like(opening)
        place, times = self._places.place(building, text), self._times(text)
        if place and times and self._start <= times[0] < times[1]:
            self._notes.append(f"{host.name}'s plans make an occasion: {what[1]}.")
            return Occasion(what[1], host.name, place, *times)
        lacking = "a place on the map" if not place else "a day and an hour still to come"
        self._notes.append(f"{host.name}'s {what[1]} is no occasion, as it lacks {lacking}.")
        return None

    def _times(self, text: str) -> tuple[datetime, datetime] | None:
        time = cue("time", text)
        day, hour = re.search(cue("date", text), text), re.search(time, text)
        if not (day and hour):
            return None
        try:
            year = day["year"] or self._start.year
            start = parse_datetime(
                cue("dated", text).format(day=day["day"], year=year, time=hour[0])
            )
            if not (until := re.search(f"(?:{time}){cue('until', text)}({time})", text)):
                return start, start + timedelta(hours=2)
            end = parse_datetime(until[1], start)
        except (InputError, OverflowError):
            return None
        # An end such as "7:00", after a start in the afternoon, is in the afternoon too.
        return start, start + (end - start) % timedelta(hours=12)
