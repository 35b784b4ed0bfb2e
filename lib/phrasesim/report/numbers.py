"""How a number is written for a reader."""

import numpy as np
import pandas as pd


def written(value: object, digits: int = 3) -> str:
    """A float is rounded and gets a true minus sign; anything else stays as it was typed.

    >>> written(-0.7916, 2), written(20240123), written(float("nan"))
    ('−0.79', '20240123', '–')
    """
    if not isinstance(value, float | np.floating):
        return format(value)
    if np.isnan(value):
        return "–"
    return f"{value:z.{digits}f}".replace("-", "−")


def in_prose(value: object) -> str:
    """Like `written`, but a long whole number in a sentence is a count, and has its commas."""
    if isinstance(value, int | np.integer) and abs(int(value)) >= 10_000:
        return f"{value:,}"
    return written(value)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else written(float(p))


def with_interval(
    table: pd.DataFrame, value: str, low: str = "low", high: str = "high", digits: int = 2
) -> pd.Series:
    """A column of text such as "0.41 [0.30, 0.52]"."""
    cells = table[[value, low, high]].map(written, digits=digits)
    return cells[value] + " [" + cells[low] + ",\u00a0" + cells[high] + "]"
