"""The slides, made from the chapters' committed outputs, as a build makes them from fresh ones."""

import io
import re
import shutil
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import segno
from pypdf import PdfReader

from phrasesim.book import figures, markup
from phrasesim.course.slides import Book, SlideError, write_slides

ROOT = Path(__file__).parents[1]
SOURCES = ROOT / "chapters/course/slides"
DECKS = [*(f"class-{number}" for number in range(1, 7)), "one-class"]

#: The heading of the slide on show, if anything on it is missing or lies outside it.
FAULT = """() => {
  const slide = Reveal.getCurrentSlide(), frame = slide.getBoundingClientRect();
  const spills = [...slide.querySelectorAll(":not(aside)")].some(element => {
    const box = element.getBoundingClientRect();
    const outside = box.top < frame.top || box.bottom > frame.bottom || box.right > frame.right;
    return box.height && outside;
  });
  const images = [...slide.querySelectorAll("img")];
  const blank = images.some(image => !image.naturalWidth || !image.alt || image.height < 250);
  return spills || blank ? slide.querySelector("h1, h2").textContent : null;
}"""

#: Each figure's file, and the room that it has on the screen.
FIGURES = """() => [...document.querySelectorAll("figure img")].map(image => {
  const {h, v} = Reveal.getIndices(image.closest("section"));
  Reveal.slide(h, v);
  const {width, height} = image.getBoundingClientRect();
  return [image.getAttribute("src"), width, height];
})"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    site, pages = tmp_path_factory.mktemp("site"), markup.read_pages(ROOT)
    shutil.copytree(ROOT / "data" / "results", site / "results")
    for page in markup.read_pages(ROOT).values():
        figures.export(page, site / "figures")
    return Book(markup.Index(pages), pages, site, "https://college.example/courses/phrasesim")


@pytest.fixture(scope="module")
def slides(book):
    write_slides(SOURCES, book)
    return book.site / "slides"


def one_deck(folder, text):
    for name in ("conf.py", "slides.css", "slides.js"):
        shutil.copy(SOURCES / name, folder)
    (folder / "index.md").write_text(f"# A deck\n\n{text}\n")
    return folder


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_has_notes_and_the_room_is_asked_about_every_ten_minutes(deck):
    parts = re.split(r"(?m)^##? ", (SOURCES / f"{deck}.md").read_text("utf-8"))[1:]
    assert all("\n% " in slide for slide in parts)
    minutes = [int(re.search(r"% Minute (\d+)\.", s)[1]) for s in parts if "{{ ask(" in s]
    assert all(0 < later - earlier <= 13 for earlier, later in pairwise([0, *minutes, 75]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('figure("fig-lost")', "no chapter has the figure fig-lost"),
        ('value("01-ranking:lost")', "no page.note gives the value 01-ranking:lost"),
        ('verdict("G99")', "the scorecard has no claim G99"),
        ('figrue("fig-lost")', "'figrue' is undefined"),
    ],
)
def test_what_the_book_lacks_is_named(book, tmp_path, call, cause):
    with pytest.raises(SlideError, match=f"slides/index.md: {cause}"):
        write_slides(one_deck(tmp_path, "{{ " + call + " }}"), book)


def test_numbers_are_the_builds_own_and_students_get_no_notes(tmp_path):
    index = markup.Index({})
    index.values["02-predictions"] = {"r_sum": "0.123"}
    deck = one_deck(tmp_path, 'r = {{ value("02-predictions:r_sum") }}\n\n% The answer.')
    write_slides(deck, Book(index, {}, tmp_path / "site"), notes=False)
    html = (tmp_path / "site/slides/index.html").read_text("utf-8")
    assert "r = 0.123" in html
    assert "The answer" not in html


@pytest.mark.book
@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_works_offline_fits_the_screen_and_prints(browser, slides, deck):
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    page.goto((slides / f"{deck}.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    count = page.evaluate("Reveal.getTotalSlides()")
    assert page.locator("aside.notes").count() == count > 10
    assert page.evaluate("Reveal.hasPlugin('notes')")
    for _ in range(count):
        faults.append(page.evaluate(FAULT))
        page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.isLastSlide()")
    assert not any(faults), list(filter(None, faults))
    handout = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    assert len(handout) == -(-count // 3)
    assert "Minute" not in "".join(sheet.extract_text() for sheet in handout)
    page.goto((slides / f"{deck}.html").as_uri() + "?print-pdf")
    page.wait_for_selector(".pdf-page")
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) == count
    assert f"{deck}.html?print-pdf" in (slides / "index.html").read_text("utf-8")
    page.close()


def test_a_survey_has_a_code_only_where_the_sites_address_is_known(book):
    url = "https://college.example/courses/phrasesim/survey/similarity.html"
    assert segno.make(url).svg_data_uri(scale=8, light="white") in book.survey("similarity")
    assert url.removeprefix("https://") in book.survey("similarity")
    assert "<img" not in Book(book.index, {}, book.site).survey("similarity")


@pytest.fixture(scope="module")
def unplaced(book, tmp_path_factory):
    """The survey's slide, from a build that was not told where it would be served."""
    folder = tmp_path_factory.mktemp("unplaced")
    slide = "## " + (SOURCES / "class-1.md").read_text("utf-8").split("\n## ")[1]
    write_slides(one_deck(folder, slide), Book(book.index, {}, folder / "site"))
    return folder / "site"


