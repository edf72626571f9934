"""Personas are read once, into profiles and ties. These run with lexical embeddings."""

import json

import pytest
from click.testing import CliRunner

from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.minds.builtin.similarity import Similarity
from agentlife.sim.service.people import read_people
from agentlife.tui.cli.check import command as check
from agentlife.worldmaps.casts.card import Card, card_data, from_card_data
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.times import format_time_of_day
from agentlife.worldmaps.write.saver import save_world
from tests.support.hamlet import hamlet

KEYS = """name = "Ann"
age = 9
personality = "He is a shy, lazy boy who loves snails."
routine = "Up at six. Works from nine to three."
wakes = "7:00"
relationships.Bo = { view = "My brother.", kind = "rival" }
ties.Cy = "Wife"
pronouns = "She/Her"
species = "elf"
stage = "adult"
manner = "formal"
traits = { sociable = 80 }
likes = ["kites"]
timetable = [{ kind = "work", days = "Tue-Wed", start = "10am", end = "2pm", place = "Orchard" }]
"""


def read(*characters, language="en"):
    return read_people(
        parse_world(hamlet(*characters, language=language)), open_embeddings("lexical")
    )


def profile(**prose):
    keys = "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in prose.items()
    )
    return read(f'name = "Ann"\n{keys}')["Ann"].profile


def week(found):
    def time(minute):
        return "" if minute is None else format_time_of_day(minute)

    return [
        f"{c.kind} {''.join(map(str, c.days))} {time(c.start)}-{time(c.end)}"
        for c in found.timetable
    ]


@pytest.mark.parametrize(
    ("routine", "expected"),
    [
        ("Works weekdays from nine until five.", ["work 01234 09:00-17:00"]),
        ("At the depot, Fri-Mon, 10pm-6am.", ["work 0456 22:00-06:00"]),
        ("Leaves at eight pm and is home at six.", ["work 0123456 20:00-06:00"]),
        ("Works 8 to 4. Has Sundays and Mondays off.", ["work 12345 08:00-16:00"]),
        ("Works Tuesdays and Thursdays. Ten till half two.", ["work 13 10:00-14:30"]),
        ("Works 9 to 12 and 2 to 6 on Fridays.", ["work 4 09:00-12:00", "work 4 14:00-18:00"]),
        ("Works every night from 10pm to 6am.", ["work 0123456 22:00-06:00"]),
        ("每晚十点上班，早上六点下班。", ["work 0123456 22:00-06:00"]),
        ("Works 9 to 5. Not Fridays.", ["work 0123 09:00-17:00"]),
        ("Works 9 to 5 every day but Friday.", ["work 012356 09:00-17:00"]),
        ("Works 9 to 5; Saturdays until 1.", ["work 01234 09:00-17:00", "work 5 09:00-13:00"]),
        ("九点到五点上班，周五不上班。", ["work 0123 09:00-17:00"]),
        ("Up at quarter to six.", ["wake 0123456 05:45-"]),
        ("In bed by half past ten.", ["sleep 0123456 22:30-"]),
        ("Sleeps until noon on Sundays.", ["wake 6 12:00-"]),
        ("On weekends she lies in.", ["wake 56 08:30-"]),
        ("Dinner at seven.", ["meal 0123456 19:00-"]),
        ("Judo on Mondays at 6.", ["other 0 18:00-"]),
        ("Behind the bar from five to eleven.", ["work 0123456 17:00-23:00"]),
        ("A pint at eight on Fridays.", ["other 4 20:00-"]),
        ("Ovens on at 4, shutters down at 1. Never on a Sunday.", ["work 012345 04:00-13:00"]),
        ("Works 9 to 5, Mon-Fri, weekends off.", ["work 01234 09:00-17:00"]),
        ("Works Mon-Fri 9 to 5; Fridays until 1.", ["work 0123 09:00-17:00", "work 4 09:00-13:00"]),
        ("Works from ten to nine till quarter past three.", ["work 0123456 08:50-15:15"]),
        ("早九晚五，双休。", ["work 01234 09:00-17:00"]),
        ("周二、周四晚上十点上班，第二天早上六点下班。", ["work 13 22:00-06:00"]),
        ("晚上六点出车，凌晨四点收车，周日歇。", ["work 012345 18:00-04:00"]),
        ("除了周三，每天晚八点到早六点值夜。", ["work 013456 20:00-06:00"]),
        ("朝九晚六，周末双休。", ["work 01234 09:00-18:00"]),
        ("每天五点下地，傍晚六点回来。", ["work 0123456 05:00-18:00"]),
        ("卯时起床，晚上十一点半睡。", ["wake 0123456 05:00-", "sleep 0123456 23:30-"]),
    ],
)  # fmt: skip
def test_a_routine_becomes_a_timetable(routine, expected):
    assert week(profile(job="porter", age=40, routine=routine)) == expected


