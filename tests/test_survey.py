import csv

import pytest

from phrasesim import load_stimuli, read_rankings
from phrasesim.experiments.ranking import condition_means
from phrasesim.survey import write_survey

pytestmark = pytest.mark.book

HOSTILE = [
    "</script><script>window.ran = 1</script>",
    '<img src=x onerror="window.ran = 1">',
    "=1+1 'é' $script",
]


@pytest.fixture
def start(browser, tmp_path):
    """Opens a survey at its first item. Any error or outside request fails the test."""
    contexts, faults = [], []

    def start(path, **device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
        page.goto(path.as_uri())
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("button", name="Start").click()
        return page

    yield start
    for context in contexts:
        context.close()
    assert not faults


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as(path)
    return path


def test_a_whole_survey_reaches_the_analysis(start, stimuli, tmp_path, run):
    assert run("survey", "--task", "transformation", "--out", tmp_path / "survey.html")[0] == 0
    page = start(tmp_path / "survey.html")
    phrase = stimuli.set_index(["item", "condition"])["phrase"]
    item_of = {text: item for item, text in phrase[:, "base"].items()}
    seen = {}
    for screen in range(30):
        item = item_of[page.locator("#base").inner_text()]
        seen[item] = page.locator("#choices button span:last-child").all_inner_texts()
        for count, condition in enumerate("PMNA"):
            if screen == 3:
                page.reload()
                assert page.locator("#status").inner_text() == f"{count} of 4 ranked"
                assert page.locator("#next").is_disabled()
            page.locator("#choices button").nth(
                seen[item].index(phrase[item, condition])
            ).dispatch_event("click")
        page.locator("#next").dispatch_event("click")

    first_row = page.locator("#means tr").first.inner_text().split("\t")
    assert first_row == ["meaning preserved", "2.00", "1.72", "3.50"]
    rankings = read_rankings(save(page, tmp_path / "answers.csv"))
    assert condition_means(rankings)["mean_rank"].tolist() == [2, 1, 4, 3]
    assert set(rankings["task"]) == {"transformation"}
    assert all(
        seen[r.item][int(r.position) - 1] == phrase[r.item, r.condition]
        for r in rankings.itertuples()
    )
    assert list(seen) != sorted(seen)
    assert rankings.query("condition == 'M'")["position"].nunique() > 1


@pytest.fixture
def hostile_survey(tmp_path):
    with (tmp_path / "own.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [["=item", c, p] for c, p in zip(["base", "+x", 'say "y"'], HOSTILE, strict=True)]
        csv.writer(file).writerows([["item", "condition", "phrase"], *rows])
    (tmp_path / "consent.txt").write_bytes("<b>Café</b> rules.\r\n\r\nSecond.".encode("cp1252"))
    write_survey(
        tmp_path / "own.html",
        load_stimuli(tmp_path / "own.csv"),
        "similarity",
        tmp_path / "consent.txt",
    )
    return tmp_path / "own.html"


def test_text_stays_text_on_a_phone_and_in_the_file(start, hostile_survey, tmp_path):
    page = start(
        hostile_survey, has_touch=True, is_mobile=True, viewport={"width": 340, "height": 640}
    )
    assert page.locator("#consent p").all_text_contents() == ["<b>Café</b> rules.", "Second."]
    assert page.locator("#base").inner_text() == HOSTILE[0]
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    for text in HOSTILE[1:]:
        page.get_by_role("button", name=f"{text}, not ranked").tap()
    page.get_by_role("button", name="Next").tap()
    assert page.evaluate("window.ran") is None

    saved = save(page, tmp_path / "answers.csv")
    header, *rows = csv.reader(saved.read_text(encoding="utf-8-sig").splitlines())
    assert header == [
        "format_version",
        "participant",
        "task",
        "item",
        "condition",
        "position",
        "rank",
        "time_ms",
    ]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert read_rankings(saved)[["item", "condition", "rank"]].to_numpy().tolist() == [
        ["=item", "+x", 1],
        ["=item", 'say "y"', 2],
    ]


def test_the_keyboard_alone_ranks_corrects_and_submits(start, hostile_survey):
    page = start(hostile_survey)
    for key in ("Tab", "Space", "Space", "Tab", "Enter", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    labels = [
        button.get_attribute("aria-label") for button in page.locator("#choices button").all()
    ]
    assert [label[-6:] for label in labels] == ["rank 2", "rank 1"]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.get_by_role("heading", name="Thank you").is_visible()
