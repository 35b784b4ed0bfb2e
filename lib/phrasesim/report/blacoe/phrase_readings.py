"""Table 3 under every reading of the paper, with its controls and its curves over corpus size."""

from collections.abc import Iterable, Mapping
from itertools import combinations

import pandas as pd

from phrasesim.datasets import published
from phrasesim.experiments import phrase_similarity as experiment
from phrasesim.experiments.phrase_similarity import Scored
from phrasesim.models import Composer, by_distance
from phrasesim.models.composition import Composition
from phrasesim.models.networks import read_network
from phrasesim.report.blacoe.variants import NINE, OPTIONS, RANDOM_VECTORS, crossed, key, variant
from phrasesim.spaces import Space, read_record
from phrasesim.spaces.dm import DistributionalMemory, read_memory
from phrasesim.spaces.sds import Cooccurrences, load_cooccurrences
from phrasesim.stats import Redrawn

CHOICES = ("words", "eq. 2", "eq. 8", "weight", "RAE")
SDS_PARTS = tuple(f"checks/sds-{millions}m" for millions in (1, 3, 10, 30))
DM_PARTS = tuple(f"checks/dm-{millions}m" for millions in (10, 20, 40))

_SUM_AND_PRODUCT = ("sum", "product")
#: The names that `phrase_readings.csv` has for four of the readings.
_OLD_READINGS = {
    "with itself": "word as its own neighbour",
    "forms": "word forms",
    "unfolding": "unfolding",
    "hidden": "hidden",
}


def corpus_words(name: str) -> int:
    return int(read_record(name)["counts"]["corpus_words"])


def _score(space: Space, composition: str | Composition, ratings: pd.DataFrame) -> pd.DataFrame:
    return experiment.score_ratings(by_distance(Composer(space, composition)), ratings)


def _words(ratings: pd.DataFrame) -> set[str]:
    return set(" ".join({*ratings["phrase1"], *ratings["phrase2"]}).split())


def dm_variants(memory: DistributionalMemory, ratings: pd.DataFrame, lmi: Scored) -> Scored:
    """`lmi`, which is `score_dynamic`'s, and the same with PPMI, under their variants' keys."""
    by_weight = {"LMI": lmi, "PPMI": experiment.score_dynamic(memory.with_ppmi(), ratings)}
    return {
        key(("dm", composition), {"eq. 8": reading, "weight": weight}): table
        for weight, tables in by_weight.items()
        for (composition, reading), table in tables.items()
    }


def sds_variants(counts: Cooccurrences, ratings: pd.DataFrame) -> Scored:
    """SDS + and x on lemmas and on word forms, with a word in its own window and without."""
    by_words = {"lemmas": counts, "forms": load_cooccurrences("checks/sds-forms")}
    scored = {}
    for choices in crossed("words", "eq. 2"):
        needed = by_words[choices["words"]].subset(_words(ratings))
        space = needed.space(count_self=choices["eq. 2"] == "with itself")
        for composition in _SUM_AND_PRODUCT:
            scored[key(("sds", composition), choices)] = _score(space, composition, ratings)
    return scored


def rae_variants(nlm: Space, ratings: pd.DataFrame) -> Scored:
    return {
        ("nlm", "rae", form): _score(nlm, read_network(f"rae-nlm-{form}"), ratings)
        for form in OPTIONS["RAE"][1:]
    }


def random_controls(
    wide: Mapping[str, Space], narrow: Mapping[str, Space], ratings: pd.DataFrame
) -> Scored:
    """The nine models on random word vectors. DM's have its fixed dimensions."""
    scored = {}
    for seed, (name, composition) in enumerate(NINE):
        is_rae = composition == "rae"
        space = narrow[name] if is_rae else wide.get(name, narrow[name])
        if name != "dm":  # whose rows depend on tags, which `subset` does not see
            space = space.subset(_words(ratings))
        compose = read_network(f"rae-{name}") if is_rae else composition
        table = _score(space.randomized(seed), compose, ratings)
        scored[key((name, composition), RANDOM_VECTORS)] = table
    return scored


def variant_table(scored: Scored) -> pd.DataFrame:
    """`correlations` of each: variant, space, composition, phrase_type, rho and so on."""
    tables = {(".".join(k), *k[:2]): experiment.correlations(t) for k, t in scored.items()}
    names = ["variant", "space", "composition"]
    return pd.concat(tables, names=[*names, None]).reset_index(names).reset_index(drop=True)


def table3(variants: pd.DataFrame, wide: Mapping[str, Space]) -> pd.DataFrame:
    """The headline's rows of `variant_table`, with their dimensions and the published values."""
    is_headline = variants["variant"].isin([variant(model, {}) for model in NINE])
    table = variants[is_headline].drop(columns="variant").merge(published.table3())
    dims = table["space"].map({name: str(space.dim) for name, space in wide.items()})
    table.insert(2, "dim", dims.fillna("vary").mask(table["composition"] == "rae", "100"))
    return table


def single_changes(variants: pd.DataFrame) -> pd.DataFrame:
    """The rows of `variant_table` that change one choice of the SDS or the RAE."""
    reading = variants["variant"].str.split(".", n=2).str[2].map(_OLD_READINGS)
    table = variants.assign(variant=reading).rename(columns={"variant": "reading"})
    return table[reading.notna()]


