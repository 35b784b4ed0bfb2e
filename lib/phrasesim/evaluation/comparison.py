"""Several models on the same pairs, each with its paired difference from the first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t
from statsmodels.stats.multitest import multipletests

from phrasesim.arrays import Vector
from phrasesim.errors import InputError, PhrasesimError
from phrasesim.evaluation.catalog import Entry, names_a_judge
from phrasesim.evaluation.compositions import names_a_composition
from phrasesim.evaluation.intake import Settings, takes_lists
from phrasesim.evaluation.scoring import Scored, accounts, common_pairs, score_pairs, summary
from phrasesim.evaluation.selection import Tasks, own_tasks, select, skipping
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.files import atomic, check_writable, output_path
from phrasesim.stats import Redrawn

COLUMNS = [
    *("task", "subset", "metric", "model", "value", "low", "high"),
    *("difference", "difference_low", "difference_high", "p"),
    *("n", "coverage", "left_out", "why"),
]
PLOT_FORMATS = (".png", ".svg", ".pdf")


def compare(
    models: Mapping[str, Any] | Sequence[str],
    *,
    prompt: str | Path | None = None,
    tasks: Tasks = None,
    measure: str = "cosine",
    plot: str | Path | None = None,
    batch_size: int = 64,
    progress: bool = False,
    **own: Any,
) -> pd.DataFrame:
    """Test two or more models on the pairs that all can score. Other arguments are `evaluate`'s.

    Args:
        models: A label for each model, or a list of names, each `"MODEL"` or `"LABEL=MODEL"`. A
            model is an encoder, a scorer for which higher is more similar, word vectors to be
            summed, a name, or a dict of `evaluate`'s arguments, such as `{"distance": f}`.
        plot: A `.png`, `.svg` or `.pdf` file to draw the result in.
        own: `pairs`, `stimuli` and `rankings`, and the arguments that say how to read them.

    Returns:
        A table of `task`, `subset`, `metric`, `model`, `value`, `low`, `high`, `difference`,
        `difference_low`, `difference_high` and `p`. A difference is the model's value minus the
        first model's, under the same bootstrap draws. `p` is two-sided, from the difference over
        its bootstrap standard error, with Holm's correction for all the differences in the table.
        `n`, `coverage`, `left_out` and `why` follow, as in `evaluate`.
    """
    entries = _entries(models, prompt)
    settings = Settings(measure, batch_size, progress)
    if plot is not None:
        given = [value for entry in entries.values() for value in vars(entry).values()]
        _check_plot(output_path(plot), [*given, *own.values()])
    chosen, optional = select(tasks, own_tasks(**own))

    # One model is in memory at a time. A task that one cannot do is left out for all.
    scores: dict[str, dict[str, Scored]] = {task: {} for task in chosen}
    for name, entry in entries.items():
        with _naming(name):
            tested = entry.load(chosen, settings)
        for task in list(scores):
            with skipping(task, optional), _naming(name):
                scores[task][name] = score_pairs(tested, chosen[task], f"{name} on {task}")
                common_pairs(chosen[task], scores[task].values(), task)
                continue
            del scores[task]
        del tested

    rows, summaries = [], []
    for task, by_model in scores.items():
        kept = common_pairs(chosen[task], by_model.values(), task)
        rows += [(task, *row) for row in _differences(chosen[task], by_model, kept)]
        if plot is not None:  # for the human ceiling
            summaries.append(summary(chosen[task], by_model[name], kept).assign(task=task))
    table = pd.DataFrame(rows, columns=COLUMNS)
    tests = table["p"].notna()
    if tests.any():
        table.loc[tests, "p"] = multipletests(table["p"][tests], method="holm")[1]
    if plot is not None:
        _save_figure(table, pd.concat(summaries), Path(plot))
    return table


def _entries(models: Mapping[str, Any] | Sequence[str], prompt: Any) -> dict[str, Entry]:
    if not isinstance(models, Mapping):
        if not isinstance(models, list | tuple) or not all(isinstance(m, str) for m in models):
            raise InputError("give the models as {name: model}, or as a list of their names")
        labelled, models = map(_labelled, models), {}
        for name, model in labelled:
            if name in models:
                raise InputError(f"the model {name} is named twice")
            models[name] = model
    if len(models) < 2:
        raise InputError("a comparison needs two models or more; evaluate tests one")
    if prompt is not None and not any(map(names_a_judge, models.values())):
        raise InputError("a prompt needs a model of the form judge:NAME")
    entries = {}
    for name, model in models.items():
        with _naming(name):
            entries[str(name)] = _entry(model, prompt)
    return entries


def _labelled(text: str) -> tuple[str, str]:
    """A model's label, and the model. An equals sign in a parameter or a path marks no label.

    >>> _labelled("Ours=dilation=4:sds"), _labelled("dilation=4:sds")[0]
    (('Ours', 'dilation=4:sds'), 'dilation=4:sds')
    """
    prefix, _, rest = text.partition(":")
    name, equals, model = text.partition("=")
    is_path = any(output_path(path).exists() for path in (text, rest) if "=" in path)
    is_parameter = names_a_composition(prefix) and re.match(r"[-+.\d]+:", model)
    if not equals or is_path or is_parameter:
        return text, text
    if not name.strip() or not model.strip():
        raise InputError(f"{text} should be NAME=MODEL, with a label and a model")
    return name.strip(), model.strip()


def _entry(model: Any, prompt: Any) -> Entry:
    if isinstance(model, str | Path):
        return Entry(model, prompt=prompt if names_a_judge(model) else None)
    if isinstance(model, dict) and model.keys() <= {field.name for field in fields(Entry)}:
        return Entry(**model)
    if hasattr(model, "encode"):
        return Entry(model)
    if callable(model) and not hasattr(model, "vocab"):  # a spaCy pipeline can be called too
        return Entry(model) if takes_lists(model, 1) else Entry(similarity=model)
    return Entry(vectors=model)


@contextmanager
def _naming(model: str) -> Iterator[None]:
    """Say which of the models an error is about, and word `evaluate`'s advice for `compare`."""
    try:
        yield
    except PhrasesimError as error:
        message = str(error)
        for kind in ("similarity", "distance"):
            message = message.replace(f"pass it as {kind}=", f"pass it as {{{kind!r}: model}}")
        if "/" not in str(model) or model not in message:  # a path is named by its own errors
            message = f"{model}: {message}"
        raise type(error)(message) from error


