"""Flags, the environment and the config file."""

import pytest

from agentlife.sim.runs.config import read_config, save_table
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.settings import load_settings
from agentlife.worldmaps.errors import InputError

CONFIG = """\
# 我的设置
speed = 2
feeds = ["https://example.org/feed.xml"]

[model]
name = "openai/from-file"  # the cheap one
budget = "$3"
"""


def write_config(text, encoding="utf-8"):
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_bytes(text.encode(encoding))


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    write_config('embeddings = "file-model"\n' + CONFIG)
    monkeypatch.delenv("AGENTLIFE_EMBEDDINGS")
    settings = load_settings()
    assert (settings.model.name, settings.embeddings) == ("openai/from-file", "file-model")

    monkeypatch.setenv("AGENTLIFE_MODEL", "openai/from-env")
    monkeypatch.setenv("AGENTLIFE_EMBEDDINGS", "env-model")
    settings = load_settings()
    assert (settings.model.name, settings.embeddings) == ("openai/from-env", "env-model")

    settings = load_settings(Options(model={"name": "openai/flag"}, embeddings="x", no_web=False))
    assert (settings.model.name, settings.embeddings) == ("openai/flag", "x")
    assert not settings.no_web
    assert settings.model.budget == "$3"


def test_a_key_in_the_environment_chooses_no_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-something")
    assert load_settings().model.name == ""


def test_builtin_switches_a_configured_model_off():
    write_config(CONFIG)
    assert load_settings(Options(model={"name": "builtin"})).model.name == ""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CONFIG, "utf-8-sig"),
        (CONFIG, "utf-16"),
        (CONFIG, "gbk"),
        (CONFIG.replace("\n", "\r\n"), "utf-8"),
        (CONFIG.replace("[model]", "[Model]").replace("budget", "Budget"), "utf-8"),
        (
            CONFIG.replace('["https://example.org/feed.xml"]', '"https://example.org/feed.xml"'),
            "utf-8",
        ),
        (CONFIG.replace("speed = 2", 'speed = " ２x"'), "utf-8"),
        (CONFIG.replace("speed = 2", 'speed = 2.0\nIdle-Seconds = "９０"'), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_settings(text, encoding):
    write_config(CONFIG)
    clean = load_settings()
    write_config(text, encoding)
    assert load_settings() == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("embedings = 'x'", "Did you mean `embeddings`"),
        ("[model]\nnmae = 'x'", "Did you mean `name`"),
        ("[model]\ndepth = 9", "`depth`"),
        ("[model]\nname = 4", "`name` must be text"),
        ("[model]\nbudget = 'lots'", "not a budget"),
        ("[model]\nname = “x”", "curly quotes"),
        ("speed = 'warp'", "must be one of"),
        ("idle_seconds = nan", "`idle_seconds` must be a number"),
        ("plugins = 3", "must be a table"),
        ("[plugins]\nnews = 3", "must be a table"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_path_and_the_cause(text, cause):
    write_config(text)
    with pytest.raises(InputError) as refusal:
        load_settings()
    assert cause in str(refusal.value)
    assert str(config_file()) in str(refusal.value)


def test_a_message_never_repeats_a_key():
    write_config("[model]\napi_key = ['sk-very-secret']")
    with pytest.raises(InputError) as refusal:
        load_settings()
    assert "secret" not in str(refusal.value)


def test_saving_keeps_comments_and_other_settings():
    write_config(CONFIG.replace("[model]", "[Model]"), "utf-16")
    save_table("model", {"name": "ollama/qwen3", "budget": None, "api_key": "k"})
    text = config_file().read_text()
    assert "# 我的设置" in text and "# the cheap one" in text
    assert read_config()["model"] == {"name": "ollama/qwen3", "api_key": "k"}
    assert read_config()["speed"] == 2
    assert config_file().stat().st_mode & 0o077 == 0


def test_saving_leaves_a_broken_file_alone():
    write_config("[model\n")
    with pytest.raises(InputError):
        save_table("model", {"name": "x"})
    assert config_file().read_text() == "[model\n"
