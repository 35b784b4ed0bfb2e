"""The audit of Gershman & Tenenbaum: its results tables, and a measure for each claim."""

import logging
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from phrasesim.datasets.rankings import COHORTS, load_cohort, load_ratings
from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.replication import claims
from phrasesim.replication.gershman import distance, further, people, regression
from phrasesim.replication.gershman.lineups import headline, lineups
from phrasesim.replication.gershman.measures import MEASURES
from phrasesim.replication.materials import RUN_COLUMNS, Materials

__all__ = ["MEASURES", "judge_experiment2", "runs"]

log = logging.getLogger(__name__)


def judge_experiment2(path: str | Path) -> pd.Series:
    """The scorecard's row for the one claim that these rankings bear on."""
    materials = Materials({"experiment2": path})
    found = people.experiment2(materials, {name: load_cohort(name) for name in COHORTS})
    return claims.judge({"G9": MEASURES["G9"]}, [found], materials)[0].iloc[0]


def _trained_in(run: Materials, tables: dict[str, pd.DataFrame]) -> Iterator[tuple]:
    """Rows of `training_runs`, for the headline models that this run is the first to have."""
    is_headline = "vectors == 'NLM' and tree == 'standard' and rae == 'unfolding'"
    by_distance = tables["ranking_readings"].query(f"{is_headline} and distance == 'euclidean'")
    fitted = tables["ranking_bilinear_readings"].query(is_headline)
    fits = pd.concat(
        [
            by_distance.assign(method="distance"),
            fitted.assign(method="bilinear_" + fitted["left_out"]),
        ]
    )
    roles = {"rae": "rae-nlm-unfolding", "mvrnn": "mvrnn"}
    for fit in fits.itertuples():
        if run.is_new(roles.get(fit.model, "nlm-100")):
            yield fit.model, run.run, "ranking", f"{fit.method}.r", fit.r
            yield fit.model, run.run, "ranking", f"{fit.method}.step", fit.step


def _of_run(tables: dict[str, pd.DataFrame], run: int) -> dict[str, pd.DataFrame]:
    return {
        name: table[table["run"] == run].drop(columns="run") if "run" in table else table
        for name, table in tables.items()
    }


def runs(materials: Materials) -> list[dict[str, pd.DataFrame]]:
    """The tables of each training run."""
    cohorts, ratings = {name: load_cohort(name) for name in COHORTS}, load_ratings()
    log.info("people's rankings, and the counts of edits")
    found = people.experiment2(materials, cohorts) | people.tables(cohorts, ratings)
    if not materials.covers("ranking", paper_stimuli()["phrase"], "nlm-100"):
        return [found]
    models = lineups(materials)
    log.info("the models' ranks by distance")
    found |= distance.tables(models, cohorts, ratings)
    log.info("the bilinear regressions")
    found |= regression.tables(models, cohorts)
    log.info("the regressions that the paper left for further work")
    vectors = regression.vectors_of(headline(models))
    found["ranking_regressions"] = further.run(vectors, {"2015": cohorts["2015"]})

    edits = found["edit_fits"].query("cohort != 'ratings' and model != 'condition_means'")
    fits = pd.concat([found["ranking_distance"], found["ranking_bilinear"], edits])
    columns = ["model", "space", "distance", "method", "cohort", *"MPAN", "r", "low", "high"]
    found["ranking_models"] = fits[columns].fillna(
        {"space": "none", "distance": "none", "method": "distance"}
    )

    every_run = [materials, *materials.further_runs("nlm-100")]
    tables = [_of_run(found, run.run) for run in every_run]
    rows = [row for run in every_run for row in _trained_in(run, tables[run.run])]
    tables[0]["training_runs_gershman"] = pd.DataFrame(rows, columns=RUN_COLUMNS)
    return tables
