"""Random rule packs, lived in by the built-in mind."""

import os
from random import Random
from types import SimpleNamespace

import pytest
import tomlkit

from agentlife.sim.history.fork import fork
from agentlife.sim.history.replay import state_at
from agentlife.sim.world import attributes
from agentlife.sim.world.reducers import apply, first_state
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.write.saver import save_world
from tests.support.stage import lived_in

SEEDS = range(int(os.environ.get("RANDOM_PACKS", "4")))
PEOPLE, KINDS = ("Ida", "Jon", "Kai"), ("stall", "well")
HOLDERS = {"character": ("gold", "grit"), "world": ("rain", "tax"), "object": ("stock", "dirt")}
NEEDS = ("food", "fun", "thirst", "calm")
IN_AN_ACTION = {"self": "character", "owner": "character", "target": "object", "world": "world"}


class Writer:
    def __init__(self, seed):
        self.dice = Random(seed)
        self.pick, self.between = self.dice.choice, self.dice.randint

    def ref(self, subjects):
        subject = self.pick(list(subjects))
        return f"{subject}.{self.pick(HOLDERS[subjects[subject]])}"

    def number(self, subjects, depth=2):
        if not depth or self.dice.random() < 0.5:
            return self.pick((self.ref(subjects), str(self.pick((0, 1, 2, 5, -3, 10**9)))))
        a, b = self.number(subjects, depth - 1), self.number(subjects, depth - 1)
        return self.pick((f"({a} + {b})", f"({a} - {b})", f"min({a}, {b})", f"({a} // 3)"))

    def condition(self, subjects):
        sign = self.pick((">=", ">=", "<", "!=", "<="))
        test = f"{self.ref(subjects)} {sign} {self.number(subjects, 1)}"
        other = f"{self.ref(subjects)} > {self.between(0, 9)}"
        return self.pick((test, test, f"not {test}", f"{test} or {other}"))

    def effects(self, subjects):
        found = []
        for _ in range(self.between(1, 3)):
            ref, value = self.ref(subjects), self.number(subjects)
            if subjects["self"] == "character" and self.dice.random() < 0.2:
                ref = f"self.{self.pick(NEEDS)}"
            tail = self.pick(("", "", "", " if chance(50)", f" * {self.ref(subjects)}"))
            found.append(f"{ref} {self.pick(('+=', '-=', '='))} {value}{tail}")
        return found

    def attribute(self, of):
        low, high = self.pick((0, 0, -10)), self.pick((10, 30, 10**9))
        drift = self.pick((0, 0, 0.4, -2, 7))
        table = {"of": of, "min": low, "max": high, "start": self.between(0, 10), "per_hour": drift}
        return table | {"visible": self.dice.random() < 0.5}

    def action(self, name):
        # `tally` marks the moment at which the effects apply.
        action = {
            "name": name,
            "minutes": self.pick((1, 10, 45)),
            "needs": {self.pick(NEEDS): self.between(10, 60)},
            "requires": [self.condition(IN_AN_ACTION) for _ in range(self.between(0, 2))],
            "effects": ["self.tally += 1", *self.effects(IN_AN_ACTION)],
            "elastic": self.dice.random() < 0.2,
            "people": self.pick((1, 1, 1, 2)),
            "appeal": self.pick((0, 0, 200)),
        }
        if self.dice.random() < 0.3:
            action["amount"] = [1, 4]
            action["effects"].append(f"{self.ref(IN_AN_ACTION)} -= amount")
        return action

    def rule(self):
        of = self.pick(list(HOLDERS))
        subjects = {"self": of, "world": "world"} | (
            {"owner": "character"} if of == "object" else {}
        )
        start = self.pick(
            ({"when": self.condition(subjects)}, {"every": 50}, {"daily": "09:00"}),
        )
        return {"for": of, "effects": self.effects(subjects), "says": "{self} stirs."} | start

    def worldmap(self):
        defined = {name: self.attribute(of) for of, names in HOLDERS.items() for name in names}
        defined |= {n: {"need": True, "start": 40, "per_hour": -12} for n in ("thirst", "calm")}
        things = [{"kind": kind, "owner": self.pick(PEOPLE)} for kind in KINDS] + [{"kind": "well"}]
        document = {
            "format": 1,
            "name": "Random",
            "start": "2026-03-02 07:00",
            "attributes": defined | {"tally": {}},
            "kinds": {
                kind: {"seats": 2, "actions": [self.action(f"{kind}_{n}") for n in "abc"]}
                for kind in KINDS
            },
            "rules": [self.rule() for _ in range(self.between(1, 5))],
            "places": [{"name": "square", "objects": things}, {"name": "inn", "objects": ["bed"]}],
            "characters": [{"name": name, "home": "inn"} for name in PEOPLE],
        }
        return tomlkit.dumps(document)


def check_every_change(journal, world):
    """Python is the judge of each `requires`. Returns how many actions took effect."""
    actions = {action.name: action for kind in KINDS for action in world.kinds[kind].actions}
    events = (event for _, event in journal.events())
    state, count = first_state(next(events)), 0
    for event in events:
        state.tick = event.tick
        if event.kind == "attributes_set":
            for name, value in event.values.items():
                assert world.attributes[name].min <= value <= world.attributes[name].max
            if "tally" in event.changes:
                thing = state.objects[state.agents[event.agent].activity.step.target]
                holders = {"self": event.holder, "owner": f"character:{thing.owner}"}
                holders |= {"target": f"object:{thing.id}", "world": "world"}
                names = {
                    subject: SimpleNamespace(**{"gold": 0, "grit": 0} | attributes.values(state, h))
                    for subject, h in holders.items()
                }
                assert all(eval(condition, names) for condition in actions[event.cause].requires)
                count += 1
        elif event.kind == "needs_set":
            assert all(0 <= value <= 100_000 for value in event.values.values())
        apply(state, event)
    return count


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_pack_keeps_its_rules_and_its_history(tmp_path, seed):
    world = parse_world(Writer(seed).worldmap())
    assert parse_world(save_world(world)) == world
    play = lived_in(tmp_path / "run", world, seed)
    play.run(ticks=500 + seed)
    middle = play.state.tick
    play.resume()
    play.run(4 * 60)
    play.simulation.commit()
    end, expected = play.state.tick, state_hash(play.state)
    assert state_hash(state_at(play.journal, end)) == expected
    assert check_every_change(play.journal, world)

    saved = parse_world(save_world(play.simulation.world()))
    assert saved.rules == world.rules
    again = lived_in(tmp_path / "again", saved)
    for holder in play.state.attributes:
        assert attributes.values(again.state, holder) == attributes.values(play.state, holder)
    again.close()

    unbroken = lived_in(tmp_path / "unbroken", world, seed)
    unbroken.run(ticks=end)
    assert state_hash(unbroken.state) == expected
    unbroken.close()

    fork(play.journal, middle - 150, tmp_path / "fork").close()
    play.folder = tmp_path / "fork"
    play.resume()
    play.run(ticks=end - play.state.tick)
    assert state_hash(play.state) == expected
    play.close()
