"""Table 3 under every reading of the paper, with its checks and its control."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import ortho_group

from phrasesim.datasets import published
from phrasesim.errors import InputError
from phrasesim.experiments import phrase_similarity as experiment
from phrasesim.models import RAE, Composer, Encoder, by_distance
from phrasesim.replication.blacoe.variants import (
    HEADLINE,
    HEADLINE_NAMES,
    ORDER_BLIND,
    Variant,
    can_meet,
    under,
)
from phrasesim.replication.materials import Materials
from phrasesim.spaces import Space
from phrasesim.spaces.dm import DistributionalMemory
from phrasesim.spaces.sds import Cooccurrences
from phrasesim.stats import spearman

ROTATIONS = 50

#: Each variant's `score_ratings`.
Scored = dict[Variant, pd.DataFrame]


def score(encode: Encoder, ratings: pd.DataFrame) -> pd.DataFrame:
    return experiment.score_ratings(by_distance(encode), ratings)


def words_of(ratings: pd.DataFrame) -> list[str]:
    return sorted(set(" ".join({*ratings["phrase1"], *ratings["phrase2"]}).split()))


def sds_variants(counts: Cooccurrences, ratings: pd.DataFrame) -> Scored:
    """SDS + and x under both readings of eq. 2."""
    counts, scored = counts.subset(words_of(ratings)), {}
    for reading in ("without itself", "with itself"):
        space = counts.space(count_self=reading == "with itself")
        for composition in ORDER_BLIND:
            variant = under(("sds", composition), {"eq. 2": reading})
            scored[variant] = score(Composer(space, composition), ratings)
    return scored


def with_ppmi(memory: DistributionalMemory | None) -> DistributionalMemory | None:
    try:
        return memory and memory.with_ppmi()
    except InputError:  # TypeDM's file has weights, and no counts
        return None


def dm_variants(
    memory: DistributionalMemory, ratings: pd.DataFrame, lmi: experiment.Scored
) -> Scored:
    """DM + and x under each reading of eq. 8: `lmi`, from `score_dynamic`, and then with PPMI."""
    by_weight = {"LMI": lmi}
    if ppmi := with_ppmi(memory):
        by_weight["PPMI"] = experiment.score_dynamic(ppmi, ratings)
    return {
        under(("dm", composition), {"eq. 8": reading, "weight": weight}): table
        for weight, scored in by_weight.items()
        for (composition, reading), table in scored.items()
    }


def random_controls(composers: Mapping[Variant, Composer], ratings: pd.DataFrame) -> Scored:
    """The nine models on random word vectors. DM's have its fixed dimensions."""
    scored = {}
    for seed, variant in enumerate(HEADLINE):
        if composer := composers.get(variant):
            # DM's rows depend on tags, which `subset` does not see.
            space = composer.space
            space = space if variant.space == "dm" else space.subset(words_of(ratings))
            control = Composer(space.randomized(seed), composer.composition)
            scored[variant.but("random")] = score(control, ratings)
    return scored


def variant_table(scored: Scored) -> pd.DataFrame:
    """`correlations` of each: variant, space, composition, phrase_type, rho and so on."""
    tables = {(v.name, *v.model): experiment.correlations(table) for v, table in scored.items()}
    names = ["variant", "space", "composition"]
    return pd.concat(tables, names=[*names, None]).reset_index(names).reset_index(drop=True)


def table3(variants: pd.DataFrame, dims: Mapping[Variant, int]) -> pd.DataFrame:
    """The headline's rows of `variant_table`, with their dimensions and the published values."""
    rows = variants[variants["variant"].isin(HEADLINE_NAMES)].drop(columns="variant")
    table = published.table3().merge(rows)[[*rows.columns, "paper"]]
    headline = map(Variant, table["space"], table["composition"])
    table.insert(2, "dim", [str(dims.get(variant, "vary")) for variant in headline])
    return table


def gaps(scored: Scored, involving: Collection[Variant] | None = None) -> pd.DataFrame:
    """`paired_comparisons` of the variants that meet under some reading, or in the control."""
    variants: dict[tuple[str, ...], Variant] = {(variant.name,): variant for variant in scored}

    def is_wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
        a, b = variants[first], variants[second]
        return can_meet(a, b) and (involving is None or a in involving or b in involving)

    by_name = {name: scored[variant] for name, variant in variants.items()}
    return experiment.paired_comparisons(by_name, with_mean=True, only=is_wanted)


def yardsticks(sds: Space, ratings: pd.DataFrame) -> pd.DataFrame:
    """The head word alone, which composes nothing, and the other raters."""

    def heads(phrases: Iterable) -> np.ndarray:
        return Composer(sds, "sum")([p.split()[p.tags[0] != "VB"] for p in phrases])

    scored = {"SDS, head only": score(heads, ratings), "Ceiling": experiment.other_raters(ratings)}
    return pd.concat(experiment.correlations(t).assign(model=name) for name, t in scored.items())


def rho_by_type(scored: pd.DataFrame) -> dict[str, float]:
    """The value alone, where no interval is needed."""
    columns = scored.groupby("phrase_type")
    return {str(name): float(spearman(c["similarity"], c["rating"])) for name, c in columns}


def rotations(nlm: Space, ratings: pd.DataFrame) -> pd.DataFrame:
    """How the rho of NLM x spreads over rotations, each of which is an equivalent NLM."""
    few, seeds, rhos = nlm.subset(words_of(ratings)), np.random.RandomState(0), []
    for _ in range(ROTATIONS):
        turned = replace(few, matrix=few.matrix @ ortho_group.rvs(few.dim, random_state=seeds))
        rhos.append(rho_by_type(score(Composer(turned, "product"), ratings)))
    table = pd.DataFrame(rhos).rename_axis(columns="phrase_type")
    spread = {"sd": table.std(), "low": table.quantile(0.025), "high": table.quantile(0.975)}
    return pd.DataFrame({"mean": table.mean(), **spread}).reset_index()


def on_equal_terms(materials: Materials, ratings: pd.DataFrame) -> experiment.Scored:
    """+, x and an untrained network on the narrow vectors that the RAEs take."""
    narrow = {"dm": materials.space("dm"), "nlm": materials.space("nlm-100")}
    if counts := materials.counts():
        narrow = {"sds": counts.subset(words_of(ratings)).space(100), **narrow}
    scored: dict[tuple[str, ...], pd.DataFrame] = {}
    for name, space in narrow.items():
        scored |= {(name, c): score(Composer(space, c), ratings) for c in ORDER_BLIND}
        scored[name, "untrained_rae"] = score(Composer(space, RAE.untrained(space.dim)), ratings)
    return scored
