"""How quick statistics are, and how much the check of interview claims catches."""

import re
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

from agentlife.sim.lab.experiments.answer_support import Grounds, memories_at
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.run import Run
from benchmarks.figure import Figure

_QUESTIONS = (
    "Did you hear about the lantern party?",
    "Do you know who is standing for mayor?",
    "What have you been reading?",
    "What news have you heard?",
)


def measure(quick: bool) -> Iterator[Figure]:
    days = 1 if quick else 2
    with tempfile.TemporaryDirectory() as folder:
        # Not a seed of the studies, on whose answers the word lists were tried.
        options = Options(77, folder, {"name": "builtin"}, "lexical", no_web=True)
        with open_run("town", options, listed=False) as run:
            for _ in range(run.simulation.state.clock.ticks(days * 1440)):
                run.simulation.step()
            run.simulation.commit()
            for what in (f"Statistics of `town`, {days} d, first", "The same, refreshed"):
                began = time.process_time()
                statistics(run.journal)
                yield Figure(what, f"{1000 * (time.process_time() - began):.0f} ms CPU")
            yield from _claims(run)


def _claims(run: Run) -> Iterator[Figure]:
    """Real answers, the same with a detail falsified, and falsehoods in the run's own words."""
    state, dice = run.simulation.state, Random(0)
    memories, names = memories_at(run.journal, state.tick), list(state.agents)
    evidence = {name: Grounds(state, name, memories[name]) for name in names}
    anyone = re.compile(rf"\b({'|'.join(names)})\b")
    flagged: dict[str, list[bool]] = {}

    def judge(kind: str, name: str, text: str) -> None:
        claims = evidence[name].check("", text)
        flagged.setdefault(kind, []).append(any(not claim.support for claim in claims))

    for name, question in product(names, _QUESTIONS):
        for claim in evidence[name].check(question, run.simulation.interview(name, question).words):
            judge("as the built-in mind made them", name, text := claim.text)
            stranger = dice.choice([n for n in names if n != name and n not in text] or names)
            falsified = {
                "with another resident's name": anyone.sub(stranger, text, count=1),
                "with another day or time": text.replace("Tuesday", "Friday").replace("18:", "15:"),
                "negated": text.replace(" is ", " is not ", 1).replace(" has ", " has not ", 1),
            }
            for kind, changed in falsified.items():
                if changed != text:
                    judge(kind, name, changed)
    facts = {name: sorted({m.fact for m in memories[name] if m.fact}) for name in names}
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        heard = " ".join(f"{m.text} {m.fact}" for m in memories[name]).lower()
        unheard = [fact for fact in facts[other] if fact[1:-1].lower() not in heard]
        for fact in [fact for fact in unheard if name not in fact][:4]:
            judge("known only to another resident", name, fact)
        long = [fact.split() for fact in facts[name] if len(fact.split()) >= 6]
        for first, second in list(pairwise(long))[:4]:
            spliced = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
            if spliced not in facts[name]:
                judge("spliced from two of the speaker's memories", name, spliced)
    for kind, found in flagged.items():
        yield Figure(f"Claims flagged, {kind}", f"{sum(found)} of {len(found)}")
