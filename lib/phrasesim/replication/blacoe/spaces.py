"""A look inside the word spaces, and the claims about them: B1, B2 and B14."""

import pandas as pd

from phrasesim.datasets import published
from phrasesim.datasets.benchmarks import load_word_pairs
from phrasesim.experiments import word_spaces
from phrasesim.replication.blacoe.leads import Tables
from phrasesim.replication.blacoe.sizes import lemma_counts
from phrasesim.replication.engine import CORRELATION_MARGIN, Choices, Outcome, exactly
from phrasesim.replication.materials import Materials
from phrasesim.report.labels import label
from phrasesim.spaces import read_record
from phrasesim.stats import Estimate

_NETWORKS = {
    "rae-sds": "RAE on SDS",
    "rae-dm": "RAE on DM",
    "rae-nlm": "RAE on NLM",
    "rae-nlm-unfolding": "RAE on NLM, unfolding",
    "rae-nlm-hidden": "RAE on NLM, extra hidden layer",
    "mvrnn": "MV-RNN on NLM",
}


def word_similarity(materials: Materials) -> pd.DataFrame:
    spaces = {}
    for role in ("sds", "dm", "nlm-50", "nlm-100"):
        space = materials.space(role)
        name = f"{label(space.name)}, {space.dim:,}-d"
        spaces[f"{name} ({role})" if name in spaces else name] = space
    benchmarks = {name: load_word_pairs(name) for name in ("wordsim353", "simlex999")}
    words = {word for pairs in benchmarks.values() for word in (*pairs["word1"], *pairs["word2"])}
    if counts := materials.counts():
        spaces["SDS, 100-d"] = counts.subset(map(str.lower, words)).space(100)
    if materials.allows("the SDS on lemmas", "sds"):
        spaces["SDS on lemmas"] = lemma_counts("sds").subset(map(str.lower, words)).space()
    spaces["random vectors"] = materials.space("nlm-50").randomized()
    return word_spaces.word_similarity_scores(spaces, benchmarks)


def clusters(materials: Materials) -> pd.DataFrame:
    nlm, rows = materials.space("nlm-50"), []
    for group in ("possessives", "political"):
        if materials.covers("clusters", published.value(group), "nlm-50"):
            words = [word for word in published.value(group) if word in nlm]
            rows.append({"group": group} | word_spaces.cohesion(nlm, words))
    return pd.DataFrame(rows, columns=["group", "cosine", "random", "p"])


def nlm_grid() -> pd.DataFrame:
    runs = pd.DataFrame(read_record("checks/nlm-grid")["runs"])
    return runs[["dim", "window", "updates", "loss", "wordsim353"]]


def reconstruction(materials: Materials) -> pd.DataFrame:
    """Each network's held-out error, untrained and trained, relative to guessing zero."""
    rows = []
    for role, name in _NETWORKS.items():
        if not materials.is_left_out(role) and (errors := materials.record(role).get("held_out")):
            rows.append((name, errors["untrained"]["relative"], errors["trained"]["relative"]))
    return pd.DataFrame(rows, columns=["network", "untrained", "trained"])


def tables(materials: Materials) -> dict[str, pd.DataFrame]:
    found = {
        "word_similarity": word_similarity(materials),
        "nlm_clusters": clusters(materials),
        "reconstruction": reconstruction(materials),
    }
    if memory := materials.memory():
        found["dm_contexts"] = memory.commonest_contexts()
    if materials.allows("the search for the language model's size (B14)", "nlm-50"):
        found["nlm_grid"] = nlm_grid()
    return found


def b1(tables: Tables, choices: Choices) -> Outcome:
    groups = tables["nlm_clusters"].set_index("group")
    facts = groups["cosine"].to_dict() | {"random": groups["random"].mean()}
    return Outcome(list(groups["p"] < 0.05), exactly(groups["p"].max()), facts)


def b2(tables: Tables, choices: Choices) -> Outcome | None:
    if "dm_contexts" not in tables:
        return None
    paper, ours = published.table2()[["link", "coword"]], tables["dm_contexts"]
    facts = {"listed": len(ours.merge(paper)), "kept": len(ours), "of": len(paper)}
    alike = len(ours.head(len(paper)).merge(paper))
    return Outcome([2 * alike > len(paper)], exactly(alike / len(paper)), facts | {"alike": alike})


def b14(tables: Tables, choices: Choices) -> Outcome | None:
    if "nlm_grid" not in tables:
        return None
    paper, grid = published.value("best_nlm"), tables["nlm_grid"]
    is_published = (grid["dim"] == paper["dim"]) & (grid["window"] == paper["window"])
    score, rival = (grid["wordsim353"][rows].max() for rows in (is_published, ~is_published))
    lead = score - rival
    sound = Estimate(lead, lead - CORRELATION_MARGIN, lead + CORRELATION_MARGIN)
    return Outcome([lead > 0], sound, {"score": score, "rival": rival})