@pytest.mark.parametrize(
    "routine", ["⟨9/9/x⟩ ⟦9⟧ ¦⇥", "At 99:99 until 0 to", "周点到点半", ",,, and ;"]
)
def test_a_routine_that_makes_no_sense_gives_no_hours(routine):
    assert all(each.start is None for each in profile(routine=routine).timetable)


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ({"job": "house cat", "age": 3}, ("they", "cat", "adult", "animal")),
        ({"personality": "A lazy spaniel. She snores."}, ("she", "dog", "adult", "animal")),
        ({"job": "dog walker", "personality": "A night owl."}, ("they", "human", "adult", "plain")),
        ({"job": "retired postman"}, ("he", "human", "elder", "plain")),
        ({"age": 7, "personality": "I ask Dad. He knows."}, ("they", "human", "child", "child")),
        ({"personality": "Hostile, selfish and spiteful."}, ("they", "human", "adult", "blunt")),
        ({"personality": "她爱传闲话。"}, ("she", "human", "adult", "gossip")),
        ({"traits": ["shy"]}, ("they", "human", "adult", "quiet")),
    ],
)  # fmt: skip
def test_who_someone_is_is_read_from_prose(prose, expected):
    found = profile(**prose)
    assert (found.pronouns, found.species, found.stage, found.manner) == expected


@pytest.mark.parametrize(
    ("view", "kind", "back"),
    [
        ("My husband. I love him.", "partner", "partner"),
        ("My daughter.", "child", "parent"),
        ("My sister's son.", "relative", "relative"),
        ("My sister's friend.", "acquaintance", "acquaintance"),
        ("Like a brother to me.", "friend", "friend"),
        ("My ex-wife.", "acquaintance", "acquaintance"),
        ("Our old terrier.", "pet", "owner"),
        ("我妈妈。", "parent", "child"),
    ],
)
def test_a_tie_has_a_kind_and_its_inverse(view, kind, back):
    people = read(f'name = "Ann"\nrelationships.Bo = "{view}"', 'name = "Bo"')
    assert (people["Ann"].ties["Bo"].kind, people["Bo"].ties["Ann"].kind) == (kind, back)


def test_what_others_call_someone_says_who_they_are_whoever_is_read_first():
    ann = 'name = "Ann"\nrelationships = { Bo = "My husband.", Cy = "Our dog." }'
    others = ('name = "Bo"', 'name = "Cy"\nage = 4')
    for people in (read(ann, *others), read(*others, ann)):
        assert people["Bo"].profile.pronouns == "he"
        assert (people["Cy"].profile.species, people["Cy"].profile.stage) == ("dog", "adult")


def test_what_someone_would_rather_not_do_is_not_their_nature():
    assert profile(personality="Would rather nap than work hard.").traits.get("diligent", 0) <= 0


def test_a_mention_of_an_animal_makes_nobody_one():
    ann = 'name = "Ann"\nrelationships = { Bo = "A liar about fish.", Cy = "A sly old goose." }'
    people = read(
        ann, 'name = "Bo"\npersonality = "Hates fish, likes tea."', 'name = "Cy"\nage = 70'
    )
    assert [people[name].profile.species for name in ("Bo", "Cy")] == ["human", "human"]
    assert people["Ann"].ties["Bo"].kind != "pet"


@pytest.mark.parametrize(
    "view", ["He feeds me when I forget to eat.", "我喜欢这孩子。", "我把她当亲闺女。"]
)
def test_a_fond_way_of_speaking_makes_nobody_a_pet_or_a_child(view):
    people = read(f'name = "Ann"\nrelationships.Bo = "{view}"', 'name = "Bo"\njob = "cook"')
    assert people["Ann"].ties["Bo"].kind not in ("pet", "child")


def test_explicit_keys_win_and_survive_saving_and_cards():
    characters = (KEYS, 'name = "Bo"', 'name = "Cy"')
    ann = read(*characters)["Ann"]
    found = ann.profile
    assert (found.pronouns, found.species, found.stage) == ("she", "elf", "adult")
    assert (found.manner, found.likes, found.is_animal) == ("formal", ("kites",), False)
    assert found.traits["sociable"] == 80 and found.traits["diligent"] < 0
    assert week(found) == ["work 12 10:00-14:00", "wake 0123456 07:00-"]
    assert (ann.ties["Bo"].kind, ann.ties["Cy"].kind) == ("rival", "partner")
    world = parse_world(hamlet(*characters))
    assert parse_world(saved := save_world(world)) == world and "verbatim" not in saved
    back = from_card_data(json.loads(json.dumps(card_data(Card(world.characters[0])))), "card")
    assert back.character.timetable == world.characters[0].timetable
    assert back.character.tie_kinds == world.characters[0].tie_kinds


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ('stage = "ancient"', "child, teen, adult, elder"),
        ('ties.Bo = "dentist"', "partner, parent"),
        ('ties.Zed = "friend"', 'no character called "Zed"'),
        ("traits.kind = 500", "-100 to 100"),
        ('timetable = [{ kind = "wake" }]', "`start` is missing"),
        ('timetable = [{ kind = "work", place = "moon" }]', 'no place called "moon"'),
    ],
)
def test_a_bad_key_is_named(key, message):
    with pytest.raises(InputError, match=message):
        read(f'name = "Ann"\n{key}', 'name = "Bo"')


