"""The built site in Chromium, from file:// and with no network."""

import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from phrasesim.experiments.ranking import mean_ranks

pytestmark = pytest.mark.book

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1400, "height": 900}


@pytest.fixture
def faults():
    return []


@pytest.fixture
def page(browser, faults):
    page = browser.new_page(viewport=DESKTOP)
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    yield page
    page.close()


def visit_all(page, site):
    paths = sorted([*site.glob("chapters/*.html"), *site.glob("docs/*.html")])
    assert len(paths) > 20
    for path in paths:
        page.goto(path.as_uri())
        if page.locator(".math").count():
            page.wait_for_selector("mjx-container", state="attached")
            page.evaluate("MathJax.startup.promise.then(() => true)")
        yield path.name


def test_every_page_is_whole_on_a_phone(site, page, faults):
    page.set_viewport_size(PHONE)
    for name in visit_all(page, site):
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), name
        assert not page.locator("mjx-merror, .stderr, table.dataframe:not(.results)").count(), name
        for link in page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"):
            if link.startswith("file:") and not Path(url2pathname(urlparse(link).path)).exists():
                faults.append(link)
            assert not re.search("colab|mybinder|executablebooks/jupyter-book", link), name
    assert not faults


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_nothing_serious_in_our_content(site, page, root, scheme, size):
    if not (axe := root / ".venv/node_modules/axe-core/axe.min.js").exists():
        pytest.skip("no axe-core: run npm install --no-save --prefix .venv axe-core")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    found = []
    for name in visit_all(page, site):
        page.add_script_tag(path=axe)
        report = page.evaluate("axe.run('article', {resultTypes: ['violations'], preload: false})")
        found += [
            (name, fault["id"], len(fault["nodes"]), fault["nodes"][0]["html"][:100])
            for fault in report["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
    assert not found, "\n".join(map(str, found))


def test_search_finds_a_chapter(site, page, faults):
    page.goto((site / "chapters/index.html").as_uri())
    page.locator(".search-button__button:visible").click()
    page.keyboard.type("McNemar\n")
    page.locator("#search-results a[href*='07-paraphrase']").first.wait_for()
    assert not faults


def test_the_sidebar_opens_on_a_phone(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "chapters/index.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    page.locator("nav.bd-links a[href='scorecard.html']").click()
    assert page.locator("article h1").inner_text().startswith("Scorecard")


def test_the_explorer_shows_the_chosen_item_and_model(site, page, cohorts):
    page.goto((site / "chapters/explore.html").as_uri())
    assert page.locator("#explorer select[name=item] option").count() == 30
    page.select_option("#explorer select[name=item]", index=4)
    for model, ranks in (("Sum", [3.5, 3.5, 1.5, 1.5]), ("Scene", [1, 2, 3, 4])):
        page.select_option("#explorer select[name=model]", model)
        shown = [float(text) for text in page.locator("#explorer td").all_inner_texts()]
        assert shown[2::3] == ranks
    assert shown[::3] == pytest.approx(list(mean_ranks(cohorts["2015"]).loc[5]), abs=0.051)
    assert (
        "a black table under a small book" in page.locator("#explorer caption").first.inner_text()
    )


def test_the_reference_pages_are_filled_in_by_the_build(site, page):
    page.goto((site / "docs/provenance.html").as_uri())
    text = page.locator("article").inner_text()
    assert re.search(r"models/sds\.npz\s+[0-9a-f]{64}", text)
    assert re.search(r"Scorecard\s+\d+", text)
    page.goto((site / "docs/api.html").as_uri())
    assert "Return each pair with its" in page.locator("article").inner_text()
