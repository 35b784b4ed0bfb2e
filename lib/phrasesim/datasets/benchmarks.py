"""The public benchmarks, as tidy tables. They are downloaded when first needed."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from phrasesim.arrays import Vector
from phrasesim.datasets.sources import benchmark_files, locate, rated_benchmarks

PHRASE_TYPES = {"adjectivenouns": "adj-n", "compoundnouns": "n-n", "verbobjects": "v-obj"}


def _path(name: str) -> Path:
    return locate(benchmark_files(everything=True)[name])


def load_phrase_ratings() -> pd.DataFrame:
    """Mitchell & Lapata 2010: participant, phrase_type, phrase1, phrase2, rating."""
    raw = pd.read_csv(_path("phrase_similarities.txt"), sep=r"\s+", keep_default_na=False)
    table = raw[["participant"]].assign(phrase_type=raw["type"].map(PHRASE_TYPES))
    for side in "12":
        first, second = raw[f"s{side}lemma1"], raw[f"s{side}lemma2"]
        # The file has verb-object phrases noun first ("tea pour").
        swapped = table["phrase_type"] == "v-obj"
        table[f"phrase{side}"] = (first + " " + second).mask(swapped, second + " " + first)
    return table.assign(rating=raw["rating"])


def load_paraphrases() -> pd.DataFrame:
    """The Microsoft Research Paraphrase Corpus: split, label, sentence1, sentence2."""
    names = {"Quality": "label", "#1 String": "sentence1", "#2 String": "sentence2"}
    parts = []
    for split in ("train", "test"):
        path = _path(f"msr_paraphrase_{split}.txt")
        # Quotation marks are part of the sentences: honouring them would swallow rows.
        raw = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, encoding="utf-8-sig")
        parts.append(raw.rename(columns=names).assign(split=split))
    return pd.concat(parts, ignore_index=True)[["split", *names.values()]]


def load_sts3k() -> pd.DataFrame:
    """STS3k: phrase1, phrase2, score, subset (adversarial, other or unlisted), group and half."""
    columns = ["phrase1", "phrase2", "score"]
    table = pd.read_csv(_path("STS3k_all.txt"), sep=";", names=columns, quoting=csv.QUOTE_NONE)
    table["subset"] = "unlisted"
    for subset, name in (("adversarial", "adv_noneg"), ("other", "non_adv")):
        rows = _path(f"STS3k_{name}_indices.txt").read_text(encoding="utf-8").split()
        table.loc[list(map(int, rows)), "subset"] = subset
    return with_halves(table)


def load_rated(name: str) -> pd.DataFrame:
    """A benchmark that `data/sources.toml` declares, such as `sick`: phrase1, phrase2, score."""
    entry, columns = rated_benchmarks()[name], ["phrase1", "phrase2", "score"]
    options = {"names": columns, "quoting": csv.QUOTE_NONE, "keep_default_na": False}
    return pd.read_csv(_path(entry["file"]), **options | entry["read"])[columns]


def sentence_groups(pairs: pd.DataFrame) -> Vector:
    """A number for each pair, the same for all that a chain of shared sentences links."""
    sentences = pd.concat([pairs["phrase1"], pairs["phrase2"]]).str.lower().str.strip(" .")
    ends = pd.factorize(sentences)[0].reshape(2, -1)
    links = coo_array((np.ones(len(pairs)), ends), shape=(ends.max() + 1,) * 2)
    return connected_components(links, directed=False)[1][ends[0]]


def with_halves(pairs: pd.DataFrame) -> pd.DataFrame:
    """Add each pair's `group`, and the group's `half`: dev or test.

    Splitting by rows would leave many test sentences in the development half too.
    """
    group = sentence_groups(pairs)
    count = group.max() + 1
    is_dev = np.random.default_rng(0).permutation(count) < count / 2
    return pairs.assign(group=group, half=np.where(is_dev[group], "dev", "test"))


def load_word_pairs(name: str) -> pd.DataFrame:
    """`wordsim353` or `simlex999`: word1, word2, score."""
    file = {"wordsim353": "wordsim353.tsv", "simlex999": "simlex999.txt"}[name]
    table = pd.read_csv(_path(file), sep="\t", comment="#", names=["word1", "word2", "score"])
    return table.assign(word1=table["word1"].str.lower(), word2=table["word2"].str.lower())