def test_an_added_brother_is_known_to_his_sister(live):
    life = live(hamlet('name = "Ann"'), 1)
    life.simulation.command('add character Sam "Ann\'s younger brother"')
    life.run(ticks=1)
    ann, sam = life.state.agents["Ann"], life.state.agents["Sam"]
    assert (sam.profile.pronouns, sam.ties["Ann"].kind) == ("he", "sibling")
    assert (ann.ties["Sam"].kind, ann.ties["Sam"].view) == ("sibling", "My brother.")
    assert "brother" in life.ask("Ann", "Who is Sam?").words
    assert life.simulation.world().characters[0].tie_kinds == {"Sam": "sibling"}


def test_a_persona_is_read_again_only_when_it_changes(live):
    life = live(hamlet('name = "Ann"\npersonality = "Kind."'), 24)
    ann = life.state.agents["Ann"]
    assert len(life.find("profile_read")) == 1
    for change, kind in (('edit Ann personality "Cruel."', False), ("undo", True)):
        life.simulation.command(change)
        life.run(ticks=1)
        assert (ann.profile.kind > 0) == kind
    life.simulation.rebuild(parse_world(hamlet('name = "Ann"\nmanner = "joking"')))
    life.run(ticks=1)
    assert ann.profile.manner == "joking"


def test_check_shows_what_was_and_was_not_understood(tmp_path):
    ann = 'name = "Ann"\npersonality = "Shy. Zorbles quibly."\nroutine = "Up at 5 on weekdays."'
    (file := tmp_path / "w.toml").write_text(hamlet(ann))
    arguments = [str(file), "--people", "--embeddings", "lexical"]
    shown = CliRunner().invoke(check, arguments).stdout
    assert "weekdays 05:00 wake" in shown and "not understood  Zorbles quibly." in shown
    (person,) = json.loads(CliRunner().invoke(check, [*arguments, "--json"]).stdout)
    assert person["traits"]["sociable"] < 0 and person["not_understood"] == ["Zorbles quibly."]


@pytest.mark.parametrize(
    ("news", "mood"),
    [("Her husband was murdered.", -1), ("Bo won the prize.", 1), ("Bo lives by the church.", 0)],
)
def test_news_is_welcome_or_not_by_what_it_is_like(news, mood):
    assert Similarity(open_embeddings("lexical")).sentiment(news) == mood


def test_what_a_personality_says_of_ties_and_mornings_is_understood():
    ann = read('name = "Ann"\npersonality = "Married to Bo. Shy, and sleeps late."', 'name = "Bo"')
    assert ann["Ann"].ties["Bo"].kind == "partner" and not ann["Ann"].profile.unread
    assert week(ann["Ann"].profile) == ["wake 0123456 08:30-"]


@pytest.mark.parametrize("view", ["An idler.", "The woman who runs the shop.", "A kind man."])
def test_a_faint_likeness_makes_nobody_family(view):
    ann = read(f'name = "Ann"\nrelationships.Bo = "{view}"', 'name = "Bo"')["Ann"]
    assert ann.ties["Bo"].kind not in ("partner", "parent", "child", "sibling", "relative")


def test_a_job_is_not_known_by_a_word_that_many_jobs_share():
    assert profile(job="lighthouse keeper").field == ""


@pytest.mark.parametrize(
    "job",
    [
        "nurse, on leave", "Teacher (on maternity leave)", "failed restaurateur", "ex-soldier",
        "baker, retired", "recently retired judge", "widowed pensioner", "family pet", "none",
        "welder, now unemployed", "between jobs", "护士，休假中", "退休教师", "下岗工人",
    ],
)  # fmt: skip
def test_a_job_that_is_not_being_done_has_no_shifts(job):
    found = profile(job=job, age=45)
    assert not found.occupation and all(each.kind != "work" for each in found.timetable)


@pytest.mark.parametrize(
    "job",
    [
        "former soldier, now a baker", "retired judge turned beekeeper", "exterminator",
        "carer for retired sailors", "adviser to the unemployed", "pet groomer",
        "suspended ceiling fitter", "前任捕头，如今开茶馆", "宠物医生",
    ],
)  # fmt: skip
def test_a_job_that_only_speaks_of_such_things_is_a_job(job):
    assert profile(job=job, age=45).occupation == job


@pytest.mark.parametrize(
    ("prose", "trait", "leaning"),
    [
        ("Slow to forgive.", "kind", -1),
        ("Cheerful, talkative, avoids quarrels.", "sociable", 1),
    ],
)
def test_a_trait_is_not_read_as_its_opposite(prose, trait, leaning):
    assert profile(personality=prose).traits[trait] * leaning > 0