def _differences(task: Benchmark, models: dict[str, Scored], kept: Vector) -> Iterator[tuple]:
    """For each of a task's metrics, a row a model."""
    part = task.only(kept)
    scores = [list(part.scores(scored.similarity[kept])) for scored in models.values()]
    for of_metric in zip(*scores, strict=True):
        first = of_metric[0][2]
        for name, (subset, metric, score, n) in zip(models, of_metric, strict=True):
            gap = score - first
            test = [np.nan] * 4 if score is first else [*gap.estimate, _p_value(gap, n)]
            counts = accounts(task, models[name], kept, subset)
            yield subset, metric, name, *score.estimate, *test, n, *counts


def _p_value(gap: Redrawn, n: int) -> float:
    # Counting replicates beyond 0 would give nothing under 2/1000, too coarse to correct.
    replicates = gap.replicates[np.isfinite(gap.replicates)]
    if np.isnan(gap.value) or len(replicates) < 2:
        return np.nan
    standard_error = max(replicates.std(ddof=1), 1e-12)
    return float(2 * t.sf(abs(round(gap.value, 12)) / standard_error, n - 1))


def _check_plot(plot: Path, inputs: list[Any]) -> None:
    """Refuse before the models run, which may take long."""
    names = [str(given) for given in inputs if isinstance(given, str | Path)]
    if plot.suffix.lower() not in PLOT_FORMATS or plot.is_dir():
        raise InputError(f"the figure {plot} must be a file that ends in {', '.join(PLOT_FORMATS)}")
    check_writable(plot, [part for name in names for part in (name, name.partition(":")[2])])


def _save_figure(table: pd.DataFrame, summaries: pd.DataFrame, path: Path) -> None:
    from phrasesim.report.bench import ceilings
    from phrasesim.report.plots.comparison import save_differences

    with atomic(path, lambda file: b"matplotlib.org" in file.read_bytes()) as scratch:
        save_differences(table, scratch, path.suffix[1:].lower(), ceilings(summaries))
