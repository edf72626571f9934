import json
import shutil
import subprocess
import sys
import threading

import pytest

from agentlife.sim.extend.outbox import Outbox
from agentlife.sim.runs.folders import config_file
from agentlife.sim.world.records import Post
from tests.plugins.reader import Reader, plugin_manager, states
from tests.support.hosts import cli
from tests.support.web import HANG_UP, reply

STATUSES = "/api/v1/statuses"
OWN = {"id": "1", "acct": "noor"}
TOOT = reply({"id": "100", "account": OWN, "content": "<p>Hello</p>"})
MASTODON = {"service": "mastodon", "token": "sesame-token"}
WEIBO = {"service": "weibo", "uid": "7", "cookie": "SUB=sesame-sub; XSRF-TOKEN=xsrf-token"}
WEIBO_API = {
    "service": "weibo",
    "uid": "7",
    "token": "sesame",
    "link": "https://a.example",
    "ip": "x",
}


def table(server, account=MASTODON, **more):
    accounts = [{"agent": "noor", "server": server.url} | account]
    usual = {"post_for_real": True, "approve": False, "minutes_between": 0, "accounts": accounts}
    return usual | more


def poster(server, run_dir, account=MASTODON, may_post=True, **more):
    manager = plugin_manager(
        "social", table(server, account, **more), run_dir=run_dir, may_post=may_post
    )
    return Reader(manager)


def stages():
    return [post.stage for post in Outbox().posts()]


def test_a_comment_is_read_remembered_and_answered_once():
    noor = Reader(plugin_manager("social")).does("post", post="My bread failed.")
    noor.board.append(Post(2, "", "Was the yeast old?", 0, 1))
    noor.does("check_comments", reply="Very old.")
    assert noor.asked("reply")[0].text == "Was the yeast old?"
    assert noor.offered("reply") == ["My bread failed."]
    assert any("Was the yeast old?" in memory for memory in noor.remembered)
    assert noor.board[2:] == [Post(3, "Noor", "Very old.", 0, 2)]
    assert not noor.does("check_comments").consults


def test_many_comments_are_answered_over_several_visits_and_none_is_lost():
    noor = Reader(plugin_manager("social")).does("post", post="My bread failed.")
    noor.board += [Post(number, "", f"Tip {number}", 0, 1) for number in range(2, 7)]
    visits = [len(noor.does("check_comments", reply="Thanks.").consults) for _ in range(3)]
    assert visits == [3, 2, 0]
    assert [post.reply_to for post in noor.board[6:]] == [2, 3, 4, 5, 6]


def test_agents_read_one_another_and_their_threads_end():
    manager, board = plugin_manager("social"), []
    noor, teo = Reader(manager, board=board), Reader(manager, "Teo", board=board)
    for number in range(12):
        noor.does("post", post=f"Loaf {number} failed.")
        for _ in range(3):
            teo.does("check_comments", reply="Why?")
            noor.does("check_comments", reply="Who knows?")
    threads = "".join(post.author[0] if post.reply_to else " " for post in board).split()
    assert set(threads) == {"TN"} and len(threads) < 12
    assert sum("saw a post by Noor" in memory for memory in teo.remembered) == 12


def test_mastodon_post_comment_and_reply(server, tmp_path):
    fan = {"id": "2", "acct": "fan@far.example", "display_name": "A \x1b[31mFan"}
    thread = [
        {"id": "101", "account": fan, "content": "<p><span>@<b>noor</b></span> Which flour?</p>"},
        {"id": "102", "account": OWN, "content": "<p>Mine</p>"},
        {"id": "103", "account": fan, "content": "<p>Private</p>", "visibility": "direct"},
    ]
    server.routes = {STATUSES: TOOT, f"{STATUSES}/100": TOOT}
    server.routes[f"{STATUSES}/100/context"] = reply({"ancestors": [], "descendants": thread})
    noor = poster(server, tmp_path).does("post", post="Bread, @stranger!")
    noor.does("check_comments", reply="Rye.")
    assert [(c.title, c.text) for c in noor.consults] == [("A Fan", "Which flour?")]
    first, second = server.at(STATUSES)
    assert first.form == {
        "status": "Bread, ＠stranger!",
        "visibility": "unlisted",
        "language": "en",
    }
    assert first.headers["authorization"] == "Bearer sesame-token"
    assert first.headers["idempotency-key"] != second.headers["idempotency-key"]
    assert (second.form["status"], second.form["in_reply_to_id"]) == (
        "@fan@far.example Rye.",
        "101",
    )
    assert not noor.does("check_comments").consults


