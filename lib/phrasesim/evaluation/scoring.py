"""One model through any benchmarks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.evaluation.catalog import Entry
from phrasesim.evaluation.coverage import Scored, accounts, common_pairs, score_pairs
from phrasesim.evaluation.intake import Settings
from phrasesim.evaluation.selection import FileOrTable, OwnData, Tasks, select, skipping
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.models import Scorer

COLUMNS = ["task", "subset", "metric", "value", "low", "high", "n", "coverage", "left_out", "why"]
#: Every table of pairs starts with these. Its tasks add what else their summaries rest on.
ITEM_COLUMNS = [
    *("task", "subset", "item", "condition", "half"),
    *("phrase1", "phrase2", "human", "similarity"),
]


def evaluate(
    model: Any = None,
    *,
    similarity: Scorer | None = None,
    distance: Scorer | None = None,
    vectors: Any = None,
    compose: Any = None,
    prompt: str | Path | None = None,
    tasks: Tasks = None,
    pairs: FileOrTable | None = None,
    columns: str | Sequence[str | int] | None = None,
    stimuli: FileOrTable | None = None,
    rankings: FileOrTable | None = None,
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
    own = OwnData(pairs, columns, stimuli, rankings, ranking_task, survey, skip_invalid, ids)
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
    for subset, metric, estimate, n in task.only(kept).judge(scored.similarity[kept]):
        row = subset, metric, *estimate, n, *accounts(task, scored, kept, subset)
        by_subset.setdefault(subset, []).append(row)
    return pd.DataFrame([row for rows in by_subset.values() for row in rows], columns=COLUMNS[1:])
