"""The built site in Chromium, from file:// and with no network."""

import json
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import quote, urlparse
from urllib.request import url2pathname

import pytest
from PIL import Image
from playwright.sync_api import expect

from phrasesim.datasets import benchmarks
from phrasesim.errors import DataUnavailableError

pytestmark = pytest.mark.book

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1400, "height": 900}
LAPTOP = {"width": 1280, "height": 800}
A4 = {"width": 658, "height": 986}  # inside the margins
TOO_WIDE = """[...document.querySelectorAll(
    "article :is(pre, .table-box, .text_html, .pst-scrollable-table-container, div.math)")]
  .filter(box => box.scrollWidth > box.clientWidth + 1)
  .map(box => ({
    text: box.innerText.slice(0, 60),
    formula: box.matches(".math"),
    cued: !!box.previousElementSibling?.matches(".scroll-cue"),
  }))"""

#: Values that lie on two lines. The expression is not the one that keeps them whole.
SPLIT_VALUES = r"""[...document.querySelectorAll("td, .claim")].flatMap(cell => {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), split = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = new Range();
    if (node.parentElement.closest("code, .math")) continue;
    for (const found of node.data.matchAll(/\d\s\[.*?\]|<\s0\.\d+|[MPAN](\s[<=]\s[MPAN]){3}/g)) {
      range.setStart(node, found.index);
      range.setEnd(node, found.index + found[0].length);
      if (new Set([...range.getClientRects()].map(r => r.top)).size > 1) split.push(found[0]);
    }
  }
  return split;
})"""
ON_A_PHONE = {
    "width": "document.documentElement.scrollWidth",
    "images load": "[...document.images].every(image => image.naturalWidth)",
    "errors": "document.querySelectorAll('mjx-merror, .stderr, .dataframe:not(.results)').length",
    "links": "[...document.querySelectorAll('a[href]')].map(a => a.href)",
    "figures": """[...document.querySelectorAll('a.enlarge img:first-child')]
        .map(image => [image.src, image.width])""",
    "too wide": TOO_WIDE,
    "split values": SPLIT_VALUES,
}
SERIOUS = """axe.run('article', {resultTypes: ['violations'], preload: false}).then(report =>
  report.violations.filter(fault => ['serious', 'critical'].includes(fault.impact))
    .map(fault => [fault.id, fault.nodes.length, fault.nodes[0].html.slice(0, 100)]))"""
AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
NOT_RUN = "This chapter was not rerun"


def open_page(browser, faults, **options):
    page = browser.new_page(**options)
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    return page


@pytest.fixture
def faults():
    return []


@pytest.fixture
def page(browser, faults):
    with open_page(browser, faults, viewport=DESKTOP) as page:
        yield page


def file_of(address):
    return Path(url2pathname(urlparse(address).path))


def load(page, path):
    page.goto(path.as_uri())
    if page.locator(".math").count():
        page.wait_for_selector("mjx-container", state="attached")
        page.evaluate("MathJax.startup.promise.then(() => true)")


def resize(page, size):
    page.set_viewport_size(size)
    page.wait_for_function("width => innerWidth === width", arg=size["width"])
    # The sidebar's slide ends within a second. Some other animations never do.
    page.evaluate("""Promise.race([
        Promise.allSettled(document.getAnimations().map(a => a.finished)),
        new Promise(done => setTimeout(done, 1000))]).then(() => 0)""")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@pytest.fixture(scope="module")
def seen(browser, site):
    """For each fact, what every page shows. A page loads once: on a phone, a laptop, then paper."""
    paths = sorted([*site.glob("chapters/*.html"), *site.glob("docs/*.html")])
    assert len(paths) > 20
    facts = {"faults": []}

    def look(**scripts):
        for fact, script in scripts.items():
            facts.setdefault(fact, {})[path.name] = page.evaluate(script)

    with open_page(browser, facts["faults"]) as page:
        for path in paths:
            page.emulate_media(media="screen", color_scheme="dark")
            page.set_viewport_size(PHONE)
            load(page, path)
            look(**ON_A_PHONE)
            if AXE.exists():
                page.add_script_tag(path=AXE)
                look(dark=SERIOUS)
            page.emulate_media(color_scheme="light")
            resize(page, LAPTOP)
            if AXE.exists():
                look(light=SERIOUS)
            page.emulate_media(media="print", color_scheme="dark")
            resize(page, A4)
            look(
                paper=TOO_WIDE,
                ink="getComputedStyle(document.body).color",
                controls="""[...document.querySelectorAll('form button, .switch')]
                    .filter(part => part.closest('article') && part.checkVisibility()).length""",
            )
            page.emulate_media(media="screen")
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            resize(page, LAPTOP)
            look(laptop=TOO_WIDE)
    return facts


