"""The rules for Blacoe & Lapata, on the paper's own numbers, a control's, and made-up ones."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from phrasesim import Composer
from phrasesim.datasets import published
from phrasesim.experiments import classifier, paraphrase, phrase_similarity
from phrasesim.replication import blacoe, claims, engine
from phrasesim.replication.blacoe import paraphrases, phrase_runs
from phrasesim.replication.blacoe.leads import Lead, every, some
from phrasesim.replication.blacoe.variants import NINE
from phrasesim.replication.materials import Materials
from phrasesim.report import results

TYPES = ("adj-n", "n-n", "v-obj")
TABLE3 = published.table3().set_index(["space", "composition", "phrase_type"])["paper"]
TABLES45 = published.tables45().set_index(["space", "composition"])


@pytest.fixture(scope="module")
def shipped():
    return {path.stem: results.shipped(path.stem) for path in results.COMMITTED.glob("*.csv")}


def answers(id, tables):
    claim, measure = claims.declared()[id], blacoe.MEASURES[id]
    return engine.answers(claim, engine.readings_of(claim, measure, [tables]))


def with_gaps(scores, noise):
    rows = [
        (column, a, b, scores[a][column] - scores[b][column])
        for a, b in combinations(scores, 2)
        for column in scores[a]
    ]
    gaps = pd.DataFrame(rows, columns=["phrase_type", "first", "second", "gap"])
    return gaps.assign(low=gaps["gap"] - noise, high=gaps["gap"] + noise)


def made_up_phrases(rho, noise=0.001):
    """One reading with `rho(space, composition, type)`, and a control that scores 0."""
    scores = {}
    for model in NINE:
        cells = [rho(*model, column) for column in TYPES]
        scores[".".join(model)] = dict(zip((*TYPES, "mean"), (*cells, np.mean(cells)), strict=True))
        scores[".".join([*model, "random"])] = dict.fromkeys((*TYPES, "mean"), 0.0)
    rows = [(name, column, scores[name][column]) for name in scores for column in TYPES]
    table = pd.DataFrame(rows, columns=["variant", "phrase_type", "rho"])
    table = table.assign(low=table["rho"] - noise, high=table["rho"] + noise, p=0.0)
    return {"phrase_variants": table, "phrase_gaps": with_gaps(scores, noise)}


def made_up_paraphrases(table, blind=73.0, noise=1.5):
    """One reading with the scores and features of `table`; no vectors score `blind`."""
    rows = table.set_axis([name.removeprefix("paper_") for name in table], axis=1)
    rows = rows.assign(variant=rows.index.map(".".join), note="")
    control = rows.assign(variant=rows["variant"] + ".none", accuracy=blind, features="other")
    rows = pd.concat([rows, control]).assign(gain=lambda t: t["accuracy"] - blind)
    for name in ("accuracy", "f1", "gain"):
        rows[f"{name}_low"], rows[f"{name}_high"] = rows[name] - noise, rows[name] + noise
    scores = {row.variant: {"": row.accuracy} for row in rows.itertuples()}
    return {"paraphrase_variants": rows, "paraphrase_gaps": with_gaps(scores, noise)}


@pytest.fixture(scope="module")
def as_published(shipped):
    lifts = shipped["pooling_lifts"].assign(
        gain=published.value("with_pooling") - published.value("without_pooling")
    )
    made = made_up_phrases(lambda *cell: TABLE3[cell], noise=0.1) | made_up_paraphrases(TABLES45)
    corpus = pd.DataFrame([published.value("msrpc")])
    others = {"dm_contexts": published.table2(), "paraphrase_corpus": corpus}
    return shipped | made | others | {"pooling_lifts": lifts}


@pytest.mark.parametrize("number", [*range(2, 11), 12, 13, 16, 17, 18])
def test_the_papers_own_numbers_earn_the_same_result(as_published, number):
    assert answers(f"B{number}", as_published)[0] == "same"


def test_the_paper_contradicts_itself_about_the_rae_on_paraphrases(as_published):
    assert answers("B15", as_published)[0] == "different"


def as_control(table, name):
    """Each model of the headline gets the scores of its control."""
    columns = [column for column in ("variant", "first", "second") if column in table]
    control = table[table[columns[0]].str.endswith(f".{name}")]
    renamed = {column: control[column].str.removesuffix(f".{name}") for column in columns}
    return pd.concat([control.assign(**renamed), control])


def test_a_controls_numbers_support_no_claim_that_credits_the_vectors(shipped):
    controls = {"phrase_variants": "random", "phrase_gaps": "random", "phrase_effects": "random"}
    controls |= {"paraphrase_variants": "none", "paraphrase_gaps": "none"}
    tables = shipped | {name: as_control(shipped[name], c) for name, c in controls.items()}
    tables["nlm_clusters"] = shipped["nlm_clusters"].assign(p=0.5)
    crediting = [id for id in blacoe.MEASURES if claims.declared()[id].get("credits_vectors")]
    assert len(crediting) > 10
    assert [id for id in crediting if answers(id, tables)[1] == "supported"] == []


@pytest.mark.parametrize(
    ("id", "rho", "noise", "expected"),
    [
        ("B3", lambda *cell: TABLE3[cell], 0.1, ("same", "supported")),
        ("B3", lambda *cell: TABLE3[cell] - 0.06, 0.1, ("different", "against")),
        ("B3", lambda *cell: TABLE3[cell] - 0.2 * (cell[0] == "dm"), 0.1, ("partly", "against")),
        ("B4", lambda *cell: TABLE3[cell], 0.001, ("same", "supported")),
        ("B4", lambda *cell: TABLE3[cell], 0.2, ("same", "too noisy")),
        ("B4", lambda *cell: -TABLE3[cell], 0.001, ("different", "against")),
        ("B5", lambda *cell: TABLE3[cell], 0.001, ("same", "supported")),
        ("B5", lambda s, c, t: 0.5 * (c == "rae"), 0.001, ("different", "against")),
        ("B6", lambda *cell: 0.3, 0.001, ("same", "supported")),
        ("B6", lambda *cell: 0.3, 0.3, ("same", "against")),
        ("B16", lambda s, c, t: 0.5 * (c == "sum"), 0.001, ("same", "supported")),
        ("B16", lambda s, c, t: 0.5 * (c == "rae"), 0.001, ("different", "against")),
    ],
)
def test_a_claim_about_phrases_can_pass_and_fail(id, rho, noise, expected):
    assert answers(id, made_up_phrases(rho, noise)) == expected


ONLY_RAE = 70 + 5 * (TABLES45.index.get_level_values(1) == "rae")
ONLY_DM = 70 + 5 * (TABLES45.index.get_level_values(0) == "dm")


@pytest.mark.parametrize(
    ("id", "change", "blind", "expected"),
    [
        ("B8", {}, 60, ("same", "supported")),
        ("B8", {}, 74, ("same", "uninformative")),
        ("B8", {"paper_accuracy": 80.0}, 60, ("partly", "against")),
        ("B9", {}, 60, ("same", "supported")),
        ("B9", {"paper_accuracy": ONLY_DM}, 60, ("different", "against")),
        ("B10", {}, 60, ("same", "supported")),
        ("B10", {"paper_features": "enc+other"}, 60, ("different", "against")),
        ("B15", {"paper_accuracy": ONLY_RAE}, 60, ("same", "supported")),
        ("B17", {}, 60, ("same", "supported")),
        ("B17", {}, 74, ("same", "uninformative")),
        ("B17", {"paper_accuracy": ONLY_DM}, 60, ("different", "against")),
        ("B18", {}, 60, ("same", "supported")),
        ("B18", {"paper_f1": 79.0}, 60, ("different", "against")),
    ],
)
def test_a_claim_about_paraphrases_can_pass_and_fail(shipped, id, change, blind, expected):
    made = made_up_paraphrases(TABLES45.assign(**change), blind, noise=0.01)
    assert answers(id, shipped | made) == expected


@pytest.mark.parametrize(
    ("id", "name", "change"),
    [
        ("B1", "nlm_clusters", {"p": 0.5}),
        ("B7", "paraphrase_corpus", dict.fromkeys(["train", "test", "f1", "accuracy"], 1)),
        ("B11", "chi_square_kinds", {"most": 5.0}),
        ("B14", "nlm_grid", {"wordsim353": [0.3, 0.1, 0.1, 0.1, 0.1]}),
    ],
)
def test_each_other_claim_can_fail(shipped, id, name, change):
    assert answers(id, shipped)[0].startswith("same")
    assert answers(id, shipped | {name: shipped[name].assign(**change)}) == ("different", "against")


def test_only_the_commonest_contexts_of_all_count_for_table_2():
    paper = published.table2()
    others = paper.assign(link="zork")
    assert answers("B2", {"dm_contexts": pd.concat([paper, others])}) == ("same", "supported")
    assert answers("B2", {"dm_contexts": pd.concat([others, paper])}) == ("different", "against")


@pytest.mark.parametrize(
    ("tested", "overall", "expected"),
    [
        (2.6, 2.0, ("same", "supported")),
        (2.6, 0.5, ("same", "too noisy")),
        (-2, -2, ("different", "against")),
    ],
)
def test_poolings_result_is_judged_on_the_test_pairs_and_its_evidence_on_all(
    shipped, tested, overall, expected
):
    gains = shipped["pooling_gains"]
    gain = np.where(gains["pairs"] == "all", overall, 9.0)
    tables = {
        "pooling_lifts": shipped["pooling_lifts"].assign(gain=tested),
        "pooling_gains": gains.assign(gain=gain, gain_low=gain - 1, gain_high=gain + 1),
    }
    assert answers("B12", tables) == expected


@pytest.mark.parametrize("id", ["B3", "B4", "B5", "B6", "B9", "B13", "B15", "B16", "B17", "B18"])
def test_a_claim_that_lacks_one_of_its_cells_is_untested(shipped, id):
    names = ("phrase_variants", "paraphrase_variants")
    tables = shipped | {name: shipped[name].query("variant != 'nlm.rae'") for name in names}
    assert answers(id, tables) == ("untested", "untested")


def test_every_trained_cell_has_its_independent_runs(shipped):
    runs = shipped["training_runs"].query("task == 'phrases'").groupby(["model", "subset"])["value"]
    for model in ("sds.rae", "dm.rae", "nlm.rae", "nlm.rae.unfolding", "nlm.rae.hidden"):
        assert runs.nunique()[model].tolist() == [5, 5, 5]
    for model in ("nlm.sum", "nlm.product", "nlm-100.concatenation"):
        assert runs.nunique()[model].tolist() == [3, 3, 3]
    first = shipped["training_runs"].query("run == 0").set_index(["model", "subset"])["value"]
    shown = shipped["phrase_similarity"].query("space == 'nlm' or composition == 'rae'")
    for row in shown.itertuples():
        assert first[f"{row.space}.{row.composition}", row.phrase_type] == pytest.approx(row.rho)


def test_the_thesis_needs_shallow_models_to_keep_up_and_fit_to_beat_size(shipped):
    effects = shipped["phrase_effects"]
    fit = np.where(effects["variant"].str.endswith("random"), 0, 0.2)
    clear = {"phrase_effects": effects.assign(value=fit, low=fit - 0.01, high=fit + 0.01)}
    assert answers("B13", shipped | clear) == ("same", "supported")
    deep = made_up_phrases(lambda s, c, t: 0.5 * (c == "rae"))
    assert answers("B13", shipped | clear | deep) == ("partly", "against")


def test_picking_the_best_of_several_costs_holms_factor_and_asking_for_all_does_not():
    narrow, nothing = Lead.of(1.0, 0.1, 1.9), Lead.of(0.0, -1.0, 1.0)
    assert every([narrow] * 8).is_clearly_above
    assert some([narrow]).is_clearly_above
    assert not some([narrow, *[nothing] * 7]).is_clearly_above


def test_a_published_cell_gives_the_share_of_a_separate_calculation():
    truth = np.arange(1725) < 1147
    cells = TABLES45[["paper_accuracy", "paper_f1"]].loc[NINE].to_numpy()
    shares = [round(classifier.implied_confusion(truth, *cell).share, 1) for cell in cells]
    assert shares == [74.2, 86.0, 93.4, 82.0, 97.3, 95.5, 96.4, 97.7, 92.4]


def test_nothing_comes_out_without_the_core(ratings, msrpc, monkeypatch, random_space):
    def gone(*_, **__):
        raise NotImplementedError

    materials = Materials()
    monkeypatch.setattr(materials, "space", lambda role: random_space)
    for name in ("counts", "memory", "composer"):
        monkeypatch.setattr(materials, name, lambda *_: None)
    monkeypatch.setattr(phrase_similarity, "score_ratings", gone)
    monkeypatch.setattr(Composer, "__call__", gone)
    with pytest.raises(NotImplementedError):
        phrase_runs.runs(materials, ratings)
    with pytest.raises(NotImplementedError):
        paraphrases.tables(materials, paraphrase.prepare(msrpc.iloc[::20]))
