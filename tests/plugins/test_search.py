from urllib.parse import quote

import pytest

from agentlife.sim.extend.manager import PluginManager
from agentlife.worldmaps.errors import InputError
from tests.plugins.reader import Reader, plugin_manager, states
from tests.support.web import HANG_UP, reply, rss

WIKI = {
    "Bread": ("Bread is raised with yeast and baked from flour.", ["Flour", "Oven", "Yeast"]),
    "Yeast": ("Yeast is a fungus.", ["Fungus"]),
    "Fungus": ("A fungus is no plant.", ["Plant"]),
}
DUCK = f"""<div id="links">
<div class="web-result result--ad"><h2><a class="result__a" href="https://ad.example">Buy</a></h2></div>
<div class="web-result"><h2><a class="result__a"
 href="//duckduckgo.com/l/?uddg={quote("https://a.example/bread?x=1", safe="")}&amp;rut=1">On
 <b>bread</b></a></h2><a class="result__snippet">Flour and water.</a></div></div>"""
SOGOU = """<div class="vrwrap"><h3 class="vr-title"><a href="/link?url=x">手擀<em>面</em></a></h3>
<div class="fz-mid space-txt">面要醒。</div><div data-url="https://a.example/mian"></div></div>
<div class="rb"><h3 class="pt"><a href="https://b.example/">拉面</a></h3>
<div class="ft">要拉。</div></div>
<div class="vrwrap"><a href="https://c.example/">怎么煮面</a>
<p class="star-wiki">最佳答案 水要多。</p></div>"""


def wiki(request):
    if "srsearch" in request.query:
        hit = {
            "title": "Bread",
            "pageid": 1,
            "snippet": '<span class="searchmatch">Bread</span> is',
        }
        return reply({"query": {"searchinfo": {"totalhits": 1}, "search": [hit]}})
    text, links = WIKI[request.query["titles"]]
    return reply({"query": {"pages": [{"extract": text, "links": [{"title": t} for t in links]}]}})


def searcher(server, engine, web=None, **table):
    url = server.url + {"wikipedia": "/w/api.php", "duckduckgo": "/html/"}.get(engine, "")
    return Reader(plugin_manager("search", {"engine": engine, "url": url} | table, web))


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_links_are_followed_to_a_bounded_depth(server, depth):
    server.routes["/w/api.php"] = wiki
    noor = searcher(server, "wikipedia", depth=depth).does("search", query="bread & butter")
    assert server.received[0].query["srsearch"] == "bread & butter"
    assert noor.asked("result")[0].offers[0].summary == "Bread is"
    assert [page.title for page in noor.asked("page")] == list(WIKI)[: depth + 1]
    assert len(noor.remembered) == depth + 1 and "baked from flour" in noor.remembered[0]
    assert len(server.received) == depth + 2


def test_a_query_is_asked_for_with_recent_memories_but_no_secrets(server):
    server.routes["/w/api.php"] = wiki
    noor = searcher(server, "wikipedia")
    noor.learns("Teo said that the bakery has closed.", "talk")
    noor.learns("Teo confided that he is in debt.", "talk", secret=True)
    noor.does("search", query="bread")
    assert noor.asked("query")[0].text == "Teo said that the bakery has closed."
    noor.does("search", query="loaves")
    assert noor.offered("query") == ["bread"]
    assert not noor.asked("result") and "nothing worth opening" in noor.log


def test_searxng_results_are_opened_and_their_links_offered(server):
    hit = {"url": f"{server.url}/page", "title": "Rye", "content": "Dark.", "publishedDate": None}
    server.routes = {
        "/search": reply({"results": [hit], "unresponsive_engines": [["bing", "timeout"]]}),
        "/page": reply("<p>Rye bread keeps for weeks because of its <a href='/s'>sourdough</a>."),
    }
    noor = searcher(server, "searxng", {"allow": server.host}).does(
        "search", query="rye", link=None
    )
    assert server.received[0].query == {"q": "rye", "format": "json", "language": "en"}
    assert "keeps for weeks" in noor.remembered[0] and noor.offered("link") == ["sourdough"]