def where(found):
    return {name: things for name, things in found.items() if things}


def test_every_page_is_whole_on_a_phone(seen):
    assert not where({name: width > PHONE["width"] for name, width in seen["width"].items()})
    assert all(seen["images load"].values())
    assert not where(seen["errors"])
    links = {link for links in seen["links"].values() for link in links}
    assert not [link for link in links if link.startswith("file:") and not file_of(link).exists()]
    assert not re.search("colab|mybinder|executablebooks/jupyter-book", " ".join(links))
    assert not seen["faults"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_content(seen, scheme):
    if not AXE.exists():
        pytest.skip("no axe-core: run npm install --no-save --prefix .venv axe-core")
    assert not where(seen[scheme])


def test_nothing_is_clipped_on_a_laptop_or_on_paper(seen):
    assert not where(seen["laptop"])
    assert not where(seen["paper"])
    assert not where(seen["controls"])
    assert set(seen["ink"].values()) == {"rgb(0, 0, 0)"}


def test_on_a_phone_no_formula_is_cut_and_what_scrolls_says_so(seen):
    for name, wide in seen["too wide"].items():
        assert not [box for box in wide if box["formula"] or not box["cued"]], name


def test_on_a_phone_no_value_in_a_table_or_a_card_is_split(seen):
    assert not where(seen["split values"])


def test_on_a_phone_the_labels_of_plots_are_ten_pixels_or_more(seen):
    """Matplotlib scales each text's outlines by a hundredth of its size in points."""
    smallest = {}
    for address, pixels in (figure for figures in seen["figures"].values() for figure in figures):
        svg = file_of(address).read_text("utf-8")
        if sizes := re.findall(r"scale\(([\d.]+) -[\d.]+\)\">", svg):
            points = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
            smallest[address.partition("figures/")[2]] = (
                100 * min(map(float, sizes)) * pixels / points
            )
    assert len(smallest) > 5
    assert not {name: round(size, 1) for name, size in smallest.items() if size < 10}


def printed(page, path, folder):
    """The text of each A4 page."""
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext: install poppler-utils")
    load(page, path)
    page.pdf(path=folder / "page.pdf", format="A4")
    command = ["pdftotext", "-raw", folder / "page.pdf", "-"]
    return subprocess.check_output(command, encoding="utf-8").split("\f")[:-1]


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("chapter", ["02-predictions", "07-paraphrase"])
def test_a_printed_chapter_has_every_line_of_its_code(site, page, tmp_path, chapter):
    text = squeezed("".join(printed(page, site / f"chapters/{chapter}.html", tmp_path)))
    assert page.locator("details.hide:not([open]) pre").count()
    cells = page.locator(".cell_input pre:not(details.solution pre)").all_text_contents()
    lines = "\n".join(cells).splitlines()
    assert len(lines) > 50
    assert not [line for line in lines if squeezed(line) not in text]
    assert text.count("Solutionnotprinted") == page.locator("details.solution").count() > 0


def test_the_article_prints_on_six_pages_and_stands_alone(site, page, tmp_path):
    sheets = printed(page, site / "chapters/discussion.html", tmp_path)
    assert 2 <= len(sheets) <= 6
    assert all(part in sheets[0] for part in ("Abstract", "By ", "Version", "CC-BY-4.0"))
    references = "".join(sheets).rpartition("References")[2]
    citations = " ".join(page.locator("article a[href*='references.html#']").all_inner_texts())
    cited = re.findall(r"(\w+).*?(\d{4})", citations)
    assert len(cited) >= 5
    assert all(re.search(rf"{name}[^(]*\({year}\)", references) for name, year in cited)
    assert 3 <= page.locator("article figure.plot").count() <= 4
    for key in ("phrasesim", "gershman2015", "blacoe2012"):
        assert f"{{{key}," in "".join(sheets[-2:])


def test_no_page_borrows_a_figure_that_marks_where_its_slider_stands(site):
    html = unescape("".join(path.read_text("utf-8") for path in site.glob("chapters/*.html")))
    unswitched = re.findall(r'<figure class="plot" id="[\w-]+">\n.*?figures/([\w-]+)\.svg', html)
    assert len(unswitched) > 20
    with_sliders = re.findall(r'id="([\w-]+)" data-switch=.*"slides": true', html)
    assert not set(unswitched) & set(with_sliders)


def test_a_chapter_is_not_rerun_only_for_want_of_data_and_then_says_so(site):
    texts = {path.stem: path.read_text("utf-8") for path in site.glob("chapters/*.html")}
    stale = {name for name, text in texts.items() if NOT_RUN in text}
    assert not {"01-ranking", "02-predictions", "03-bilinear", "04-transformation"} & stale
    needs = {
        "06-phrases": benchmarks.load_phrase_ratings,
        "07-paraphrase": benchmarks.load_paraphrases,
        "09-your-model": benchmarks.load_sts3k,
    }
    for chapter, load_data in needs.items():
        try:
            load_data()
        except DataUnavailableError:
            assert chapter in stale
        else:
            assert chapter not in stale or chapter == "09-your-model"  # it needs the others too
    for name in ("index", "scorecard", "discussion"):
        assert ("not rerun" in texts[name]) == ("audit-blacoe" in stale), name


def test_search_finds_a_chapter_and_quotes_it(site, page, faults):
    page.goto((site / "chapters/index.html").as_uri())
    page.locator(".search-button__button:visible").click()
    page.keyboard.type("McNemar\n")
    found = page.locator("#search-results li:has(a[href*='07-paraphrase'])").first
    expect(found.locator(".context mark").first).to_have_text("McNemar")
    assert len(found.locator(".context").inner_text()) > 40
    assert not faults


def test_search_gives_a_term_its_own_meaning_and_quotes_no_code_or_solution(site, page):
    page.goto((site / "docs/glossary.html").as_uri())
    terms = page.eval_on_selector_all(
        "#glossary h2",
        "all => all.map(h => [h.parentNode.id, h.firstChild.data, h.nextElementSibling.innerText])",
    )
    assert len(terms) > 40
    for anchor, term, meaning in terms[::6]:
        page.goto((site / "search.html").as_uri() + f"?q={quote(term)}")
        found = page.locator(
            f"#search-results li:has(a[href$='glossary.html#{anchor}']) .context"
        ).first
        expect(found).to_be_visible()
        assert squeezed(found.inner_text().strip("… ")) in squeezed(meaning)
        expect(page.locator("#search-results a[href$='glossary.html']")).to_have_count(0)
    assert not re.search(r"\\tanh|\{\{ figure", page.evaluate("JSON.stringify(PARAGRAPHS)"))
    quotable = squeezed(page.evaluate("Object.values(PARAGRAPHS['chapters/01-ranking']).join()"))
    page.goto((site / "chapters/01-ranking.html").as_uri())
    assert squeezed(page.locator(".goals p").first.inner_text()) in quotable
    secrets = page.locator(".cell_input pre, details.solution > p").all_text_contents()
    assert len(secrets) > 10
    assert not [text for text in secrets if len(text) > 40 and squeezed(text)[:40] in quotable]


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
    entry = page.locator(".page-toc a", has_text="longer exercise")
    entry.click()
    expect(entry).not_to_be_in_viewport()
    expect(page.locator("#a-longer-exercise > h2")).to_be_in_viewport()


def test_the_front_page_has_the_finding_on_a_small_laptop(site, page):
    page.set_viewport_size({"width": 1366, "height": 660})
    page.goto((site / "chapters/index.html").as_uri())
    page.locator("blockquote", has_text="not rerun").evaluate_all("n => n[0]?.remove()")
    for part in ("figure.front", "[data-value]", "a[href='scorecard.html']"):
        expect(page.locator(f"article {part}").first).to_be_in_viewport(ratio=1)


def test_each_claim_links_to_a_figure_or_a_table(site, page):
    links, claims = set(), set()
    for name in ("scorecard", "audit-gershman", "audit-blacoe"):
        page.goto((site / f"chapters/{name}.html").as_uri())
        found = page.eval_on_selector_all(".claim a.evidence", "links => links.map(a => a.href)")
        assert len(found) == page.locator(".claim").count()
        links.update(found)
        claims.update(page.locator(".claim-text small").all_text_contents())
    assert len(claims) > 20
    for link in sorted(links):
        page.goto(link)
        target = page.locator(f"#{urlparse(link).fragment}")
        assert target.evaluate("at => !!at.closest('figure, table, .table-caption')"), link


def test_figures_are_vectors_that_enlarge_and_download(site, page, faults):
    page.set_viewport_size(PHONE)
    page.goto((site / "chapters/02-predictions.html").as_uri())
    figure = page.locator("a.enlarge").first
    cue = "link => getComputedStyle(link.lastChild, '::after').content"
    assert figure.evaluate(cue) == '"Tap to enlarge"'
    figure.click()
    expect(page.locator("dialog.enlarged img")).to_be_in_viewport(ratio=1)
    page.locator("dialog.enlarged img").click()
    expect(page.get_by_text("Scroll to see the rest")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("dialog.enlarged")).to_have_count(0)
    page.wait_for_function("history.state === null")
    figure.click()
    page.go_back()
    expect(page.locator("dialog.enlarged")).to_have_count(0)
    expect(figure).to_be_in_viewport()
    assert not faults

    checked = set()
    for chapter in site.glob("chapters/*.html"):
        html = chapter.read_text("utf-8")
        for name in re.findall(r'<figure class="plot" id="([\w-]+)".*\n.*/\1\.svg', html):
            drawing = site / "figures" / f"{name}.svg"
            # A notebook is committed with PNGs, which stand in where it was not rerun.
            form, width = ("<image", 600) if NOT_RUN in html else ("<path", 1200)
            assert form in drawing.read_text("utf-8"), name
            assert Image.open(drawing.with_suffix(".png")).width >= width, name
            checked.add(drawing)
    opening = site / "figures/fig-scene-strip.svg"  # the front page's, which has no number
    for_the_article = site / "figures/fig-threshold-plain.svg"
    assert checked == set(site.glob("figures/*.svg")) - {opening, for_the_article}


@pytest.mark.parametrize("chapter", ["03-bilinear", "06-phrases", "07-paraphrase"])
def test_a_chapter_lets_the_reader_choose(site, page, faults, chapter):
    page.goto((site / f"chapters/{chapter}.html").as_uri())
    if page.get_by_text(NOT_RUN).count():  # then there is the default alone
        assert not page.locator("form.switch").count()
        return
    figure = page.locator("figure[data-switch]").first
    image = figure.locator("img:visible")
    before = file_of(image.evaluate("image => image.src"))
    for key in ("ArrowRight", "ArrowLeft"):
        figure.locator("select, :checked, [type=range]").first.press(key)
        if (after := file_of(image.evaluate("image => image.src"))) != before:
            break
    assert after.read_bytes() != before.read_bytes()
    assert not faults


def test_an_exercise_is_checked_in_the_page_and_its_solution_opens(site, page, faults):
    page.goto((site / "chapters/01-ranking.html").as_uri())
    number = page.locator("form.answer:has([placeholder='a number'])").first
    value = json.loads(number.get_attribute("data-key"))["value"]
    for typed, reply in ((value + 1, "Not yet"), ("many", "Give one number"), (value, "Right")):
        number.locator("input").fill(str(typed))
        page.keyboard.press("Enter")
        expect(number.locator("output")).to_contain_text(reply)
    choice = page.locator(".exercise:has([type=radio])").first
    right = json.loads(choice.locator("form").get_attribute("data-key"))["value"]
    for option, reply in ((f":not([value={right}])", "Not yet"), (f"[value={right}]", "Right")):
        choice.locator(f"input{option}").first.check()
        choice.get_by_role("button", name="Check").click()
        expect(choice.locator("output")).to_contain_text(reply)
    solution = choice.locator("details.solution p").first
    expect(solution).to_be_hidden()
    choice.locator("details.solution > summary").click()
    expect(solution).to_be_visible()
    assert not faults


def test_a_fold_has_one_arrow(site, page):
    page.goto((site / "chapters/02-predictions.html").as_uri())
    arrows = """folds => folds.map(fold => [fold, ...fold.querySelectorAll('*')]
        .filter(part => part === fold || getComputedStyle(part).display !== 'none')
        .flatMap(part => [
            getComputedStyle(part).display === 'list-item',
            ...['::before', '::after'].map(at => getComputedStyle(part, at).content !== 'none'),
        ]).filter(Boolean).length)"""
    assert set(page.eval_on_selector_all("article summary", arrows)) == {1}


def test_the_references_link_to_both_papers(site):
    html = (site / "chapters/references.html").read_text("utf-8")
    for address in ("escholarship.org/uc/item/6zg6r1mv", "aclanthology.org/D12-1050/"):
        assert f'href="https://{address}"' in html


def test_one_page_links_every_results_file(site):
    html = (site / "docs/results.html").read_text("utf-8")
    listed = re.findall(r'href="../results/(\w+\.csv)".*</dt><dd><p>[^<]{20}', html)
    assert set(listed) == {path.name for path in site.glob("results/*")}


def test_the_reference_pages_are_filled_in_by_the_build(site, page):
    page.goto((site / "docs/provenance.html").as_uri())
    text = page.locator("article").inner_text()
    assert re.search(r"models/sds\.npz\s+[0-9a-f]{64}", text)
    assert re.search(r"Scorecard\s+\d+", text)
    page.goto((site / "docs/api.html").as_uri())
    assert "Return each pair with its" in page.locator("article").inner_text()
