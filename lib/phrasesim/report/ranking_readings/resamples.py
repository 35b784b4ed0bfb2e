"""One bootstrap of a cohort, kept so that hundreds of fits can share it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments import predictions, ranking
from phrasesim.stats import Estimate, Redrawn, interval, redraw


@dataclass(frozen=True, eq=False)
class Resamples:
    """What `ranking.redraw_people_and_items` draws. The last row is the cohort as it is.

    The methods take a model's `guesses` for the cells of `table`: one row, or a row a resample
    for a model that is refitted.
    """

    table: pd.DataFrame
    means: Matrix
    times: Matrix

    @classmethod
    def of(cls, rankings: pd.DataFrame) -> Self:
        table, blocks = ranking.mean_ranks(rankings), []

        def keep(means: Matrix, times: Matrix) -> Vector:
            blocks.append((means, times))
            return means[:, 0]

        ranking.redraw_people_and_items(keep, rankings, table)
        means, times = map(np.vstack, zip(*blocks, strict=True))
        return cls(table, np.nan_to_num(means), times * np.isfinite(means))

    def of_people_alone(self) -> Self:
        return replace(self, times=np.ones_like(self.times))

    def of_items_alone(self) -> Self:
        return replace(self, means=np.tile(self.means[-1], (len(self.means), 1)))

    def of_pairs_alone(self) -> Self:
        """Each of the 120 points is drawn by itself, as if the items did not group them."""
        blocks = []

        def keep(times: Matrix) -> Vector:
            blocks.append(times)
            return times[:, 0]

        redraw(keep, np.arange(self.table.size), resamples=len(self.times) - 1)
        return replace(self.of_items_alone(), times=np.vstack(blocks))

    def fewer(self, count: int) -> Self:
        return replace(self, means=self.means[-count - 1 :], times=self.times[-count - 1 :])

    @cached_property
    def _shares(self) -> Matrix:
        return self.times / self.times.sum(axis=1, keepdims=True)

    @cached_property
    def _weighted_z(self) -> Matrix:
        centred = self.means - np.vecdot(self._shares, self.means)[:, None]
        return self._shares * centred / np.sqrt(np.vecdot(self._shares, centred**2))[:, None]

    def r(self, guesses: Matrix) -> Redrawn:
        """`predictions.redrawn_r`, without its work on people's side."""
        square = np.vecdot(self._shares, guesses**2)
        variance = square - np.vecdot(self._shares, guesses) ** 2
        spread = np.sqrt(np.where(variance > 1e-12 * square, variance, np.nan))
        r = np.vecdot(self._weighted_z, guesses) / spread
        return Redrawn(float(r[-1]), r[:-1])

    def fit(self, guesses: Matrix) -> dict[str, float | str]:
        """`predictions.fit_to_people`."""
        cells = np.atleast_2d(guesses)[-1].reshape(self.table.shape)
        return predictions.describe(pd.DataFrame(cells, *self.table.axes), self.r(guesses))

    def steps(self, guesses: Matrix) -> list[Estimate]:
        """How far each condition's mean lies above the one before, with a paired interval."""
        condition = np.tile(np.eye(self.table.shape[1]), (len(self.table), 1))
        if guesses.ndim == 1:
            totals = self._shares @ (guesses[:, None] * condition)
        else:
            totals = (self._shares * guesses) @ condition
        means = totals / (self._shares @ condition)
        # Rounded, so that a tie is a step of exactly 0.
        return [interval(step[-1], step[:-1]) for step in np.diff(means).round(6).T]

    def weakest_step(self, guesses: Matrix) -> dict[str, float]:
        """The conditions are in order if `step` is above 0, and clearly so if `step_low` is."""
        step, low, high = np.min(self.steps(guesses), axis=0)
        return {"step": step, "step_low": low, "step_high": high}
