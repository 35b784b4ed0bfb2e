"""The playground in Chromium, from file://, held to the library's numbers."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from phrasesim import by_distance, load_space
from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import variants
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.models import lineup
from phrasesim.report.labels import label
from phrasesim.report.playground import playground, write_script
from phrasesim.report.results import FOLDER_VARIABLE
from phrasesim.stats import midranks

pytestmark = pytest.mark.book

HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
#: A made-up model, whose order differs from item to item.
STORED = pd.DataFrame([np.roll([1, 2, 3, 4], n) for n in range(30)], range(1, 31), [*"MPAN"])

READ = """([phrases, distance]) => phrases.map((phrase) => {
    const form = document.querySelector(".playground form");
    form.elements.distance.value = distance;
    form.elements.phrase.value = phrase;
    form.dispatchEvent(new Event("input"));
    const all = (selector, from = form) => [...from.querySelectorAll(selector)];
    const numbers = (row) => all(".pg-chip", row).map(c => [+c.dataset.score, +c.dataset.rank]);
    const text = (card) => card.querySelector(".pg-text").textContent;
    return {
        problem: form.querySelector(".pg-problem").textContent,
        texts: Object.fromEntries(all("li").map((card) => [card.dataset.condition, text(card)])),
        models: Object.fromEntries(all("[data-name]").map((r) => [r.dataset.name, numbers(r)])),
    };
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The playground and its script, where the site has them."""
    folder = tmp_path_factory.mktemp("playground")
    write_script(folder / "_static/playground.js")
    (folder / "chapters").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(folder))
        (folder / "chapters/explore.html").write_text(HEAD + playground({"toy": STORED}), "utf-8")
    (folder / "elsewhere.html").write_text(HEAD)
    return folder


@pytest.fixture
def page(browser, folder):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 720}}
    page, faults = browser.new_page(offline=True, **phone), []
    page.on("pageerror", faults.append)
    page.on("requestfailed", faults.append)
    page.goto((folder / "chapters/explore.html").as_uri())
    yield page
    page.close()
    assert not faults


def type_in(page, phrase):
    page.get_by_label("Type a phrase").fill(phrase)
    expect(page.locator(".pg-problem")).not_to_contain_text("Fetching", timeout=30_000)


def test_the_weights_are_under_a_megabyte_and_not_in_the_page(folder):
    assert (folder / "_static/playground.js").stat().st_size < 1_000_000
    assert (folder / "chapters/explore.html").stat().st_size < 20_000


def test_phrases_scores_and_ranks_are_the_librarys(page, stimuli):
    items = stimuli.pivot(index="item", columns="condition", values="phrase").to_dict("records")
    items += [variants("furious", "tiger", name, "tiny", "submarine") for name in CONVERSES]
    items += [
        variants("tired", "king", "on", "frightened", "bed"),
        variants("honest", "king", "behind", "useful", "owl"),
        variants("orange", "snow", "on", "huge", "elephant", bare="snow"),
        variants("bulky", "fly", "on", "ornate", "photo"),
        variants("sleeping", "duck", "under", "plastic", "painting"),
    ]
    type_in(page, items[-2]["base"])  # the rarer words are loaded for it
    words = " ".join(stimuli["phrase"]).split()
    models = lineup.six_models(load_space("nlm-100"), scale_on=words)
    del models["mvrnn"]
    bases = [item["base"] for item in items]
    first, second = np.repeat(bases, 4).tolist(), [item[c] for item in items for c in "MPAN"]
    for distance in ("euclidean", "cosine", "correlation"):
        shown = page.evaluate(READ, [bases, distance])
        assert {one["problem"] for one in shown} == {""}
        assert [one["texts"][c] for one in shown for c in "MPAN"] == second
        for name, model in models.items():
            expected = by_distance(model, distance)(first, second).reshape(-1, 4)
            scores, ranks = np.moveaxis([one["models"][label(name)] for one in shown], -1, 0)
            np.testing.assert_allclose(scores, expected, rtol=1e-9, atol=1e-14, err_msg=name)
            np.testing.assert_array_equal(ranks, midranks(-expected), err_msg=name)


def test_people_are_the_items_own_or_said_to_be_an_average(page, cohorts):
    people = mean_ranks(pd.concat(cohorts.values()))

    def shown():
        cards = [card.split() for card in page.locator(".pg-cards li").all_inner_texts()]
        return [(words[0], words[-1]) for words in cards]

    def ordered(means):
        return [(code, f"{mean:.2f}") for code, mean in means.sort_values().items()]

    unusual = people.index[people["A"] > people["N"]][0]
    page.get_by_label("paper's items").select_option(index=int(unusual))
    assert shown() == ordered(people.loc[unusual])
    assert "75 of them" in page.locator(".pg-who").inner_text()
    page.get_by_role("radio", name="Toy").tap()
    order = page.locator("[data-name=Toy] .pg-track").get_attribute("aria-label")
    assert order == ", ".join(STORED.loc[unusual].sort_values().index)

    type_in(page, "The FURIOUS tiger, under an tiny submarine!")
    assert shown() == ordered(people.mean())
    assert "Nobody ranked this phrase" in page.locator(".pg-who").inner_text()
    assert page.locator("[data-name=Toy]").is_hidden()
    assert page.locator(".pg-text").first.inner_text() == "a tiny submarine on the furious tiger"
    assert page.locator(".pg-verdict").inner_text() == (
        "Sum puts none of the six pairs of variants in people's order. "
        "It ties A with N, and M with P: the same words in another order."
    )
    assert page.locator(".pg-ladder small").all_inner_texts()[2] == "0"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_phrase_that_cannot_be_scored_gets_its_reason_and_no_ranks(page):
    for phrase, reason in {
        "a frumious cat on a red bandersnatch": "“frumious” or “bandersnatch”",
        "a red cafè on a big valueof": "“cafè” or “valueof”",
        "a cat on a mat": "add an adjective before “cat”",
        "the cat is on the red mat": "drop the verb “is” and add an adjective before “cat”",
        "the cat sleeping on the red mat": "drop the verb “sleeping” and add an adjective",
        "a dog eats on a red mat": "drop the verb “eats” and add an adjective before “dog”",
        "a dog eat on a red mat": "drop the verb “eat”",
        "a bird flies above a red mat": "drop the verb “flies”",
        "a dog cat on a red mat": "an adjective in place of “dog”",
        "a red quickly on a big mat": "a noun in place of “quickly”",
        "a golden earring on a red mat": "no vector for “earring”",
        "a big red cat on a blue mat": "should be one adjective and one noun",
        "a red cat sitting on a big mat": "drop the verb “sitting”, as",
        "a red cat beside a big dog": "has an opposite",
        "a red cat on a red mat": "two different adjectives",
        "<img src=x>": "Write two things",
        "": "Write two things",
    }.items():
        type_in(page, phrase)
        assert reason in page.locator(".pg-problem").inner_text()
        assert page.locator(".pg-results[inert]").count()
    page.get_by_role("button", name="Surprise").tap()
    assert not page.locator(".pg-problem").inner_text()
    assert not page.locator(".pg-results[inert]").count()


def test_a_noun_with_no_vector_borrows_its_plurals_and_says_so(page):
    phrases = [f"a red {noun} behind a big kitchen" for noun in ("carrots", "carrot")]
    type_in(page, phrases[0])
    plural, singular = page.evaluate(READ, [phrases, "euclidean"])
    assert singular["models"] == plural["models"]
    assert not plural["problem"]
    assert "“carrots” stands in" in singular["problem"]
    assert singular["texts"]["M"] == "a big kitchen in front of a red carrot"


def test_back_shows_what_was_chosen_by_keyboard(page, folder):
    for key in ["Tab", "Tab", *["ArrowDown"] * 8, "Tab", "Tab", "ArrowRight", "Tab", "ArrowDown"]:
        page.keyboard.press(key)
    before = page.locator(".pg-results").inner_text()
    assert all(text in before for text in ("a white dog under", "Syntactic sum puts", "1 − cosine"))
    page.goto((folder / "elsewhere.html").as_uri())
    page.go_back()
    assert page.locator(".pg-results").inner_text() == before
    assert page.locator("option:checked").inner_text().startswith("Item 9:")


def test_a_running_notebook_needs_no_other_file(page, tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    (tmp_path / "output.html").write_text(HEAD + playground({}), "utf-8")
    page.goto((tmp_path / "output.html").as_uri())
    type_in(page, "a happy robot on a sad dragon")
    assert page.locator(".pg-text").first.inner_text() == "a sad dragon under a happy robot"
    assert "?" not in page.url


def test_the_built_page_starts_and_stays_dark_in_dark_mode(page, site):
    page.emulate_media(color_scheme="dark")
    page.goto((site / "chapters/explore.html").as_uri())
    page.get_by_label("paper's items").select_option(index=5)
    for model, order in (("Sum", "A = N, M = P"), ("Scene", "M, P, A, N")):
        track = page.locator(f"[data-name={model}] .pg-track")
        assert track.get_attribute("aria-label") == order
    panel = "getComputedStyle(document.querySelector('.playground').parentElement).backgroundColor"
    assert page.evaluate(panel) == "rgba(0, 0, 0, 0)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_chart_stays_in_view_while_a_model_is_picked(browser, site):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((site / "chapters/explore.html").as_uri())
    for radio in page.locator("[name=model]").all()[1:]:  # the first is checked already
        radio.check()
        chart = page.locator(".pg-duel").bounding_box()
        assert 0 <= chart["y"] <= 720 - chart["height"]
    page.close()