def test_duckduckgo_skips_adverts_unwraps_links_and_disarms_bangs(server):
    server.routes["/html/"] = reply(DUCK)
    noor = searcher(server, "duckduckgo").does("search", query="!w bread")
    assert server.received[0].form == {"q": "w bread", "b": "", "kl": "wt-wt"}
    assert noor.offered("result") == ["On bread"]
    assert noor.streams.view("Noor").recent(1)[0].sources == ("read:https://a.example/bread?x=1",)


@pytest.mark.parametrize(("site", "path"), [("", "/web"), ("zhihu.com", "/sogou")])
def test_sogous_layouts(server, site, path):
    server.routes[path] = reply(SOGOU)
    noor = searcher(server, "sogou", site=site).does("search", query="面条")
    assert server.received[0].query.get("insite", "") == site
    offers = [(offer.title, offer.summary) for offer in noor.asked("result")[0].offers]
    assert offers == [("手擀面", "面要醒。"), ("拉面", "要拉。"), ("怎么煮面", "水要多。")]
    assert "(a.example)" in noor.log


@pytest.mark.parametrize(
    ("engine", "served", "state"),
    [
        ("wikipedia", reply({"error": {"code": "badvalue", "info": "No."}}), "invalid"),
        ("wikipedia", reply({"error": {"code": "ratelimited", "info": "Wait."}}), "limited"),
        ("wikipedia", reply(b"Please set a user agent", 403), "blocked"),
        ("wikipedia", reply("<html>Sign in to the hotel network</html>"), "blocked"),
        ("wikipedia", reply({"query": {"search": "none"}}), "invalid"),
        ("wikipedia", HANG_UP, "outage"),
        ("searxng", reply("Forbidden", 403), "blocked"),
        ("searxng", reply("Too many", 429), "limited"),
        ("searxng", reply({"results": [], "unresponsive_engines": [["a", "timeout"]]}), "outage"),
        ("duckduckgo", reply("<html></html>", 202), "blocked"),
        ("duckduckgo", reply('<form id="challenge-form"></form>'), "blocked"),
        ("sogou", reply(status=302, location="/antispider/?m=1"), "blocked"),
    ],
)
def test_an_engines_fault_gets_a_status_and_an_outage_leads_to_the_shelf(
    server, engine, served, state
):
    server.routes = dict.fromkeys(("/w/api.php", "/search", "/html/", "/web"), served)
    noor = searcher(server, engine).does("search", query="bread")
    if state == "outage":
        assert not noor.failure and "offline shelf" in noor.log
    else:
        assert noor.failure and not noor.remembered
    assert states(noor.manager) == {engine: state}


def test_no_results_is_no_fault(server):
    server.routes["/html/"] = reply('<div class="no-results">None.</div>')
    noor = searcher(server, "duckduckgo").does("search", query="xqzt")
    assert not noor.failure and states(noor.manager) == {"duckduckgo": "ok"}


def test_standing_queries_are_polled_and_offered_once(server):
    server.routes["/w/api.php"] = wiki
    noor = searcher(server, "wikipedia", standing="baking")
    noor.manager.poll_once()
    assert noor.does("search", link=None).offered("result") == ["Bread"]
    assert "baking" in noor.log and not noor.asked("query")
    assert noor.does("search").asked("query") and not noor.asked("result")


@pytest.mark.parametrize(
    ("language", "query", "found", "label"),
    [
        ("en", "baking sourdough", "Bread and baking", "offline shelf"),
        ("en", "ferries", "Ferry strike", "offline shelf"),
        ("zh", "怎么吃火锅", "汤与火锅", "离线书库"),
    ],
)
def test_with_no_web_the_shelf_is_searched_and_named(tmp_path, language, query, found, label):
    (feed := tmp_path / "feed.xml").write_bytes(rss(("Ferry strike", "No boats today.")))
    manager = PluginManager(no_web=True, language=language, user_feeds=[str(feed)])
    noor = Reader(manager, language=language).does("search", query=query)
    assert noor.offered("result")[0] == found and label in noor.log


def test_searxng_needs_an_address():
    with pytest.raises(InputError, match=r"plugins\.search\.url"):
        plugin_manager("search", {"engine": "SearXNG"})


def test_searxng_gets_the_headers_that_its_limiter_wants(server):
    server.routes["/search"] = reply({"results": []})
    searcher(server, "searxng").does("search", query="bread")
    headers = server.received[0].headers
    assert "text/html" in headers["accept"] and headers["accept-language"] == "en"
