import runpy
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "docs" / "findings.py"
ESTIMATES = """measure,variant,mind,estimate,n,mean,low,high,p,holm
needs.food,whole,built-in mind,mean,8,60.3,52.7,67.9,,
needs.food,no stove,built-in mind,mean,8,3.1,1.8,4.4,,
needs.food,no stove,built-in mind,difference,8,-57.2,-65.3,-49.1,0.01,0.2
"""
PAGE = """| `flat` | `needs.food` | whole | {} |
| `flat` | `needs.food` | no stove | {} |
| `other` | `needs.food` | whole | 1 | 2 |
```
$ agentlife-tui experiment flat
{}
```
"""


def test_a_study_fills_in_its_own_rows_and_its_example(tmp_path):
    (tmp_path / "estimates.csv").write_text(ESTIMATES, encoding="utf-8")
    (tmp_path / "report.txt").write_text("new\nreport\n", encoding="utf-8")
    stale = PAGE.format("0 | 0", "0 | 0", "old")
    fresh = PAGE.format("60.3 ± 7.6 | ", r"3.10 ± 1.30 | -57.20 ± 8.10\*", "new\nreport")
    assert runpy.run_path(str(SCRIPT))["updated"](stale, "flat", tmp_path) == fresh