def test_weibos_website(server, tmp_path):
    comment = {"idstr": "9", "text_raw": "什么面？", "user": {"idstr": "8", "screen_name": "路人"}}
    server.routes = {
        "/ajax/statuses/update": reply({"ok": 1, "data": {"idstr": "50"}}),
        "/ajax/statuses/buildComments": reply({"ok": 1, "data": [comment]}),
        "/ajax/comments/reply": reply({"ok": 1}),
    }
    poster(server, tmp_path, WEIBO).does("post", post="吃面").does("check_comments", reply="拉面")
    update, listing, answer = server.received
    assert update.form == {"content": "吃面", "visible": "0"}
    assert update.headers["x-xsrf-token"] == "xsrf-token" and update.headers["referer"]
    assert (listing.query["id"], listing.query["uid"]) == ("50", "7")
    assert answer.form == {"id": "50", "cid": "9", "comment": "拉面"}


def test_weibos_official_api(server, tmp_path):
    comment = {"idstr": "9", "text": "什么面？", "user": {"idstr": "8", "screen_name": "路人"}}
    server.routes = {
        "/2/statuses/share.json": reply({"idstr": "50"}),
        "/2/comments/show.json": reply({"comments": [comment]}),
        "/2/comments/reply.json": reply({"idstr": "51"}),
    }
    noor = poster(server, tmp_path, WEIBO_API).does("post", post="面" * 200)
    noor.does("check_comments", reply="拉面")
    share, _, answer = server.received
    assert share.form["status"].endswith(" https://a.example") and len(share.form["status"]) == 140
    assert (answer.form["cid"], answer.form["access_token"]) == ("9", "sesame")


@pytest.mark.parametrize(
    ("account", "served", "state", "stage"),
    [
        (MASTODON, reply({"error": "The access token is invalid"}, 401), "expired", "queued"),
        (MASTODON, reply({"error": "Validation failed"}, 422), "invalid", "failed"),
        (MASTODON, reply({"error": "Too many requests"}, 429), "limited", "queued"),
        (MASTODON, reply("Bad gateway", 502), "outage", "unsure"),
        (MASTODON, HANG_UP, "outage", "unsure"),
        (WEIBO, reply({"ok": -100, "url": "https://login.example"}), "expired", "queued"),
        (WEIBO, reply({"ok": 0, "msg": "内容违规"}), "invalid", "failed"),
        (WEIBO, reply("<html>Forbidden</html>", 403), "blocked", "queued"),
        (WEIBO, reply("<html>Visitor system</html>"), "blocked", "unsure"),
        (WEIBO_API, reply({"error": "expired", "error_code": 21327}, 400), "expired", "queued"),
        (WEIBO_API, reply({"error": "quota", "error_code": 10023}, 403), "limited", "queued"),
        (WEIBO_API, reply({"error": "repeat", "error_code": 20019}, 400), "invalid", "failed"),
    ],
)
def test_only_a_post_that_surely_did_not_arrive_is_tried_again(
    server, tmp_path, account, served, state, stage
):
    paths = (STATUSES, "/ajax/statuses/update", "/2/statuses/share.json")
    server.routes = dict.fromkeys(paths, served)
    noor = poster(server, tmp_path, account).does("post", post="Hello")
    assert states(noor.manager)["noor on 127.0.0.1"] == state and stages() == [stage]
    assert "sesame" not in repr((noor.manager.statuses(), noor.log, Outbox().posts()))
    poster(server, tmp_path, account).manager.poll_once()
    assert len(server.received) == (2 if stage == "queued" else 1)


