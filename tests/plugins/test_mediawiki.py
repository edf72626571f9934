"""The Wikipedia client against Debian's MediaWiki, served by PHP on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.plugins.reader import Reader, plugin_manager, states
from tests.support.hosts import wait_until

WIKI = Path("/usr/share/mediawiki")
PAGES = {
    "Bread": "'''Bread''' is a food baked from dough that is raised with [[leaven]].\n\n"
    "== History ==\nIt is older than the [[plough]].",
    "Leaven": "#REDIRECT [[Yeast]]",
    "Yeast": "'''Yeast''' is a fungus of one cell & lives on sugar.",
    "面条": "'''面条'''是用[[面粉]]做成的食物。",
    "面粉": "'''面粉'''由小麦磨成。",
}

pytestmark = [
    pytest.mark.real,
    pytest.mark.skipif(not (shutil.which("php") and WIKI.is_dir()), reason="needs mediawiki"),
]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        host = f"127.0.0.1:{spare.getsockname()[1]}"
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings), "MW_INSTALL_PATH": str(WIKI)}

    def maintain(script, *arguments):
        command = ["php", WIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    maintain(
        *("install.php", "--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}"),
        *(f"--server=http://{host}", "--scriptpath=", "--extensions=TextExtracts", "--lang=zh"),
        *("--pass=only-for-this-test", "Test", "Keeper"),
    )
    with settings.open("a") as file:
        file.write(f"\n$wgCacheDirectory = '{folder}/cache';\n$wgPingback = false;\n")
    for title, text in PAGES.items():
        (folder / f"{title}.txt").write_text(text, "utf-8")
    maintain("importTextFiles.php", *folder.glob("*.txt"))
    maintain("runJobs.php")
    maintain("rebuildtextindex.php")

    def listening():
        with suppress(OSError), socket.create_connection(tuple(host.split(":"))):
            return True

    serve = ["php", "-S", host, "-t", WIKI]
    with subprocess.Popen(serve, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(listening)
            yield f"http://{host}/api.php"
        finally:
            server.terminate()


def searcher(url, language="en"):
    return Reader(plugin_manager("search", {"url": url}, {"timeout": 30}, language=language))


def test_search_open_and_follow_a_link_through_a_redirect(api):
    noor = searcher(api).does("search", query="dough")
    assert noor.offered("result") == ["Bread"] and "<" not in noor.consults[1].offers[0].summary
    assert noor.offered("link") == ["Leaven"]
    assert [page.text for page in noor.asked("page")] == [
        "Bread is a food baked from dough that is raised with leaven.",
        "Yeast is a fungus of one cell & lives on sugar.",
    ]


def test_chinese(api):
    noor = searcher(api, "zh").does("search", query="食物")
    assert [page.text for page in noor.asked("page")] == [
        "面条是用面粉做成的食物。",
        "面粉由小麦磨成。",
    ]


def test_no_results_and_a_wrong_address(api):
    noor = searcher(api).does("search", query='zeppelin & "quotes')
    assert "nothing worth opening" in noor.log and states(noor.manager) == {"wikipedia": "ok"}
    assert not searcher(api.replace("api.php", "index.php")).manager.check()[0].ok
