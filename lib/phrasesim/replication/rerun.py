"""The whole replication on anyone's materials, beside the shipped one."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from phrasesim.datasets.benchmarks import load_paraphrases, load_phrase_ratings
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.files import check_writable, output_path
from phrasesim.folders import recorded, write_folder
from phrasesim.replication import PAPERS, audit, claims, engine, package_of
from phrasesim.replication.materials import Materials
from phrasesim.report import results

ANSWERS = ["result", "evidence", "ours"]

log = logging.getLogger(__name__)


def replicate(
    use: Mapping[str, Any] | None = None,
    paper: str | None = None,
    out: str | Path | None = None,
) -> pd.DataFrame:
    """Run the audit, and judge every claim. One that lacks any of its cells is `untested`.

    Args:
        use: Your files, by role: `sds`, `dm`, `nlm-50`, `nlm-100`, `rae-sds`, `rae-dm`, `rae-nlm`,
            `rae-nlm-unfolding`, `rae-nlm-hidden`, `mvrnn` or `experiment2`. Vectors may be
            anything that `load_space` takes. Other roles keep the shipped materials.
        paper: `gershman` or `blacoe`; by default both.
        out: A folder for the book's results files, as computed from these materials.

    Returns:
        A row a claim: `id, result, evidence, ours, shipped_result, shipped_evidence,
        shipped_ours, materials, changed`. Where a claim rests on a file of yours, the shipped
        answers are those of one training run under the readings that your materials allow.
    """
    return replicate_on(Materials(use), paper, out)


def check_first(paper: str | None, out: str | Path | None) -> None:
    """Whatever can fail should do so before minutes of work."""
    for name in PAPERS if paper is None else [paper]:
        package_of(name)
    if out is not None:
        if output_path(out) == results.COMMITTED:
            raise InputError(f"{out} holds the shipped results: choose another folder")
        check_writable(output_path(out) / "notes.txt")
    if paper != "gershman":
        load_phrase_ratings(), load_paraphrases()


def replicate_on(materials: Materials, paper: str | None, out: str | Path | None) -> pd.DataFrame:
    check_first(paper, out)
    papers = PAPERS if paper is None else [paper]
    tables: dict[str, pd.DataFrame] = {}
    with threadpool_limits(1):  # as in the book, so that sums have the same order
        for name in papers:
            log.info("auditing %s", name)
            tables |= audit(name, materials)
    for whole, part in results.WHOLES.items():
        parts = [tables.pop(f"{part}_{name}", pd.DataFrame()) for name in papers]
        tables[whole] = pd.concat(parts)

    ours = tables["scorecard"].set_index("id").query("not id.str.contains('.', regex=False)")
    shipped = _on_the_same_terms(tables["specifications"], materials)
    table = ours[ANSWERS].join(shipped.add_prefix("shipped_")).join(ours["materials"]).reset_index()
    differs = [table[name] != table[f"shipped_{name}"] for name in ("result", "evidence")]
    table["changed"] = (differs[0] | differs[1]) & (table["result"] != "untested")
    if out is not None:
        _write(output_path(out), tables, materials.notes)
    for note in materials.notes:
        warnings.warn_explicit(note, PhrasesimWarning, "phrasesim", 0)
    return table


def _on_the_same_terms(specifications: pd.DataFrame, materials: Materials) -> pd.DataFrame:
    """Our answers, so that any difference from the user's is owed to the materials alone.

    The user's come from one training run, and perhaps from fewer readings. So must ours.
    """
    shipped = results.shipped("scorecard").set_index("id")[ANSWERS]
    tables = {file.stem: results.shipped(file.stem) for file in results.COMMITTED.glob("*.csv")}
    for id, theirs in specifications.groupby("id") if len(specifications) else ():
        claim = claims.declared()[id]
        if not claims.is_on_own_materials(claim, materials):
            continue
        measure = package_of(results.PAPERS[id[0]]).MEASURES[id]
        readings = engine.readings_of(claim, measure, [tables])
        readings = [r for r in readings if claims.choices_text(r) in set(theirs["choices"])]
        answers, in_the_book = engine.answers(claim, readings), tuple(shipped.loc[id].iloc[:2])
        if answers != in_the_book:
            materials.note(
                f"The book gives {id} as {', '.join(in_the_book)}. On your terms, with one "
                f"training run and the same readings, our materials give {', '.join(answers)}."
            )
            shipped.loc[id, ["result", "evidence"]] = answers
    return shipped


def _write(folder: Path, tables: Mapping[str, pd.DataFrame], notes: list[str]) -> None:
    files = {f"{name}.csv": results.to_csv(table) for name, table in tables.items() if len(table)}
    files["notes.txt"] = "".join(f"{note}\n" for note in notes)
    # A folder that has these two and no record holds an earlier release's run.
    is_a_run = all((folder / name).is_file() for name in ("scorecard.csv", "notes.txt"))
    unrecorded = is_a_run and not recorded(folder, "replication")
    earlier = [file.name for file in folder.glob("*.csv")] if unrecorded else []
    contents = {name: text.encode() for name, text in files.items()}
    write_folder(folder, contents, "replication", earlier, keep=True)
    log.info("wrote %d files to %s", len(files), folder)