@pytest.mark.parametrize("off", [{"post_for_real": False}, {"may_post": False}])
def test_nothing_is_posted_unless_the_config_and_the_run_both_allow_it(server, tmp_path, off):
    noor = poster(server, tmp_path, **off).does("post", post="Hello").does("check_comments")
    noor.manager.poll_once()
    assert noor.board and not server.received and not stages()


def test_an_activity_repeated_after_a_crash_or_in_a_copy_posts_once(server, tmp_path):
    server.routes[STATUSES] = TOOT
    poster(server, tmp_path / "run").does("post", "Noor:5", post="Hello")
    shutil.copytree(tmp_path / "run", tmp_path / "copy")
    poster(server, tmp_path / "run").does("post", "Noor:5", post="Hello there")
    poster(server, tmp_path / "copy").does("post", "Noor:5", post="Hi")
    poster(server, tmp_path / "other").does("post", "Noor:9", post="Hello")
    assert len(server.received) == 1


def test_a_process_killed_while_sending_never_sends_again(server, tmp_path):
    arrived, killed = threading.Event(), threading.Event()
    server.routes[STATUSES] = lambda request: (arrived.set(), killed.wait(60), TOOT)[2]
    script = (
        "import json, pathlib, sys; from tests.plugins.reader import *;"
        "manager = plugin_manager('social', json.loads(sys.argv[1]),"
        " run_dir=pathlib.Path(sys.argv[2]),"
        " may_post=True); Reader(manager).does('post', post='Hello')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, json.dumps(table(server)), tmp_path]
    ) as run:
        assert arrived.wait(120)
        run.kill()
    killed.set()
    poster(server, tmp_path).does("post", post="Hello").manager.poll_once()
    assert len(server.received) == 1 and stages() == ["unsure"]


@pytest.mark.parametrize(("limit", "sent"), [({"minutes_between": 30}, 1), ({"per_day": 2}, 2)])
def test_the_rate_limit_holds_across_runs(server, tmp_path, limit, sent):
    server.routes[STATUSES] = TOOT
    for number in range(4):
        poster(server, tmp_path / str(number), **limit).does("post", post=f"Post {number}")
    assert len(server.received) == sent and stages().count("queued") == 4 - sent


def test_approval_from_the_command_line(server, tmp_path):
    server.routes[STATUSES] = TOOT
    noor = poster(server, tmp_path, approve=True).does("post", post="One").does("post", post="Two")
    noor.manager.poll_once()
    assert "approval" in noor.log and not server.received
    config_file().parent.mkdir(parents=True)
    config_file().write_text(
        "[plugins.social]\npost_for_real = true\n[[plugins.social.accounts]]\nagent = 'noor'\n"
        f"service = 'mastodon'\nserver = '{server.url}'\ntoken = 'sesame'\n"
    )
    assert cli("board", "reject", 1).exit_code == 0
    assert "Sent" in cli("board", "approve", 2).stdout
    assert [cli("board", "approve", number).exit_code for number in (1, 2, 3)] == [2, 2, 2]
    assert [request.form["status"] for request in server.received] == ["Two"]
    listed = json.loads(cli("board", "outbox", "--json").stdout)
    assert [post["stage"] for post in listed] == ["rejected", "sent"]


@pytest.mark.parametrize(
    ("served", "words"),
    [
        (reply({"ok": 1, "data": {"list": []}}), "pass"),
        (reply({"ok": -100}), "expired"),
        (reply("<html>Visitor system</html>"), "block"),
        (reply("oops", 503), "out of order"),
    ],
)
def test_doctor_tells_an_expired_cookie_from_a_block_page_and_an_outage(server, served, words):
    server.routes["/ajax/statuses/mymblog"] = served
    config_file().parent.mkdir(parents=True)
    config_file().write_text(
        "[[plugins.social.accounts]]\nagent = 'Noor'\nservice = 'weibo'\nuid = '7'\n"
        f"server = '{server.url}'\ncookie = '{WEIBO['cookie']}'\n"
    )
    printed = cli("doctor").output
    assert words in next(line for line in printed.splitlines() if "Noor on" in line)
    assert "sesame" not in printed and all(r.method == "GET" for r in server.received)
