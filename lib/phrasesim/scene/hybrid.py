"""One model for ordinary and adversarial pairs: an encoder's meanings in the scenes' structure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.models.scorers import pairwise
from phrasesim.scene.context import ContextEncoder
from phrasesim.scene.differences import differences
from phrasesim.scene.edits import Edit
from phrasesim.scene.model import Explanation
from phrasesim.scene.readings import Reading, read_texts
from phrasesim.spaces.modelfile import Record, read_model, read_record
from phrasesim.text.parser import load_parser, pipeline_name

KINDS = (
    "gist",
    *("entity", "action", "attribute", "detail"),
    *("role", "relation", "attachment", "direction", "preposition"),
)
# Benchmarks repeat their sentences. A reading takes about 15 kB.
_REMEMBERED = 10_000
_PAIRS_AT_ONCE = 1000


def edit_size(edit: Edit) -> float:
    """What an edit costs at a weight of 1. A change to a near synonym is almost free."""
    return edit.share * (1 - edit.cosine) ** (2 if edit.kind == "gist" else 3)


@dataclass(frozen=True, eq=False)
class HybridModel:
    """A scorer of pairs: exp(-cost) of the encoder's distance and of the edits between the scenes.

    The less two scenes have in common, the less their edits count, until the encoder alone decides.
    """

    encoder: ContextEncoder
    weights: Mapping[str, float]
    _readings: dict[tuple, Reading] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def load(cls, name: str | Path = "hybrid") -> Self:
        """The shipped weights, or those of a file from `phrasesim train hybrid`."""
        record = read_model(name, "hybrid")[0]
        if not {*KINDS} <= {*record.get("weights", ())}:
            raise InputError(f"{name} is damaged: it lacks some of the hybrid's weights")
        return cls(ContextEncoder(record["settings"]["encoder"]), record["weights"])

    @property
    def record(self) -> Record:
        """What a file of stored scores says of the model that made it."""
        return self.encoder.record | {"parser": load_parser(pipeline_name()).version}

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        costs = []
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            ours, theirs = (self.read(s[start : start + _PAIRS_AT_ONCE]) for s in (first, second))
            costs += [sum(self.compare(a, b).costs) for a, b in zip(ours, theirs, strict=True)]
        return np.exp([-round(cost, 9) for cost in costs])

    def explain(self, first: str, second: str) -> Explanation:
        """The two scenes and the edits behind a score. Its `table()` lists the edits."""
        return self.compare(*self.read([first, second]))

    def compare(self, first: Reading, second: Reading) -> Explanation:
        partners, edits = differences(first, second)
        old, new = first.facing(second).scene, second.facing(first).scene
        nodes = [(i, j) for i, j in partners.items() if i < len(old.nodes) and j < len(new.nodes)]
        costs = [self.weights[edit.kind] * edit_size(edit) for edit in edits]
        return Explanation(old, new, sorted(nodes), edits, costs)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        if len(self._readings) > _REMEMBERED:
            self._readings.clear()
        # A phrase that carries tags may be read otherwise than the same text without them.
        keys = [(text, *getattr(text, "tags", ())) for text in texts]
        new = [key for key in dict.fromkeys(keys) if key not in self._readings]
        readings = read_texts([key[0] for key in new], self.encoder)
        self._readings.update(zip(new, readings, strict=True))
        return [self._readings[key] for key in keys]


def stored_examples() -> pd.DataFrame:
    """A few pairs that the model file keeps, for use without the parser or the encoder.

    first, second, the scene model's score, the encoder's cosine, the hybrid's score, and `edits`:
    the table that `explain` gives.
    """
    rows = []
    for example in read_record("hybrid")["examples"]:
        edits = pd.DataFrame(example["edits"])
        [cosine] = edits.loc[edits["kind"] == "gist", "cosine"]
        score = np.exp(-edits["cost"].sum())
        rows.append(example | {"minilm": cosine, "hybrid": score, "edits": edits})
    return pd.DataFrame(rows)
