import shutil
from collections import Counter

import pytest

from agentlife.plugins.puzzles.puzzle import bundled, cases
from agentlife.plugins.puzzles.sandbox import Limits, judge
from tests.plugins.reader import Reader, plugin_manager, states
from tests.plugins.solutions import SOLUTIONS
from tests.support.web import reply

sandboxed = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

COOKIE = "LEETCODE_SESSION=sesame-session; csrftoken=sesame-csrf"
RUN, CHECK = "/problems/two-sum/interpret_solution/", "/submissions/detail/run_1/check/"


def right_code(consult):
    puzzle = next(puzzle for puzzle in bundled("en") if puzzle.title == consult.title)
    return f"Here you are:\n```python\n{SOLUTIONS[puzzle.id]}\n```"


@pytest.mark.parametrize("puzzle", bundled("en"), ids=lambda puzzle: puzzle.id)
def test_each_bundled_puzzle_can_be_solved_but_not_by_echoing_the_example(puzzle):
    exec(SOLUTIONS[puzzle.id], names := {})
    answers = [answer for _, answer in cases(puzzle.id)]
    assert [names["solve"](*arguments) for arguments, _ in cases(puzzle.id)] == answers
    assert len(set(answers)) > 2


@pytest.mark.parametrize(("language", "hard"), [("en", "hard"), ("zh", "困难")])
def test_every_difficulty_stays_on_offer_and_untried_puzzles_come_first(language, hard):
    noor = Reader(plugin_manager("puzzles", language=language), language=language)

    def hardest(consult):
        return next(i for i, offer in enumerate(consult.offers) if offer.summary.startswith(hard))

    tried = [noor.does("solve_puzzle", puzzle=hardest).facts[0]["content"] for _ in range(6)]
    assert len(set(tried[:5])) == 5
    assert Counter(p.difficulty for p in bundled(language)) == {"easy": 5, "medium": 5, "hard": 5}


def test_no_code_means_no_verdict():
    noor = Reader(plugin_manager("puzzles")).does("solve_puzzle")
    assert noor.facts[0]["verdict"] == "none" and "no verdict" in noor.log


@sandboxed
def test_a_solution_is_really_judged():
    noor = Reader(plugin_manager("puzzles"))
    assert noor.does("solve_puzzle", puzzle=5, code=right_code).facts[0]["verdict"] == "accepted"
    noor.does("solve_puzzle", code="def solve(*_): return 'no'")
    assert noor.facts[0]["verdict"] == "wrong_answer" and "passing 0 of" in noor.remembered[-1]
    assert {status.source: status.state for status in noor.manager.check()}["sandbox"] == "ok"


def test_with_no_sandbox_the_code_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    noor = Reader(plugin_manager("puzzles"))
    noor.does("solve_puzzle", code=f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "not run" in noor.log and noor.facts[0]["verdict"] == "none"
    assert not (tmp_path / "ran").exists()


@sandboxed
@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("print('=1'); import heapq, math, decimal; return 2", "accepted"),
        ("return 1 / 0", "runtime_error"),
        ("raise SystemExit", "runtime_error"),
        ("return (", "compile_error"),
        ("while True: pass", "time_limit"),
        ("return len(bytearray(10**9))", "memory_limit"),
        ("while True: print('x' * 1000)", "output_limit"),
    ],
)
def test_verdicts(body, outcome):
    assert judge(f"def solve():\n {body}", [([], 2)], Limits(cpu_seconds=1)).outcome == outcome


@sandboxed
def test_code_that_sleeps_is_stopped_by_the_clock():
    verdict = judge("import time; time.sleep(600)", [([], 2)], Limits(wall_seconds=6))
    assert verdict.outcome == "time_limit"


@sandboxed
def test_the_sandbox_has_no_network_files_secrets_or_processes(server, tmp_path, monkeypatch):
    (tmp_path / "diary").write_text("private")
    monkeypatch.setenv("SOME_SECRET", "private")
    attempts = [
        f"socket.create_connection(('127.0.0.1', {server.port}))",
        f"open({str(tmp_path / 'diary')!r})",
        "open('/new', 'w')",
        "os.environ['SOME_SECRET']",
        "os.fork() or os._exit(0)",
    ]
    code = """
import os, socket
def solve(attempt):
    try:
        eval(attempt)
    except (OSError, KeyError):
        return "refused"
    return "allowed"
"""
    expected = [([attempt], "refused") for attempt in attempts] + [(["os.getpid()"], "allowed")]
    assert judge(code, expected).passed == len(expected)


