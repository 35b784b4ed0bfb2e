"""The rule that decides each claim of Blacoe & Lapata. The book shows the docstrings."""

from phrasesim.report.scorecard.blacoe.evidence import ALL_SPACES, CORPUS, SUBSTITUTED
from phrasesim.report.scorecard.blacoe.paraphrases import b7, b8, b9, b10, b11, b15, b17, b18
from phrasesim.report.scorecard.blacoe.phrases import b3, b4, b5, b6, b16
from phrasesim.report.scorecard.blacoe.pooling import b12
from phrasesim.report.scorecard.blacoe.spaces import b1, b2, b14
from phrasesim.report.scorecard.blacoe.thesis import b13
from phrasesim.report.scorecard.verdicts import Rule

RULES: list[Rule] = [
    *(b1, b2, b3, b4, b5, b6, b7, b8, b9),
    *(b10, b11, b12, b13, b14, b15, b16, b17, b18),
]

__all__ = [
    "ALL_SPACES",
    "CORPUS",
    "RULES",
    "SUBSTITUTED",
    "b1",
    "b2",
    "b3",
    "b4",
    "b5",
    "b6",
    "b7",
    "b8",
    "b9",
    "b10",
    "b11",
    "b12",
    "b13",
    "b14",
    "b15",
    "b16",
    "b17",
    "b18",
]
