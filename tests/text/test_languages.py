import ast
import re
from pathlib import Path

import pytest

from agentlife.sim.text import grammar
from agentlife.sim.text.languages import DEFAULT, LANGUAGES, language, language_of
from agentlife.sim.text.messages import word_list

ROOT = Path(__file__).parents[2]
FOLDERS = [ROOT / name for name in ("sim", "tui", "worldmaps", "plugins")]
SCRIPT_TEST = re.compile(r"has_han|\\u(?:4e00|3400)|一-[龥鿿]", re.IGNORECASE)


def language_branches(source):
    """Lines that name a language other than the default, compare with any, or test for a script."""

    def codes(node):
        constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
        return {value.partition("-")[0] for value in constants if isinstance(value, str)}

    lines = {n for n, line in enumerate(source.splitlines(), 1) if SCRIPT_TEST.search(line)}
    for node in ast.walk(ast.parse(source)):
        names = isinstance(node, ast.Constant) and codes(node) & LANGUAGES.keys() - {DEFAULT.code}
        if names or (isinstance(node, ast.Compare) and DEFAULT.code in codes(node)):
            lines.add(node.lineno)
    return sorted(lines)


def test_only_sim_text_branches_on_the_language():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for folder in FOLDERS
        for path in folder.rglob("*.py")
        if not path.is_relative_to(ROOT / "sim" / "text")
        for line in language_branches(path.read_text("utf-8"))
    ]
    assert not found


@pytest.mark.parametrize(
    "source",
    ['code == "en"', 'code.startswith("zh")', '{"zh-CN": 1}', "has_han(text)", r'c >= "\u4e00"'],
)
def test_a_branch_on_the_language_is_noticed(source):
    assert language_branches(source) == [1]


def test_every_folder_of_wording_has_every_language():
    folders = [path.parent for folder in FOLDERS for path in folder.rglob("en.toml")]
    missing = [each / f"{code}.toml" for each in folders for code in LANGUAGES]
    assert folders
    assert not [path for path in missing if not path.is_file()]


def test_a_language_is_found_by_its_code_or_its_script():
    assert [language(code).code for code in ("en-GB", "ZH-cn", "fr")] == ["en", "zh", "en"]
    assert [language_of(text).code for text in ("", "café", "用 Python")] == ["en", "en", "zh"]


def test_each_text_gets_its_own_languages_grammar():
    assert [grammar.closed(text) for text in ("it rains", "下雨了")] == ["It rains.", "下雨了。"]
    assert [grammar.indefinite(noun) for noun in ("apple", "苹果")] == ["an apple", "苹果"]


def test_a_word_list_holds_all_languages_and_whole_phrases():
    assert {"no idea", "不知道"} <= set(word_list("agentlife.sim.lab", "disclaimers"))
