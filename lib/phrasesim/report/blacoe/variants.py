"""The choices that Blacoe & Lapata leave open, and the name of a model under each."""

from collections.abc import Mapping
from itertools import product

from phrasesim.datasets import published
from phrasesim.report.labels import label

#: A space and a composition.
Model = tuple[str, str]
Choices = Mapping[str, str]

SPACES = ("sds", "dm", "nlm")
COMPOSITIONS = ("sum", "product", "rae")
NINE: list[Model] = list(product(SPACES, COMPOSITIONS))

#: The first option of each choice is the headline's. `vectors` makes the controls.
OPTIONS = {
    "words": ("lemmas", "forms"),
    "eq. 2": ("without itself", "with itself"),
    "eq. 8": ("all four", "each phrase", "any word"),
    "weight": ("LMI", "PPMI"),
    "RAE": ("plain", "unfolding", "hidden"),
    "split": ("seed 0", "seed 1", "seed 2"),
    "vectors": ("trained", "random", "none"),
}
RANDOM_VECTORS, NO_VECTORS = {"vectors": "random"}, {"vectors": "none"}

# An RAE was trained on its space as shipped, and only the NLM's in all three forms.
_SDS, _DM = ([(space, "sum"), (space, "product")] for space in ("sds", "dm"))
_TOUCHED = {"words": _SDS, "eq. 2": _SDS, "eq. 8": _DM, "weight": _DM, "RAE": [("nlm", "rae")]}


def key(model: Model, choices: Choices) -> tuple[str, ...]:
    """The model, then each option that touches it and is not the headline's.

    >>> key(("dm", "sum"), {"words": "forms", "eq. 8": "any word", "weight": "LMI"})
    ('dm', 'sum', 'any word')
    """
    options = [
        choices[name]
        for name, (headline, *_) in OPTIONS.items()
        if choices.get(name, headline) != headline and model in _TOUCHED.get(name, NINE)
    ]
    return (*model, *options)


def variant(model: Model, choices: Choices) -> str:
    """A model's name in the results files, such as "dm.sum.any word"."""
    return ".".join(key(model, choices))


def crossed(*names: str) -> list[dict[str, str]]:
    """Every way of making these choices, the headline's first."""
    ways = product(*(OPTIONS[name] for name in names))
    return [dict(zip(names, options, strict=True)) for options in ways]


def zero_note(zero_pairs: int) -> str:
    """A warning for a model that has no vector to show for most of MSRPC; otherwise nothing."""
    sizes = published.value("msrpc")
    share = zero_pairs / (sizes["train"] + sizes["test"])
    return f"zero vector in {share:.1%} of pairs" if share > 0.5 else ""


def marked(model: Model, zero_pairs: int) -> str:
    """A model's label, with a dagger if it has a `zero_note`."""
    return label(*model) + (" †" if zero_note(zero_pairs) else "")
