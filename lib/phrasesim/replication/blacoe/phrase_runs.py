"""The phrase task's tables: for the materials as they are, and for each further training run."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix
from phrasesim.experiments import phrase_similarity as experiment
from phrasesim.models import Composer
from phrasesim.models.runs import EMBEDDINGS
from phrasesim.replication.blacoe import phrases, sizes
from phrasesim.replication.blacoe.phrases import Scored, rho_by_type, score
from phrasesim.replication.blacoe.variants import AUTOENCODERS, ORDER_BLIND, ROLES, Variant
from phrasesim.replication.materials import RUN_COLUMNS, Materials
from phrasesim.spaces import Space
from phrasesim.stats import Redrawn

#: The variants that come from training, and the role of what was trained.
TRAINED = {Variant("nlm", c): "nlm-50" for c in ORDER_BLIND} | AUTOENCODERS


def _composer(materials: Materials, variant: Variant) -> Composer | None:
    if variant in AUTOENCODERS:
        return materials.composer(AUTOENCODERS[variant])
    return Composer(materials.space(ROLES[variant.space]), variant.composition)


def _side_by_side(space: Space, phrases: Iterable[str]) -> Matrix:
    """The two word vectors end to end: what an RAE is given, before it does anything."""
    words = Composer(space, "sum")
    return np.array([words(phrase.split()).ravel() for phrase in phrases])


def _trained_in(run: Materials, scored: Scored, ratings: pd.DataFrame) -> Iterator[tuple]:
    """Rows of `training_runs`, for the models that this run is the first to have."""
    found = {v.name: scored[v] for v, role in TRAINED.items() if v in scored and run.is_new(role)}
    for role in filter(run.is_new, EMBEDDINGS):
        found[f"{role}.concatenation"] = score(partial(_side_by_side, run.space(role)), ratings)
    if run.is_new("nlm-100"):
        found["nlm-100.sum"] = score(Composer(run.space("nlm-100"), "sum"), ratings)
    for name, table in found.items():
        yield from ((name, run.run, "phrases", *cell) for cell in rho_by_type(table).items())


def _first_run(
    materials: Materials, ratings: pd.DataFrame
) -> tuple[dict[str, pd.DataFrame], Scored, dict[str, Redrawn]]:
    """The tables, and what further runs take from them: the scores, and the gains from size."""
    wanted = [*(Variant(space, c) for space in ROLES for c in ORDER_BLIND), *AUTOENCODERS]
    composers = {v: composer for v in wanted if (composer := _composer(materials, v))}
    # On phrases, DM + and x take their dimensions from each pair, and so need the tuples.
    fixed = {v: c for v, c in composers.items() if v.space != "dm" or v in AUTOENCODERS}
    scored = {v: score(fixed[v], ratings) if v in fixed else None for v in composers}
    found, gains = {}, {}
    if counts := materials.counts():
        scored |= phrases.sds_variants(counts, ratings)
    else:
        materials.note("Left out, as your sds has no counts: eq. 2's readings, and the 100-d SDS.")
    if memory := materials.memory():
        dynamic = experiment.score_dynamic(memory, ratings)
        scored |= phrases.dm_variants(memory, ratings, dynamic)
        found["phrase_dm_shared"] = sizes.by_shared_contexts(dynamic, [0, 10, 80])
        if materials.allows("DM on smaller corpora", "dm"):
            found["phrase_dm_size"] = sizes.dm_growth(ratings, dynamic)
    else:
        materials.note("Left out, as your dm has no tuples: DM + and × on phrases.")
    scored = {variant: table for variant, table in scored.items() if table is not None}
    everything = scored | phrases.random_controls(composers, ratings)
    found["phrase_gaps"] = phrases.gaps(everything)

    parts, narrow = sizes.sds_parts(ratings), phrases.on_equal_terms(materials, ratings)
    if materials.allows("the SDS on lemmas, and on smaller corpora", "sds"):
        on_lemmas = phrases.sds_variants(sizes.lemma_counts("sds"), ratings)
        everything |= {Variant(*v.model).but("lemmas", *v.options): t for v, t in on_lemmas.items()}
        found["phrase_corpus_size"] = sizes.sds_growth(parts)
    if counts:
        wide = scored[Variant("sds", "product")]
        gains = sizes.gains_from_size(parts, wide, narrow["sds", "product"])
    variants = phrases.variant_table(everything)
    found |= {
        "phrase_similarity": phrases.table3(variants, {v: c.space.dim for v, c in fixed.items()}),
        "phrase_variants": variants,
        "phrase_yardsticks": phrases.yardsticks(materials.space("sds"), ratings),
        "phrase_rotations": phrases.rotations(materials.space("nlm-50"), ratings),
        "phrase_100d": experiment.correlation_table(narrow),
        "phrase_effects": sizes.effects(everything, gains),
    }
    return found, scored, gains


def _with_rows(old: pd.DataFrame, new: pd.DataFrame, *keys: str) -> pd.DataFrame:
    return pd.concat([new, old]).drop_duplicates([*keys, "phrase_type"])


def runs(materials: Materials, ratings: pd.DataFrame) -> list[Mapping[str, pd.DataFrame]]:
    """All the tables, and then for each further run those that training changes."""
    first, scored, gains = _first_run(materials, ratings)
    rows, further = list(_trained_in(materials, scored, ratings)), []
    for run in materials.further_runs(*EMBEDDINGS):
        retrained = {v: _composer(run, v) for v, role in TRAINED.items() if run.is_retrained(role)}
        changed = {v: score(composer, ratings) for v, composer in retrained.items() if composer}
        variants, gaps = phrases.variant_table(changed), phrases.gaps(scored | changed, changed)
        further.append(
            {
                "phrase_variants": _with_rows(first["phrase_variants"], variants, "variant"),
                "phrase_gaps": _with_rows(first["phrase_gaps"], gaps, "first", "second"),
                "phrase_effects": sizes.effects(scored | changed, gains),
            }
        )
        rows += _trained_in(run, changed, ratings)
    training = pd.DataFrame(rows, columns=RUN_COLUMNS)
    return [first | {"training_runs_blacoe": training}, *further]
