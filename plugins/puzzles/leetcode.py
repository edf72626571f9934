"""LeetCode's problems, and its judge for a user who has given their cookie."""

import time
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

from agentlife.plugins.cookies import cookie_value
from agentlife.plugins.html_text import BROWSER, plain
from agentlife.plugins.puzzles.puzzle import DIFFICULTIES, Judgement, Outcome, Puzzle
from agentlife.plugins.records import Record
from agentlife.sim.extend import Reply, SourceError, Web, clean

T = TypeVar("T")

_LIST = """query studyPlanDetail($slug: String!) { studyPlanV2Detail(planSlug: $slug) {
  planSubGroups { questions { id titleSlug title translatedTitle difficulty paidOnly } } } }"""
_DETAIL = """query questionData($slug: String!) { question(titleSlug: $slug) {
  questionId content translatedContent exampleTestcases codeSnippets { langSlug code } } }"""
_WHO = "query globalData { userStatus { isSignedIn } }"
_FAILURES: dict[int, Outcome] = {
    11: "wrong_answer",
    12: "memory_limit",
    13: "output_limit",
    14: "time_limit",
    15: "runtime_error",
    20: "compile_error",
}
_TIMEOUT = 40


class _Listed(Record, rename="camel"):
    title_slug: str
    title: str
    difficulty: str
    translated_title: str | None = None
    paid_only: bool = False


class _Group(Record):
    questions: list[_Listed]


class _Plan(Record, rename="camel"):
    plan_sub_groups: list[_Group]


class _Snippet(Record, rename="camel"):
    lang_slug: str
    code: str


class _Question(Record, rename="camel"):
    question_id: str
    example_testcases: str
    code_snippets: list[_Snippet]
    content: str | None = None
    translated_content: str | None = None


class _User(Record, rename="camel"):
    is_signed_in: bool


class _Graph(Record):
    data: dict[str, Any] | None = None
    errors: list[dict[str, Any]] = []


class _Started(Record):
    interpret_id: str = ""
    error: str = ""


class _Progress(Record):
    state: str
    status_code: int = 0
    status_msg: str = ""
    correct_answer: bool = False
    code_answer: list[str] = []
    expected_code_answer: list[str] = []


class LeetCode:
    def __init__(self, web: Web, url: str, cookie: str, plan: str, translated: bool) -> None:
        self._web, self._cookie, self._plan, self._translated = web, cookie, plan, translated
        self.url = url.rstrip("/")

    def puzzles(self) -> list[Puzzle]:
        plan = self._query("studyPlanDetail", _LIST, self._plan, "studyPlanV2Detail", _Plan)
        return [
            Puzzle(
                f"leetcode:{clean(listed.title_slug)}",
                clean((self._translated and listed.translated_title) or listed.title, 120),
                listed.difficulty.lower(),
            )
            for group in plan.plan_sub_groups
            for listed in group.questions
            if not listed.paid_only and listed.difficulty.lower() in DIFFICULTIES
        ]

    def open(self, puzzle: Puzzle) -> Puzzle:
        slug = puzzle.id.removeprefix("leetcode:")
        question = self._query("questionData", _DETAIL, slug, "question", _Question)
        texts = (question.translated_content, question.content)
        text = next(filter(None, texts if self._translated else texts[::-1]), "")
        starter = next((s.code for s in question.code_snippets if s.lang_slug == "python3"), "")
        if not (text and starter):
            raise SourceError("invalid", f"{slug} has no text, or no Python 3 template")
        remote = {"slug": slug, "id": question.question_id, "input": question.example_testcases}
        text, starter = plain(text, 4000, lines=True), clean(starter, 1500, lines=True)
        return Puzzle(puzzle.id, puzzle.title, puzzle.difficulty, text, starter, remote)

    def judge(self, puzzle: Puzzle, code: str) -> Judgement:
        """Run the code on the problem's examples. Nothing is submitted to the user's record."""
        problem = f"{self.url}/problems/{quote(puzzle.remote['slug'], safe='')}/"
        headers = self._login() | {"Referer": problem}
        job = {"lang": "python3", "question_id": puzzle.remote["id"], "typed_code": code}
        job["data_input"] = puzzle.remote["input"]
        started = self._post(f"{problem}interpret_solution/", job, headers).json(_Started)
        if not started.interpret_id:
            self.check_login()
            raise SourceError("invalid", f"LeetCode did not run the code: {started.error}")
        url = f"{self.url}/submissions/detail/{quote(started.interpret_id, safe='')}/check/"
        deadline, pause = time.monotonic() + _TIMEOUT, 0.25
        while time.monotonic() < deadline:
            progress = self._web.get(url, headers=headers, trusted=True).json(_Progress)
            if progress.state == "SUCCESS":
                return _verdict(progress)
            time.sleep(pause)
            pause = min(pause * 2, 3)
        raise SourceError("outage", "LeetCode's judge did not finish")

    def check_login(self) -> None:
        if not self._query("globalData", _WHO, "", "userStatus", _User, self._login()).is_signed_in:
            raise SourceError("expired", "the cookie has expired: log in and copy it again")

    def _login(self) -> dict[str, str]:
        if not self._cookie:
            raise SourceError("off", "no cookie, so solutions get no verdict")
        token = cookie_value(self._cookie, "csrftoken")
        if not (token and cookie_value(self._cookie, "LEETCODE_SESSION")):
            raise SourceError("expired", "the cookie needs both LEETCODE_SESSION and csrftoken")
        return BROWSER | {"Cookie": self._cookie, "x-csrftoken": token, "Referer": self.url}

    def _post(self, url: str, body: object, headers: dict[str, str]) -> Reply:
        return self._web.post(url, json=body, headers=headers, trusted=True)

    def _query(
        self,
        operation: str,
        query: str,
        slug: str,
        field: str,
        shape: type[T],
        headers: dict[str, str] = BROWSER,
    ) -> T:
        body = {
            "operationName": operation,
            "query": query,
            "variables": {"slug": slug} if slug else {},
        }
        graph = self._post(f"{self.url}/graphql/", body, headers).json(_Graph)
        try:
            return msgspec.convert((graph.data or {}).get(field), shape, strict=False)
        except msgspec.ValidationError as error:
            cause = graph.errors[0].get("message") if graph.errors else error
            raise SourceError("invalid", f"LeetCode has no usable {field}: {cause}") from None


def _verdict(progress: _Progress) -> Judgement:
    expected = [answer for answer in progress.expected_code_answer if answer]
    if progress.status_code == 10 and progress.correct_answer:
        return Judgement("accepted", len(expected), len(expected))
    # Code 10 only says that the code ran.
    outcome = "wrong_answer" if progress.status_code == 10 else _FAILURES.get(progress.status_code)
    if outcome is None:
        raise SourceError("outage", f"LeetCode's judge failed: {progress.status_msg}")
    passed = sum(got == right for got, right in zip(progress.code_answer, expected, strict=False))
    return Judgement(outcome, passed, len(expected))
