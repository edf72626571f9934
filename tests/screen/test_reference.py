import runpy
from pathlib import Path

REFERENCE = Path(__file__).resolve().parents[2] / "scripts" / "docs" / "reference.py"


def test_the_key_and_command_pages_are_current():
    pages = runpy.run_path(str(REFERENCE))["pages"]()
    assert {page.name for page in pages} == {"keys.md", "commands.md"}
    for page, text in pages.items():
        assert page.read_text(encoding="utf-8") == text, "run `python scripts/docs/reference.py`"
