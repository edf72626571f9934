"""Character Cards V1 to V3, the format of SillyTavern and other role-play programs."""

import dataclasses
import json
import re
from typing import Any

from msgspec.structs import replace

from agentlife.sim.text.words import content_words
from agentlife.worldmaps.casts import prose
from agentlife.worldmaps.casts.card import Card, card_data, from_card_data
from agentlife.worldmaps.casts.loose_json import MOST_ITEMS, name_in, table, texts
from agentlife.worldmaps.casts.vocabulary import (
    as_text,
    field_named,
    items_in,
    pronouns_for,
    wording,
)
from agentlife.worldmaps.limits import MAX_TEXT
from agentlife.worldmaps.model import Backstory, Character

EXTENSION = "agentlife"

_PROMPTS = ("system_prompt", "post_history_instructions")
_CHAT = ("first_mes", "alternate_greetings", "mes_example")
_CREDITS = ("creator_notes", "creator", "tags")
_CHARACTER = re.compile(r"\{\{char\}\}|<bot>|<char>", re.I)
_USER = re.compile(r"\{\{user\}\}|<user>", re.I)
_CHOICE = re.compile(r"\{\{(?:random|pick)::?([^{},:]*)[^{}]*\}\}", re.I)
_MARKUP = re.compile(
    r"\{\{[^{}]*\}\}|<START>|^[ \t]*(?:@@.*|#+ [^:：\n]{0,40}[:：]?$|[#•-]+ )|\*", re.I | re.M
)
# What cards call a "jailbreak" is often put into the description, in square brackets.
_SYSTEM_NOTE = re.compile(r"\[\s*(?:system|ooc|author's note)\b[^\[\]]*\]", re.I)
_LABELLED = re.compile(r"[\s\[{#-]*(\w[\w ]{0,24}?)(?:\s*[:：=]|\((?=\"))\s*(.+)")
_BOOK_ENTRIES = 100


def is_character_card(data: dict[str, Any], surely: bool = False) -> bool:
    """V1 has no marker of its own, so other tools' characters can look like it."""
    if str(data.get("spec")).startswith("chara_card") or "first_mes" in data:
        return True
    return not surely and "name" in data and ("description" in data or "personality" in data)


def from_character_card(data: dict[str, Any], source: str) -> Card:
    fields = table(data.get("data")) or data
    extensions = table(fields.get("extensions"))
    own = table(extensions.get(EXTENSION))
    if isinstance(own.get("persona"), dict):
        card = from_card_data(own, source)
        person = _with_edits(card.character, fields, source)
    else:
        card = Card(person := _character(fields, name_in(fields, source)))
    prompts = [key for key in _PROMPTS if texts(fields.get(key))]
    prompts += ["depth_prompt"] * bool(table(extensions.get("depth_prompt")).get("prompt"))
    notes = []
    if prompts:
        notes.append(f"Instructions to a model are never followed: {', '.join(prompts)}.")
    if unused := [key for key in (*_CHAT, *_CREDITS) if texts(fields.get(key)) and not own]:
        notes.append(f"Left behind: {', '.join(unused)}.")
    if any(map(_USER.search, texts([fields.get("description"), fields.get("scenario")]))):
        notes.append('There is no user in a world, so {{user}} has become "someone".')
    version = re.fullmatch(r"chara_card_v(\d{1,3})", str(data.get("spec")))
    origin = f"a Character Card V{version[1] if version else 1}"
    return dataclasses.replace(card, character=person, origin=origin, notes=tuple(notes))


def _lines(value: Any, name: str) -> list[str]:
    """A field's lines, with its placeholders filled in."""
    text = value[: 10 * MAX_TEXT] if isinstance(value, str) else "\n".join(texts(value))
    someone = wording(text + name).say("someone")
    text = _USER.sub(someone, _CHARACTER.sub(lambda _: name, _CHOICE.sub(r"\1", text)))
    lines = _MARKUP.sub("", _SYSTEM_NOTE.sub("", text)).splitlines()[:MOST_ITEMS]
    return [line for line in map(as_text, lines) if any(map(str.isalnum, line))]


