"""The README, the front page, the article and the cards say no more than the results files."""

import re

import pandas as pd
import pytest

from phrasesim.book import markup
from phrasesim.report import results

SUMMARIES = ("README.md", "chapters/index.md")
IN_WORDS = {"same": "Yes", "partly": "Partly", "different": "No", "untested": "Untested"}
VALUE = re.compile(r'<span data-value="([^"]+)">([^<]*)</span>')
CARDS = results.shipped("scorecard").dropna(subset="why").set_index("id")


def rows_of(path):
    """Each row of the summary's tables, by the claim that it links to."""
    rows = re.findall(r"(?m)^\| \[(.+?)\]\(\S+#claim-(\w+)\) \| (.+) \|$", path.read_text("utf-8"))
    return {id.upper(): (finding, *cells.split(" | ")) for finding, id, cells in rows}


def test_the_readme_and_the_front_page_have_the_same_table(root):
    readme, front = (rows_of(root / name) for name in SUMMARIES)
    assert readme == front
    assert {id[0] for id in readme} == {"G", "B"}


def test_a_row_has_its_cards_answer_and_is_qualified_unless_the_card_is_supported(root):
    for id, (_, answer, _) in rows_of(root / "README.md").items():
        word, qualification = re.fullmatch(r"\*\*(\w+)\*\*(.*)", answer).groups()
        assert word == IN_WORDS[CARDS["result"][id]], id
        if CARDS["evidence"][id] != "supported" or "no longer clear" in CARDS["why"][id]:
            assert qualification, id


def test_no_figure_in_the_table_or_the_abstract_is_typed(root):
    """Only the margin, and the numbers of models in the two papers."""
    article = (root / "chapters/discussion.md").read_text("utf-8")
    texts = [" ".join(row) for row in rows_of(root / "README.md").values()]
    texts.append(re.search(r"\*\*Abstract\.(?:.+\n)+", article)[0])
    for text in texts:
        assert set(re.findall(r"\d[\d.]*", VALUE.sub("", text))) <= {"0.05", "6", "9"}, text


def test_the_summaries_figures_are_in_the_results_files(root, cohorts):
    def one(table, where, column):
        return results.shipped(table).query(where)[column].item()

    means = cohorts["2015"].groupby(["participant", "condition"])["rank"].mean().unstack()
    in_order = (means[[*"MPAN"]].diff(axis=1).iloc[:, 1:] > 0).all(axis=1)
    table3 = results.shipped("phrase_similarity").groupby(["space", "composition"])
    rho, paper = table3["rho"].mean(), table3["paper"].mean()
    sums = "model == 'sum' and cohort == '2015' and method"
    expected = {
        "in_order_2015": in_order.sum(),
        "people_2015": len(in_order),
        "front_sum": one("ranking_fig4", f"{sums} == 'distance'", "r"),
        "leak_r": one("ranking_bilinear", f"{sums} == 'bilinear_pair'", "r"),
        "no_leak_r": one("ranking_bilinear", f"{sums} == 'bilinear_item'", "r"),
        "lead": rho["sds", "product"] - rho.drop(("sds", "product")).max(),
        "models_near": ((rho - paper).abs() <= 0.05).sum(),
        "miss": (rho - paper).abs().mean(),
        "constant_miss": (paper - paper.mean()).abs().mean(),
        "no_vectors": one("paraphrase_baselines", "model == 'No vectors'", "accuracy"),
        "pooling_all": one(
            "pooling_gains",
            "vectors == 'trained' and scaling == 'each grid' and pairs == 'all'",
            "gain",
        ),
        "m_first": one("learning_controls", "model == 'Roles'", "m_first"),
    }
    text = "".join((root / n).read_text("utf-8") for n in (*SUMMARIES, "chapters/discussion.md"))
    said = pd.DataFrame(VALUE.findall(text), columns=["name", "text"])
    said = said.assign(name=said["name"].str.split(":").str[1]).query("name in @expected")
    assert set(said["name"]) == set(expected)
    for name, number in said.itertuples(index=False):
        digits = len(number.partition(".")[2])
        assert number.replace("−", "-") == f"{expected[name]:.{digits}f}", name


@pytest.mark.parametrize("id", CARDS.index)
def test_a_reason_is_two_sentences_at_most_and_quotes_no_setting(id):
    why = CARDS["why"][id]
    assert len(re.findall(r"\.(?: [A-Z]|$)", why)) <= 2
    assert set(re.findall("“(.*?)”", why)) <= {"paraphrase"}


@pytest.mark.parametrize("id", ["G1", "B12"])
def test_a_card_links_to_the_table_that_has_its_interval(root, id):
    label, pages = CARDS["section"][id], markup.read_pages(root)
    outputs = markup.outputs(pages[markup.Index(pages).labels[label].page])
    shown = [output.get("data", {}) for output in outputs]
    [table] = [data for data in shown if f'id="{label}"' in data.get("text/html", "")]
    assert re.search(r"\S+ \[.+?\]", CARDS["why"][id])[0] in table["text/plain"].replace(
        "\xa0", " "
    )
