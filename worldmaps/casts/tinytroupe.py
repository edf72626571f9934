"""The personas of TinyTroupe, whose values are prose, often in the second person."""

import re
from typing import Any

from agentlife.sim.text.grammar import closed, first_person
from agentlife.sim.text.messages import MessageCatalog
from agentlife.sim.text.sentences import bare
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.casts.card import Card
from agentlife.worldmaps.casts.loose_json import MOST_ITEMS, name_in, table, texts
from agentlife.worldmaps.casts.other_formats import not_read
from agentlife.worldmaps.casts.vocabulary import as_text, label_key, pronouns_for, wording
from agentlife.worldmaps.limits import MAX_NAME, MAX_TEXT
from agentlife.worldmaps.model import Backstory, Character

_READ = (
    *("name", "age", "gender", "occupation", "long_term_goals", "style", "personality"),
    *("preferences", "skills", "beliefs", "behaviors", "relationships", "other_facts"),
)


def is_tinytroupe(data: dict[str, Any]) -> bool:
    return _type_of(data) in ("tinyperson", "fragment") and "persona" in data


def _type_of(data: dict[str, Any]) -> str:
    return label_key(str(data.get("type"))).replace(" ", "")


def from_tinytroupe(data: dict[str, Any], source: str) -> Card:
    if _type_of(data) == "fragment":
        raise not_read(source, "a TinyTroupe fragment", "Save a whole TinyPerson that includes it.")
    persona = table(data["persona"])
    name = name_in(persona, source)
    words = wording("".join(texts(persona)))

    def own(value: Any) -> list[str]:
        return [first_person(text, name) for text in texts(value)]

    def paragraph(*parts: str) -> str:
        return as_text(prose.joined(*parts), MAX_TEXT)

    work = table(persona.get("occupation")) or {"title": persona.get("occupation")}
    tastes, behaviours = table(persona.get("preferences")), table(persona.get("behaviors"))
    personality = table(persona.get("personality")) or {"traits": persona.get("personality")}
    gender = " ".join(texts(persona.get("gender")))
    others = {key: value for key, value in persona.items() if key not in _READ}
    if not pronouns_for(gender):
        others["gender"] = gender
    facts = [
        words.say("fact", label=label_key(key).capitalize(), value=bare("; ".join(map(bare, said))))
        for key, value in list(others.items())[:MOST_ITEMS]
        if (said := own(value))
    ]
    memories = [
        *own(work.get("description")),
        *(words.say("employer", name=bare(text)) for text in texts(work.get("organization"))),
        *own(persona.get("other_facts")),
        *(words.say("belief", belief=text) for text in own(persona.get("beliefs"))),
        *(words.say("skill", skill=text) for text in own(persona.get("skills"))),
        *(
            words.say(key, things=words.join(_lower(bare(text)) for text in things))
            for key in ("likes", "dislikes")
            if (things := own(tastes.get(key)))
        ),
    ]
    ties = persona.get("relationships")
    age = re.match(r"\d{1,4}", "".join(texts(persona.get("age"))))
    person = Character(
        name=name,
        age=int(age[0]) if age else 0,
        job=prose.job_title(bare(" ".join(texts(work.get("title"))))),
        hobbies=tuple(_lower(bare(text)) for text in own(tastes.get("interests"))),
        pronouns=pronouns_for(gender),
        dislikes=tuple(_lower(bare(text)) for text in own(tastes.get("dislikes"))),
        personality=paragraph(
            *own(personality.get("traits")),
            *_big_five(table(personality.get("big_five")), words),
            *own(persona.get("style")),
            *own(behaviours.get("general")),
        ),
        background=paragraph(*own(work.get("description")), *facts),
        routine=paragraph(
            *(
                words.get(f"routine.{part}", "{what}").format(what=_lower(text))
                for part, value in table(behaviours.get("routines")).items()
                for text in own(value)
            )
        ),
        goals=tuple(
            closed(text.removeprefix("To ")) for text in own(persona.get("long_term_goals"))
        ),
        memories=tuple(Backstory(closed(as_text(text))) for text in dict.fromkeys(memories)),
        relationships={
            as_text(other[0], MAX_NAME // 2): paragraph(*own(tie.get("description")))
            for tie in map(table, ties[:MOST_ITEMS] if isinstance(ties, list) else ())
            if (other := texts(tie.get("name")))
        },
    )
    unused = [as_text(key, 40) for key in data if key not in ("type", "persona")]
    notes = (f"Left behind: {', '.join(unused[:12])}.",) if unused else ()
    return Card(person, origin="a TinyTroupe persona", notes=notes)


def _big_five(scores: dict[str, Any], words: MessageCatalog) -> list[str]:
    levels = (
        (trait, re.match(r"(?:very )?(high|low)", str(text).lower()))
        for trait, text in scores.items()
    )
    return [words.get(f"big_five.{trait}.{level[1]}", "") for trait, level in levels if level]


def _lower(text: str) -> str:
    """Ready for the middle of a sentence, unless it opens with a name or an abbreviation."""
    first, _, rest = text.partition(" ")
    named = (
        first == "I"
        or not first.istitle()
        or (rest[:1].isupper() and not first.endswith(("s", "ing")))
    )
    return text if named else text[0].lower() + text[1:]