def gaps(scored: Scored) -> pd.DataFrame:
    """`paired_comparisons` of the variants that meet under some reading, or in the control."""
    controls = {k: table for k, table in scored.items() if k[-1] == "random"}
    trained = {k: table for k, table in scored.items() if k not in controls}
    meeting = {
        frozenset((variant(a, choices), variant(b, choices)))
        for choices in (*crossed(*CHOICES), RANDOM_VECTORS)
        for a, b in combinations(NINE, 2)
    }
    parts = [experiment.paired_comparisons(part, with_mean=True) for part in (trained, controls)]
    table = pd.concat(parts, ignore_index=True)
    return table[[frozenset(pair) in meeting for pair in table[["first", "second"]].to_numpy()]]


def headline_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `gaps` between two of the nine headline models, within a phrase type."""
    names = [variant(model, {}) for model in NINE]
    is_headline = table["first"].isin(names) & table["second"].isin(names)
    return table[is_headline & (table["phrase_type"] != "mean")]


def sds_parts(ratings: pd.DataFrame) -> dict[str, Scored]:
    """SDS + and x, counted on random parts of the corpus."""
    spaces = {name: load_cooccurrences(name).space() for name in SDS_PARTS}
    return {
        name: {("sds", op): _score(space, op, ratings) for op in _SUM_AND_PRODUCT}
        for name, space in spaces.items()
    }


def sds_growth(parts: Mapping[str, Scored], whole: pd.DataFrame) -> pd.DataFrame:
    """`correlation_table` with the `words` of the corpus; `whole` is Table 3."""
    tables = [
        experiment.correlation_table(scored).assign(words=corpus_words(name))
        for name, scored in parts.items()
    ]
    last = whole.query("space == 'sds' and composition != 'rae'").assign(words=corpus_words("sds"))
    return pd.concat([*tables, last[tables[0].columns]], ignore_index=True)


def dm_growth(ratings: pd.DataFrame, whole: Scored) -> pd.DataFrame:
    """rho, averaged over the phrase types, for each size of DM and reading of eq. 8.

    `whole` is `score_dynamic` of the shipped DM. `shared` is the median over the pairs.
    """
    by_size = {
        corpus_words(name): experiment.score_dynamic(read_memory(name), ratings)
        for name in DM_PARTS
    }
    by_size[corpus_words("dm")] = whole
    rows = [
        (words, composition, reading, *mean_rho(table).estimate, table["shared"].median())
        for words, scored in by_size.items()
        for (composition, reading), table in scored.items()
    ]
    columns = ["words", "composition", "reading", "rho", "low", "high", "shared"]
    return pd.DataFrame(rows, columns=columns)


def mean_rho(scored: pd.DataFrame) -> Redrawn:
    columns = scored.groupby("phrase_type")
    return experiment.mean_of([experiment.redrawn_rho(column) for _, column in columns])


def by_shared_contexts(scored: Scored, starts: Iterable[int]) -> pd.DataFrame:
    """DM + on pairs binned by how many contexts all four words share, with all types together.

    For each bin and reading: its `pairs`, their mean `similarity` and `rating`, and rho.
    """
    starts, rows = list(starts), []
    for reading in OPTIONS["eq. 8"]:
        table = scored["sum", reading]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            part = table[(table["shared"] >= start) & (table["shared"] < (end or float("inf")))]
            if part.empty:
                continue
            name = f"{start} or more" if end is None else f"{start}–{end - 1}"
            means = part[["similarity", "rating"]].mean()
            pairs = len(part.drop_duplicates(experiment.PAIR))
            rows.append((name, reading, pairs, *means, *experiment.redrawn_rho(part).estimate))
    columns = ["shared", "reading", "pairs", "similarity", "rating", "rho", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def effects(scored: Scored, less_text: pd.DataFrame, fewer_dims: pd.DataFrame) -> pd.DataFrame:
    """What moves the mean rho more, fit or size: variant, effect, value, low, high.

    Fit is what x gains over + in the SDS, less what it gains in the NLM. DM is left out, since
    its score turns on eq. 8. The sizes' effects are those on the headline's SDS x.
    """

    def gain_of_product(space: str, choices: Mapping[str, str]) -> Redrawn:
        added, multiplied = (mean_rho(scored[key((space, c), choices)]) for c in _SUM_AND_PRODUCT)
        return multiplied - added

    full = mean_rho(scored["sds", "product"])
    sizes = {"text": full - mean_rho(less_text), "dimensions": full - mean_rho(fewer_dims)}
    in_nlm = gain_of_product("nlm", {})
    fits = {
        variant(("sds", "product"), choices): gain_of_product("sds", choices) - in_nlm
        for choices in crossed("words", "eq. 2")
    }
    by_chance = gain_of_product("sds", RANDOM_VECTORS) - gain_of_product("nlm", RANDOM_VECTORS)
    fits[variant(("sds", "product"), RANDOM_VECTORS)] = by_chance

    rows = [("sds.product", name, *size.estimate) for name, size in sizes.items()]
    for name, fit in fits.items():
        rows.append((name, "fit", *fit.estimate))
        rows += [(name, f"fit less {of}", *(fit - size).estimate) for of, size in sizes.items()]
    return pd.DataFrame(rows, columns=["variant", "effect", "value", "low", "high"])
