import pytest

from phrasesim.report import results, scorecard
from phrasesim.report.scorecard.verdicts import MEANINGS


@pytest.fixture(autouse=True)
def nothing_saved(monkeypatch):
    monkeypatch.setattr(results, "_saved", {})
    monkeypatch.delenv(results.FOLDER_VARIABLE, raising=False)


def verdict(claim):
    return scorecard.judge(claim.partition(".")[0]).set_index("id")["verdict"][claim]


def test_a_row_for_every_claim_and_cell():
    card = scorecard.judge()
    assert len(card) == card["id"].nunique() == 9 + 15 + 27 + 18
    assert set(card["verdict"]) <= set(MEANINGS)
    assert card["verdict"].tolist() == results.load("scorecard")["verdict"].tolist()


def at_paper(table, **columns):
    return table.assign(**{ours: table[paper] for ours, paper in columns.items()})


@pytest.mark.parametrize(
    ("claim", "name", "holds", "fails"),
    [
        ("G1", "human_means", lambda t: t, lambda t: t.assign(mean_rank=5 - t["mean_rank"])),
        (
            "G2",
            "human_tests",
            lambda t: t.assign(p=(t["pair"] == "M-P") / 2),
            lambda t: t.assign(p=0.0),
        ),
        (
            "G3",
            "ranking_distance",
            lambda t: t.assign(order="N < A < P < M"),
            lambda t: t.assign(order="M < P < A < N"),
        ),
        (
            "G4",
            "ranking_distance",
            lambda t: t.assign(M=1, P=2, A=3, N=4),
            lambda t: t.assign(M=t["distance"] == "cosine").astype({"M": int}),
        ),
        ("G6", "ranking_fig4", lambda t: t.assign(low=-1, high=1), lambda t: t.assign(low=0.1)),
        ("G7", "ranking_bilinear", lambda t: t, lambda t: t.assign(low=-0.1)),
        ("G8", "edit_counts", lambda t: t, lambda t: t.assign(N=2)),
        ("B1", "nlm_clusters", lambda t: t.assign(p=0.01), lambda t: t.assign(p=[0.01, 0.2])),
        (
            "B3.sds.product.adj-n",
            "phrase_similarity",
            lambda t: t.assign(low=0.47, high=0.49),
            lambda t: t.assign(low=0.3, high=0.47),
        ),
        (
            "B4",
            "phrase_similarity",
            lambda t: at_paper(t, rho="paper"),
            lambda t: t.assign(rho=-t["paper"]),
        ),
        (
            "B5",
            "phrase_similarity",
            lambda t: at_paper(t, rho="paper"),
            lambda t: t.assign(rho=-t["paper"]),
        ),
        ("B7", "paraphrase_corpus", lambda t: t, lambda t: t.assign(test=1724)),
        (
            "B9",
            "paraphrase",
            lambda t: at_paper(t, accuracy="paper_accuracy"),
            lambda t: t.assign(accuracy=-t["paper_accuracy"]),
        ),
        (
            "B10",
            "paraphrase",
            lambda t: at_paper(t, features="paper_features"),
            lambda t: t.assign(features="enc+other"),
        ),
        (
            "B15",
            "paraphrase",
            lambda t: t.assign(accuracy=1 * (t["composition"] == "rae")),
            lambda t: at_paper(t, accuracy="paper_accuracy"),
        ),
    ],
)
def test_a_verdict_follows_the_results(claim, name, holds, fails):
    table = results.load(name)
    results.save(name, holds(table))
    assert verdict(claim) != "differs"
    results.save(name, fails(table))
    assert verdict(claim) == "differs"
