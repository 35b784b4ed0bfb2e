"""One model through any benchmarks, on the pairs that it can score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.evaluation.catalog import Entry
from phrasesim.evaluation.intake import CheckedModel, Settings
from phrasesim.evaluation.selection import CoverageError, Tasks, own_tasks, select, skipping, warn
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.evaluation.tuning import CrossValidated
from phrasesim.io.tables import Source
from phrasesim.models import Scorer
from phrasesim.stats import Redrawn, midranks
from phrasesim.text.tokens import words_to_look_up

COLUMNS = ["task", "subset", "metric", "value", "low", "high", "n", "coverage", "left_out", "why"]
#: Every table of pairs starts with these. Its tasks add what else their summaries rest on.
ITEM_COLUMNS = [
    *("task", "subset", "item", "condition", "half"),
    *("phrase1", "phrase2", "human", "similarity"),
]
#: A subset that loses pairs must keep this many, or else half of them and at least three.
ENOUGH_PAIRS = 20
#: Of the distinct words in the pairs that it scores, a model must know this share.
LEAST_KNOWN = 0.5


def evaluate(
    model: Any = None,
    *,
    similarity: Scorer | None = None,
    distance: Scorer | None = None,
    vectors: Any = None,
    compose: Any = None,
    prompt: str | Path | None = None,
    tasks: Tasks = None,
    pairs: Source | None = None,
    columns: str | Sequence[str | int] | None = None,
    stimuli: Source | None = None,
    rankings: Source | None = None,
    ranking_task: str | None = None,
    survey: str | None = None,
    skip_invalid: bool = False,
    ids: str | None = None,
    measure: str = "cosine",
    per_item: bool = False,
    batch_size: int = 64,
    progress: bool = False,
) -> pd.DataFrame:
    """Test a model against people's judgements. Give it in exactly one of the first four ways.

    Args:
        model: An encoder: a function from a list of phrases to a row of numbers for each, or an
            object with such an `encode` method. Or a name, such as `"scene"` or `"judge:NAME"`.
        similarity: A function from two lists of phrases to a number for each pair, which is
            higher for the more similar. In a list, `None` marks a pair that it cannot score.
        distance: The same, but lower for the more similar.
        vectors: Word vectors, as a `Space` or anything that `load_space` takes.
        compose: How `vectors` combine: `"sum"` (the default), `"product"`, `"syntactic_sum"`,
            `"syntactic_product"`, `"tensor"`, `"convolution"`, or a network. `"weighted_sum"` and
            `"dilation"` choose their parameter by cross-validation; `"dilation=4"` fixes it.
            A function of two vectors, such as `lambda u, v: u + 2 * v`, joins them up the tree.
        prompt: A judge's question: `"same"` (the default), `"similar"`, `"scale"`, or a file.
        tasks: Any of `"ranking"`, `"phrases"`, `"paraphrase"`, `"sts3k"`, `"gs2011"`, `"ks2013"`,
            `"sick"` and `"stsb"`, or what `load_tasks` gave. By default, your own `pairs` and
            `stimuli` if there are any, and otherwise those of the first four that are within reach.
        pairs: A file or table with `phrase1`, `phrase2` and `score`, higher for more similar.
        columns: Which three columns of `pairs` those are, by name or by number from 1.
        stimuli: A file or table of slots or phrases, for the ranking task in place of the paper's.
        rankings: A file, folder or table of people's rankings, in place of the two cohorts'.
        ranking_task: `"similarity"` or `"transformation"`, if `rankings` hold both.
        survey: A survey's code or `"all"`, if `rankings` come from several.
        skip_invalid: Set faulty trials of `rankings` aside.
        ids: `"shared"` or `"per-file"`: whether an ID in `rankings` is one person in all files.
        measure: How an encoder's vectors are compared: `"cosine"`, `"euclidean"` or
            `"correlation"`.
        per_item: Return each pair with its `similarity` instead of the summary, and with all that
            the summary is computed from: the single `ratings` of a pair of phrases, each cohort's
            mean rank, the `predicted` rank or label, and the `group` that the bootstrap redraws.
        batch_size: How many phrases or pairs the model gets at a time.
        progress: Show a progress bar.

    Returns:
        A table of `task`, `subset`, `metric`, `value`, `low`, `high`, `n`, `coverage` (of the
        words), `left_out` and `why`. The last two count the pairs that the model cannot score,
        and the rows that your file lacks. Baselines and ceilings are metrics too, such as
        `rho_baseline`, and rest on the same pairs.

    Raises:
        PhrasesimError: If the model gives a wrong shape or a NaN, or can score too little of a
            task, or a task that you named is out of reach.
    """
    entry = Entry(model, similarity, distance, vectors, compose, prompt)
    settings = Settings(measure, batch_size, progress)
    own = own_tasks(pairs, stimuli, rankings, columns, ranking_task, survey, skip_invalid, ids)
    chosen, optional = select(tasks, own)
    tested = entry.load(chosen, settings)

    tables = []
    for name, task in chosen.items():
        with skipping(name, optional):
            scored = score_pairs(tested, task, name)
            kept = common_pairs(task, [scored], name)
            table = _items(task, scored, kept) if per_item else summary(task, scored, kept)
            tables.append(table.assign(task=name))
    table = pd.concat(tables, ignore_index=True)
    leading = ITEM_COLUMNS if per_item else COLUMNS
    return table.reindex(columns=[*leading, *table.columns.drop(leading, errors="ignore")])


@dataclass(frozen=True, eq=False)
class Scored:
    """Each pair's similarity (or NaN) and chosen parameter; each subset's share of known words."""

    similarity: Vector
    parameter: Vector | None
    coverage: dict[str, float]


def score_pairs(tested: CheckedModel | CrossValidated, task: Benchmark, name: str) -> Scored:
    if isinstance(tested, CrossValidated):
        similarity, parameter = tested.score(task)
    else:
        similarity, parameter = tested.score(task.first, task.second), None

    lacking = Counter(tested.missing(task.phrases()))
    examples = ", ".join(word for word, _ in lacking.most_common(5))
    coverage = {}
    for subset, rows in task.about.groupby("subset").indices.items():
        phrases = task.phrases(rows)
        coverage[str(subset)] = 1 - len(tested.missing(phrases)) / max(len(_words(phrases)), 1)
        rows = rows[np.isfinite(similarity[rows])]
        used = task.phrases(rows)
        unknown, distinct = len(set(tested.missing(used))), len(set(_words(used)))
        if unknown > (1 - LEAST_KNOWN) * distinct:
            raise CoverageError(
                f"{name} ({subset}): the model lacks {unknown} of {distinct} distinct words, such "
                f"as {examples}: give it vectors for at least {LEAST_KNOWN:.0%} of them"
            )
        if len(rows) > 1 and not np.ptp(midranks(similarity[rows])):
            warn(f"{name} ({subset}): the scores are constant, so they can correlate with nothing")
            similarity[rows] = similarity[rows[0]]
    if lacking:
        warn(f"{name}: the model lacks {len(lacking)} distinct word(s), such as {examples}")
    return Scored(similarity, parameter, coverage)


def _words(phrases: list[str]) -> list[str]:
    return [word for phrase in phrases for word in words_to_look_up(phrase, ()).values()]


def common_pairs(task: Benchmark, models: Iterable[Scored], name: str) -> Vector:
    """A mask of the pairs that every model scored. A ranked item is kept or left out whole."""
    kept = pd.Series(np.isfinite([scored.similarity for scored in models]).all(axis=0))
    if "item" in task.about:
        kept = kept.groupby(task.about["item"]).transform("all")
    judged = task.about["human"].notna() | task.about["human"].isna().all()
    for subset, rows in kept[judged].groupby(task.about["subset"]):
        needed = min(ENOUGH_PAIRS, max((len(rows) + 1) // 2, 3), len(rows))
        if rows.sum() < needed:
            raise CoverageError(
                f"{name} ({subset}): only {rows.sum()} of {len(rows):,} pairs can be scored, and "
                f"{needed} are needed: check that the model knows the words as they are spelt"
            )
    return kept.to_numpy()


def accounts(task: Benchmark, scored: Scored, kept: Vector, subset: str) -> tuple[float, int, str]:
    """A result's `coverage`, `left_out` and `why`. A cohort or a condition has all the items."""
    subset = subset if subset in scored.coverage else "all"
    lost = (task.about["subset"] == subset).to_numpy() & ~kept
    own = int((lost & np.isnan(scored.similarity)).sum())
    others = "in incomplete items" if "item" in task.about else "unscored by another model"
    counts = {"unscored by the model": own, others: int(lost.sum()) - own}
    why = "; ".join(f"{n:,} {reason}" for reason, n in (counts | dict(task.unread)).items() if n)
    unread_pairs = sum(task.unread.get(reason, 0) for reason in ("empty", "unrated"))
    return scored.coverage[subset], int(lost.sum()) + unread_pairs, why


def _items(task: Benchmark, scored: Scored, kept: Vector) -> pd.DataFrame:
    first, second = list(map(str, task.first)), list(map(str, task.second))
    similarity = np.where(kept, scored.similarity, np.nan)
    table = task.about.assign(phrase1=first, phrase2=second, similarity=similarity)
    if predict := task.only(kept).predict:
        table.loc[kept, "predicted"] = predict(similarity[kept])
    if scored.parameter is not None:
        table["parameter"] = scored.parameter
    return table


def summary(task: Benchmark, scored: Scored, kept: Vector) -> pd.DataFrame:
    by_subset: dict[str, list[tuple]] = {}
    part, similarity = task.only(kept), scored.similarity[kept]
    scores = *part.scores(similarity), *part.further(similarity), *part.measured_yardsticks
    for subset, metric, score, n in scores:
        estimate = score.estimate if isinstance(score, Redrawn) else score
        row = subset, metric, *estimate, n, *accounts(task, scored, kept, subset)
        by_subset.setdefault(subset, []).append(row)
    return pd.DataFrame([row for rows in by_subset.values() for row in rows], columns=COLUMNS[1:])
