"""Puts a study's results in docs/studies.md: `python scripts/docs/findings.py STUDY FOLDER`.

The page chooses what to show. Each row of its table names a study, a measure and a variant, and
this script fills in the figures.
"""

import csv
import re
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "studies.md"


def _interval(estimate: dict[str, str], form: str) -> str:
    mean = float(estimate["mean"])
    return f"{mean:{form}} ± {float(estimate['high']) - mean:{form.lstrip('+')}}"


def updated(page: str, study: str, folder: Path) -> str:
    with (folder / "estimates.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {(e["measure"], e["variant"], e["estimate"]): e for e in csv.DictReader(file)}

    def row(match: re.Match[str]) -> str:
        mean = found[match["measure"], match["variant"], "mean"]
        form = ".2f" if float(mean["mean"]) < 10 else ".1f"
        change = ""
        if difference := found.get((match["measure"], match["variant"], "difference")):
            stars = sum(float(difference[test] or 1) < 0.05 for test in ("p", "holm"))
            change = _interval(difference, "+" + form) + r"\*" * stars
        return f"{match['names']} {_interval(mean, form)} | {change} |"

    name = re.escape(study)
    rows = rf"^(?P<names>\| `{name}` \| `(?P<measure>[^`]+)` \| (?P<variant>[^|]+) \|).*"
    report = (folder / "report.txt").read_text(encoding="utf-8").rstrip()
    example = rf"(\$ agentlife-tui experiment {name}\n).*?(?=\n```)"
    page = re.sub(example, lambda match: match[1] + report, page, flags=re.DOTALL)
    return re.sub(rows, row, page, flags=re.MULTILINE)


if __name__ == "__main__":
    text = updated(PAGE.read_text(encoding="utf-8"), sys.argv[1], Path(sys.argv[2]))
    PAGE.write_text(text, encoding="utf-8")