def at_the_survey(browser, site, address):
    """Whatever the address, the browser is given the site's own files."""

    def serve(route):
        route.fulfill(path=site / "slides" / urlsplit(route.request.url).path.split("slides/")[1])

    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.route(re.compile("^http"), serve)
    page.goto(f"{address}/slides/index.html#/1")
    page.wait_for_selector(".reveal.ready")
    return page


@pytest.mark.book
def test_a_served_deck_shows_each_surveys_whole_address_on_one_line(browser, unplaced):
    place = "cognitive-science.college.example/~teacher/2026/phrasesim"
    with at_the_survey(browser, unplaced, f"https://{place}") as page:
        links = page.locator(".survey a")
        tasks = ("similarity", "transformation")
        assert links.all_inner_texts() == [f"{place}/survey/{task}.html" for task in tasks]
        assert links.evaluate_all("links => links.map(a => a.getClientRects().length)") == [1, 1]
        assert not page.evaluate(FAULT)


@pytest.mark.book
@pytest.mark.parametrize("address", [None, "http://localhost:8000"])
def test_on_ones_own_computer_the_addresses_are_typed_and_kept(browser, unplaced, address):
    with at_the_survey(browser, unplaced, address or unplaced.as_uri()) as page:
        assert "localhost" not in page.locator(".surveys").inner_text()
        typed = ["college.example/s", "college.example/<b>t", "to drop.example/f"]
        for place, text in zip(page.get_by_role("textbox").all(), typed, strict=True):
            place.click()
            page.keyboard.type(f"{text}\n")
        page.reload()
        page.wait_for_selector(".reveal.ready")
        assert page.get_by_role("textbox").all_inner_texts() == typed


@pytest.mark.book
def test_in_a_room_the_labels_of_figures_are_twenty_pixels_or_more(browser, site):
    """Matplotlib scales each text's outlines by a hundredth of its size in points."""
    page, smallest = browser.new_page(viewport={"width": 1024, "height": 768}), {}
    for deck in DECKS:
        page.goto((site / "slides" / f"{deck}.html").as_uri())
        page.wait_for_selector(".reveal.ready")
        for address, width, height in page.evaluate(FIGURES):
            svg = (site / "slides" / address).read_text("utf-8")
            if sizes := re.findall(r"scale\(([\d.]+) -[\d.]+\)\">", svg):
                across, down = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)', svg).groups()
                pixels_a_point = min(width / float(across), height / float(down))
                smallest[address] = 100 * min(map(float, sizes)) * pixels_a_point
    page.close()
    assert len(smallest) > 15
    assert not {name: round(size, 1) for name, size in smallest.items() if size < 20}


@pytest.mark.book
def test_the_site_has_the_slides_and_their_links_lead_somewhere(site):
    for deck in [*DECKS, "index"]:
        html = (site / "slides" / f"{deck}.html").read_text("utf-8")
        for address in re.findall(r'<(?:a|img|script)\b[^>]*(?:href|src)="([^"#?]+)', html):
            assert (site / "slides" / address).exists(), (deck, address)