def _character(fields: dict[str, Any], name: str) -> Character:
    def lines(value: Any) -> list[str]:
        return _lines(value, name)

    def facts(line: str) -> list[str]:
        return prose.facts(line, name, False)

    labelled, told, background = dict[str, str](), list[str](), list[str]()
    for line in lines(fields.get("description")):
        if found := _LABELLED.fullmatch(line):
            value = re.sub(r'"\s*[+,]\s*"', ", ", found[2]).strip('"()[]{}; ')
            if found[1].lower() not in ("character", "name") and value:
                labelled.setdefault(field_named(found[1]), value)
                background.append(
                    wording(line).say("fact", label=found[1], value=value.rstrip("."))
                )
        else:
            told.append(line)
            background.append(line)
    own = facts(prose.joined(*told))
    summary = prose.joined(*own)[:MAX_TEXT]
    age = re.match(r"\d{1,4}", labelled.get("age", "")) or re.search(
        r"\b\d{1,3}(?=[- ]years?[- ]old)|\d{1,3}(?=岁)", "".join(own[:2])
    )
    job = re.sub(r"^\d+[- ]years?[- ]old ", "", prose.job(summary))
    lore = [fact for line in lines(fields.get("scenario")) for fact in facts(line)]
    lore += (" ".join(facts(" ".join(lines(entry)))) for entry in _book(fields))
    personality = " ".join(lines(fields.get("personality"))) or labelled.get("personality", "")
    return Character(
        name=name,
        age=int(age[0]) if age else 0,
        job=prose.job_title(labelled.get("job", "")) or job,
        hobbies=items_in(labelled.get("hobbies", "")) or prose.interests(summary),
        pronouns=pronouns_for(labelled.get("gender", "")),
        personality=as_text(personality, MAX_TEXT),
        background=as_text(prose.joined(*background), MAX_TEXT),
        routine=as_text(
            prose.joined(labelled.get("routine", ""), *prose.habits(prose.joined(*told)))
        ),
        goals=items_in(labelled.get("goals", ""), ";；") or prose.goals(own),
        secrets=items_in(labelled.get("secrets", ""), ";；"),
        memories=tuple(Backstory(as_text(text)) for text in dict.fromkeys(own + lore) if text),
    )


def _book(fields: dict[str, Any]) -> list[Any]:
    """The contents of the entries of its lorebook that are switched on."""
    entries = table(fields.get("character_book")).get("entries")
    listed = entries if isinstance(entries, list) else list(table(entries).values())
    on = (entry for entry in map(table, listed[:MOST_ITEMS]) if entry.get("enabled") is not False)
    return [entry.get("content") for entry in on]


def _with_edits(person: Character, fields: dict[str, Any], source: str) -> Character:
    """One of our own cards, with whatever has since been changed in another program."""
    written, name = _visible_fields(person), name_in(fields, source)
    if fields.get("name") != written["name"]:
        person = replace(person, name=name)
    for key, field in (("description", "background"), ("personality", "personality")):
        if fields.get(key) != written[key]:
            text = as_text(" ".join(_lines(fields.get(key), name)), MAX_TEXT)
            person = replace(person, **{field: text})
    known = {memory.text for memory in person.memories}
    added = (as_text(" ".join(_lines(entry, name))) for entry in _book(fields))
    new = [
        text for text, entry in zip(added, _book(fields), strict=True) if str(entry) not in known
    ]
    return replace(person, memories=(*person.memories, *map(Backstory, filter(None, new))))


def write_character_card(card: Card) -> str:
    """A V2 card. Other programs read its usual fields, and we read all of ours in `extensions`."""
    data = _visible_fields(card.character) | {"extensions": {EXTENSION: card_data(card)}}
    wrapped = {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}
    return json.dumps(wrapped, ensure_ascii=False, indent=2) + "\n"


def _visible_fields(person: Character) -> dict[str, Any]:
    words = wording(person.name + person.background + person.personality)
    facts = {
        "age": str(person.age or ""),
        "job": person.job,
        "hobbies": words.say("list.comma").join(person.hobbies),
        "routine": person.routine,
        "goals": prose.joined(*person.goals),
        "self_view": "".join(person.self_views[-1:]),
    }
    lines = [words.say(f"label.{key}") + value for key, value in facts.items() if value]
    open_to_all = (m for m in person.memories if m.type != "secret")
    telling = sorted(open_to_all, key=lambda memory: -memory.importance)
    entries = [
        {
            "keys": sorted(dict.fromkeys(content_words(text)), key=len, reverse=True)[:5],
            "content": text,
            "extensions": {},
            "enabled": True,
            "insertion_order": order,
        }
        for order, text in enumerate(list(dict.fromkeys(m.text for m in telling))[:_BOOK_ENTRIES])
    ]
    return {
        "name": person.name,
        "description": "\n".join(filter(None, (person.background, *lines))),
        "personality": person.personality,
        **dict.fromkeys(("scenario", "first_mes", "mes_example", "creator_notes", *_PROMPTS), ""),
        "alternate_greetings": [],
        "character_book": {"extensions": {}, "entries": entries},
        "tags": [],
        "creator": "",
        "character_version": "",
    }
