"""What more text and more dimensions add on phrases, beside a composition that fits its space."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from phrasesim.experiments import phrase_similarity as experiment
from phrasesim.experiments.phrase_similarity import Scored, mean_rho
from phrasesim.models import Composer
from phrasesim.replication.blacoe import phrases
from phrasesim.replication.blacoe.phrases import score, words_of
from phrasesim.replication.blacoe.variants import ORDER_BLIND, Variant
from phrasesim.spaces import read_record
from phrasesim.spaces.dm import read_memory
from phrasesim.spaces.sds import Cooccurrences, load_cooccurrences
from phrasesim.stats import Redrawn

#: The SDS on the lemmas of random parts of our corpus, and of all of it.
SDS_PARTS = (*(f"checks/sds-{millions}m" for millions in (1, 3, 10, 30)), "sds")
DM_PARTS = tuple(f"checks/dm-{millions}m" for millions in (10, 20, 40))


@cache
def lemma_counts(name: str) -> Cooccurrences:
    return load_cooccurrences(name)


def corpus_words(name: str) -> int:
    return int(read_record(name)["counts"]["corpus_words"])


def sds_parts(ratings: pd.DataFrame) -> dict[str, Scored]:
    """SDS + and x for each size of corpus."""
    spaces = {name: lemma_counts(name).subset(words_of(ratings)).space() for name in SDS_PARTS}
    return {
        name: {("sds", c): score(Composer(space, c), ratings) for c in ORDER_BLIND}
        for name, space in spaces.items()
    }


def sds_growth(parts: Mapping[str, Scored]) -> pd.DataFrame:
    """`correlation_table` with the `words` of the corpus."""
    return pd.concat(
        experiment.correlation_table(scored).assign(words=corpus_words(name))
        for name, scored in parts.items()
    )


def dm_growth(ratings: pd.DataFrame, whole: Scored) -> pd.DataFrame:
    """Mean rho for each size of DM and reading of eq. 8. `whole` is the shipped DM's."""
    by_name = {name: experiment.score_dynamic(read_memory(name), ratings) for name in DM_PARTS}
    rows = [
        (corpus_words(name), *model, *mean_rho(table).estimate, table["shared"].median())
        for name, scored in (by_name | {"dm": whole}).items()
        for model, table in scored.items()
    ]
    columns = ["words", "composition", "reading", "rho", "low", "high", "shared"]
    return pd.DataFrame(rows, columns=columns)


def by_shared_contexts(scored: Scored, starts: Iterable[int]) -> pd.DataFrame:
    """DM + on pairs binned by how many contexts all four words share, with all types together."""
    rows, bins = [], list(pairwise([*starts, np.inf]))
    for (composition, reading), table in scored.items():
        for start, end in bins:
            part = table[table["shared"].between(start, end, "left")]
            if composition == "sum" and len(part):
                name = f"{start} or more" if end == np.inf else f"{start}–{end - 1}"
                means = part[["similarity", "rating"]].mean()
                pairs = len(part.drop_duplicates(experiment.PAIR))
                rows.append((name, reading, pairs, *means, *experiment.redrawn_rho(part).estimate))
    columns = ["shared", "reading", "pairs", "similarity", "rating", "rho", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def gains_from_size(
    parts: Mapping[str, Scored], wide: pd.DataFrame, narrow: pd.DataFrame
) -> dict[str, Redrawn]:
    """What SDS x gains in mean rho from ten times the text, and from all its dimensions."""
    whole, tenth = (mean_rho(parts[name]["sds", "product"]) for name in ("sds", "checks/sds-10m"))
    return {"text": whole - tenth, "dimensions": mean_rho(wide) - mean_rho(narrow)}


def effects(scored: phrases.Scored, sizes: Mapping[str, Redrawn]) -> pd.DataFrame:
    """What moves the mean rho more, fit or size: variant, effect, value, low, high.

    Fit is what x gains over + in the SDS, minus what it gains in the NLM.
    """

    @cache
    def gain_of_product(space: str, options: tuple[str, ...]) -> Redrawn:
        added, multiplied = (mean_rho(scored[Variant(space, c, options)]) for c in ORDER_BLIND)
        return multiplied - added

    rows = [("sds.product", name, *size.estimate) for name, size in sizes.items()]
    for variant in [variant for variant in scored if variant.model == ("sds", "product")]:
        in_nlm = gain_of_product("nlm", ("random",) if "random" in variant.options else ())
        fit = gain_of_product("sds", variant.options) - in_nlm
        found = {"fit": fit} | {f"fit less {name}": fit - size for name, size in sizes.items()}
        rows += [(variant.name, name, *effect.estimate) for name, effect in found.items()]
    return pd.DataFrame(rows, columns=["variant", "effect", "value", "low", "high"])
