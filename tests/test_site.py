"""The built site in Chromium, from file:// and with no network."""

import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.book

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1400, "height": 900}
A4 = {"width": 720, "height": 1040}  # inside the margins
TOO_WIDE = """[...document.querySelectorAll(
    "article :is(pre, .table-box, .text_html, .pst-scrollable-table-container, div.math)")]
  .filter(box => box.scrollWidth > box.clientWidth + 1)
  .map(box => ({
    text: box.innerText.slice(0, 60),
    formula: box.matches(".math"),
    cued: !!box.previousElementSibling?.matches(".scroll-cue"),
  }))"""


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


def test_the_contents_drawer_closes_after_a_tap(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "chapters/01-ranking.html").as_uri())
    page.locator(".secondary-toggle:visible").click()
    entry = page.locator(".page-toc a", has_text="Exercises")
    entry.click()
    expect(entry).not_to_be_in_viewport()
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


def test_the_front_page_has_the_finding_on_a_small_laptop_and_its_counts_add_up(site, page):
    page.set_viewport_size({"width": 1366, "height": 660})
    page.goto((site / "chapters/index.html").as_uri())
    for part in ("figure.front", "[data-value$=front_sum]", "a[href='scorecard.html']"):
        expect(page.locator(f"article {part}").first).to_be_in_viewport(ratio=1)
    total, *counts = map(int, page.locator("[data-value*=claims_]").all_inner_texts())
    assert total == sum(counts) > 20


def test_each_claim_links_to_a_figure_or_a_table(site, page):
    page.goto((site / "chapters/scorecard.html").as_uri())
    links = page.eval_on_selector_all(".claim > p > a.evidence", "links => links.map(a => a.href)")
    assert len(links) == page.locator(".claim").count() > 20
    for link in sorted(set(links)):
        page.goto(link)
        target = page.locator(f"#{urlparse(link).fragment}")
        assert target.evaluate("at => !!at.closest('figure, table, .table-caption')"), link


def test_nothing_is_clipped_on_a_laptop_or_on_paper(site, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    for name in visit_all(page, site):
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert not page.evaluate(TOO_WIDE), name
    page.emulate_media(media="print", color_scheme="dark")
    page.set_viewport_size(A4)
    for name in visit_all(page, site):
        assert not page.evaluate(TOO_WIDE), name
        assert not page.locator("form.answer button:visible, details.solution:visible").count()
        assert page.evaluate("getComputedStyle(document.body).color") == "rgb(0, 0, 0)"


def test_on_a_phone_no_formula_is_cut_and_what_scrolls_says_so(site, page):
    page.set_viewport_size(PHONE)
    for name in visit_all(page, site):
        wide = page.evaluate(TOO_WIDE)
        assert not [box for box in wide if box["formula"] or not box["cued"]], name


def test_figures_are_vectors_that_enlarge_and_download(site, page, faults):
    page.goto((site / "chapters/02-predictions.html").as_uri())
    page.locator("#fig-distance img").click()
    expect(page.locator("dialog.enlarged img")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("dialog.enlarged")).to_have_count(0)
    for drawing in site.glob("figures/*.svg"):
        assert "<path" in drawing.read_text("utf-8"), drawing.name
        assert Image.open(drawing.with_suffix(".png")).width >= 1200, drawing.name
    assert not faults


def test_an_exercise_is_checked_in_the_page_and_its_solution_opens(site, page, faults):
    page.goto((site / "chapters/10-today.html").as_uri())
    number, choice = page.locator("#today-compute"), page.locator("#today-evidence")
    for typed, reply in (("29", "Not yet"), ("many", "Give one number"), ("30", "Right")):
        number.locator("input").fill(typed)
        page.keyboard.press("Enter")
        expect(number.locator("output")).to_contain_text(reply)
    for option, reply in (("b", "Not yet"), ("a", "Right")):
        choice.locator(f"input[value={option}]").check()
        choice.get_by_role("button", name="Check").click()
        expect(choice.locator("output")).to_contain_text(reply)
    choice.locator("details.solution > summary").click()
    expect(choice.get_by_text("We tested one way")).to_be_visible()
    assert not faults


def test_one_page_links_every_results_file(site):
    listed = re.findall(r'href="../results/(\w+\.csv)"', (site / "docs/results.html").read_text())
    assert set(listed) == {path.name for path in site.glob("results/*")}


def test_the_reference_pages_are_filled_in_by_the_build(site, page):
    page.goto((site / "docs/provenance.html").as_uri())
    text = page.locator("article").inner_text()
    assert re.search(r"models/sds\.npz\s+[0-9a-f]{64}", text)
    assert re.search(r"Scorecard\s+\d+", text)
    page.goto((site / "docs/api.html").as_uri())
    assert "Return each pair with its" in page.locator("article").inner_text()