@pytest.fixture
def leetcode(server):
    listed = {"id": "1", "titleSlug": "two-sum", "title": "Two Sum", "translatedTitle": "两数之和"}
    questions = [listed | {"difficulty": "EASY"}, listed | {"difficulty": "HARD", "paidOnly": True}]
    question = {
        "questionId": "41",
        "content": "<p>Up to 10<sup>4</sup> numbers.</p>",
        "translatedContent": "<p>最多 10<sup>4</sup> 个数。</p>",
        "exampleTestcases": "[2,7]\n9",
        "codeSnippets": [{"lang": "Python3", "langSlug": "python3", "code": "class Solution:"}],
    }
    server.data = {
        "studyPlanV2Detail": {"planSubGroups": [{"questions": questions}]},
        "question": question,
        "userStatus": {"isSignedIn": True},
    }
    server.routes["/graphql/"] = lambda request: reply({"data": server.data})
    server.routes[RUN] = reply({"interpret_id": "run_1"})
    return server


def solver(server, cookie=COOKIE, language="en"):
    table = {"source": "leetcode", "url": server.url, "cookie": cookie}
    manager = plugin_manager("puzzles", table, language=language)
    manager.poll_once()
    return Reader(manager, language=language)


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [
        ({"status_code": 10, "correct_answer": True}, "accepted"),
        ({"status_code": 10, "correct_answer": False}, "wrong_answer"),
        ({"status_code": 14}, "time_limit"),
        ({"status_code": 16, "status_msg": "Internal Error"}, "none"),
    ],
)
def test_leetcode_is_polled_until_it_has_judged(leetcode, outcome, verdict):
    answers = {"code_answer": ["[0,1]", ""], "expected_code_answer": ["[0,1]", ""]}
    progress = iter([{"state": "STARTED"}, {"state": "SUCCESS"} | answers | outcome])
    leetcode.routes[CHECK] = lambda request: reply(next(progress))
    noor = solver(leetcode).does("solve_puzzle", code="class Solution: pass")
    assert noor.offered("puzzle") == ["Two Sum"] and "10^4" in noor.asked("code")[0].text
    assert noor.facts[0]["verdict"] == verdict
    (run,) = leetcode.at(RUN)
    assert (run.json["question_id"], run.json["data_input"]) == ("41", "[2,7]\n9")
    assert run.headers["x-csrftoken"] == "sesame-csrf" and "two-sum" in run.headers["referer"]


def test_leetcode_in_chinese_with_no_cookie_gives_no_verdict(leetcode):
    noor = solver(leetcode, "", "zh").does("solve_puzzle", code="pass")
    assert noor.offered("puzzle") == ["两数之和"] and "最多 10^4" in noor.asked("code")[0].text
    assert noor.facts[0]["verdict"] == "none" and not leetcode.at(RUN)


@pytest.mark.parametrize(
    ("served", "state"),
    [
        (reply({"error": "User is not authenticated"}), "expired"),
        (reply("<html>Forbidden</html>", 403), "blocked"),
        (reply("Slow down", 429), "limited"),
    ],
)
def test_leetcodes_refusals(leetcode, served, state):
    leetcode.routes[RUN], leetcode.data["userStatus"] = served, {"isSignedIn": False}
    noor = solver(leetcode).does("solve_puzzle", code="pass")
    assert noor.facts[0]["verdict"] == "none" and states(noor.manager)["leetcode login"] == state


def test_while_leetcode_is_down_the_bundled_puzzles_serve(server):
    server.routes["/graphql/"] = reply({"errors": [{"message": "No such plan"}], "data": None})
    noor = solver(server).does("solve_puzzle")
    assert len(noor.offered("puzzle")) == 6 and states(noor.manager)["leetcode"] == "invalid"
