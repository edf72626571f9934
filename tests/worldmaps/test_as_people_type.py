from datetime import datetime

import pytest

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_toml, read_text
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.times import parse_datetime, parse_time_of_day
from tests.support.worldmaps import HUT

CHINESE = HUT.replace("Zoë", "阿舟").replace("map maker", "船夫，也画图")
PLAN = HUT.split("'''")[1]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(HUT, e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")]
    + [(CHINESE, e) for e in ("gbk", "utf-16", "utf-16-le")],
    ids=lambda value: value[:9],
)
def test_encodings_and_line_ends(tmp_path, text, encoding, newline):
    path = tmp_path / "hut.toml"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert load_world(path) == parse_world(text)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        (PLAN, PLAN.replace("\n", "\n    ")),
        (PLAN, f"\n  \n{PLAN}\n\n"),
        (PLAN, PLAN.replace("#\n", "#   \n", 2)),
        (PLAN, PLAN.replace("#", "＃").replace("1", "１")),
        ('"stove"', '" Stove "'),
        ('"stove"', '"燃气灶"'),
        ('owner = "Zoë"', 'owner = "zoe "'),
        ('name = "Zoë"', 'name = "Zoe\u0308"'),
        ('home = "bedroom"', 'Home = "BEDROOM"'),
        ('["charts"]', '"charts"'),
        ('"08:00"', "08:00:00"),
        ('"08:00"', '"8am"'),
        ('"08:00"', '"８：００"'),
        ('"2026-03-02 07:00"', "2026-03-02T07:00:00Z"),
        ('"2026-03-02 07:00"', '"2026/3/2 7:00"'),
        ("format = 1", 'format = "１"'),
        ("[[characters]]", "[Characters]"),
        ("job = ", "job\u00a0=\u3000"),
        pytest.param(HUT, f"\n```toml\n{HUT}```\n", id="fenced"),
    ],
)
def test_another_spelling_is_the_same_world(clean, typed):
    assert parse_world(HUT.replace(clean, typed)) == parse_world(HUT)


def test_short_rows_are_padded_and_apostrophes_match():
    text = HUT.replace(",,,,,,,,,,,", ",,,,,,,,").replace('= "bedroom" }', '= "Zoë\'s den" }')
    world = parse_world(text.replace('"bedroom"', '"zoe’s den"'))
    assert (world.plan[-1], world.characters[0].home) == (",,,,,,,,   ", "Zoë's den")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("job = “map maker”", "curly quotes"),
        ('job = "map maker”', "curly quotes"),
        ('job ＝ "map maker"', "full-width"),
        ("job = map maker", "in quotes"),
        ('name = "Bo"', "twice"),
    ],
)
def test_a_syntax_error_names_its_line_and_cause(typed, cause):
    with pytest.raises(InputError, match=f"hut.toml, line 25: .*{cause}"):
        parse_world(HUT.replace('job = "map maker"', typed), "hut.toml")


@pytest.mark.parametrize("text", ["", "a", "# 5 €\nspeed = 2\n[model]\nname = 'openai/x'\n", "★"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, text):
    (path := tmp_path / "file").write_bytes(text.encode())
    assert read_text(path) == text


def test_files_that_cannot_be_read(tmp_path):
    path = tmp_path / "file"
    for content, cause in [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file|not .* text"),
        (b"x" * 101, "larger than"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_text(path, 100)
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [("12am", 0), ("12 p.m.", 720), ("8.30 PM", 1230), ("24:00", 0), ("晚上8点半", 1230), (7, 420)],
)
def test_times_of_day(typed, minutes):
    assert parse_time_of_day(typed) == minutes


@pytest.mark.parametrize(
    "typed",
    [
        "13/03/2026 19:00",
        "March 13th, 2026 at 7pm",
        "13 Mar 2026 19:00",
        "2026年3月13日 下午7点",
        "7pm",
        "day 2 19:00",
    ],
)
def test_moments(typed):
    assert parse_datetime(typed, datetime(2026, 3, 12, 20)) == datetime(2026, 3, 13, 19)


@pytest.mark.parametrize("typed", ["2026-02-30", "13am", "8:60", "soon", 8.5])
def test_what_is_no_moment(typed):
    with pytest.raises(InputError):
        parse_datetime(typed, datetime(2026, 3, 12))


@pytest.mark.parametrize("line", ["api_key = sk-sesame", "token: sesame", "cookie = “a=sesame”"])
def test_a_syntax_error_does_not_repeat_a_credential(line):
    with pytest.raises(InputError, match="line 2") as raised:
        parse_toml(f"[model]\n{line}\n", "config.toml")
    assert line[:5] in str(raised.value) and "sesame" not in str(raised.value)
