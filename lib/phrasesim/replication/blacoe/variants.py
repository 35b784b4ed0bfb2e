"""The paper's nine models, and their variants under a reading, a check or a control."""

from itertools import product
from typing import NamedTuple

from phrasesim.replication.engine import Choices

#: A space and a composition.
Model = tuple[str, str]

SPACES = ("sds", "dm", "nlm")
COMPOSITIONS = ("sum", "product", "rae")
ORDER_BLIND = ("sum", "product")
NINE: list[Model] = list(product(SPACES, COMPOSITIONS))
#: The role whose vectors are added and multiplied.
ROLES = {"sds": "sds", "dm": "dm", "nlm": "nlm-50"}

# An RAE was trained on its space's headline, and only the NLM's in all three forms.
_SDS, _DM = ([(space, c) for c in ORDER_BLIND] for space in ("sds", "dm"))
#: The models that each option changes.
_CHANGES: dict[str, list[Model]] = {
    "with itself": _SDS,
    "each phrase": _DM,
    "any word": _DM,
    "PPMI": _DM,
    "unfolding": [("nlm", "rae")],
    "hidden": [("nlm", "rae")],
    "random": NINE,
    "none": NINE,
}


class Variant(NamedTuple):
    """One of the nine models, with those of its options that are not the headline's."""

    space: str
    composition: str
    options: tuple[str, ...] = ()

    @property
    def model(self) -> Model:
        return self.space, self.composition

    @property
    def name(self) -> str:
        """As it stands in the results files."""
        return ".".join([*self.model, *self.options])

    def but(self, *options: str) -> "Variant":
        return self._replace(options=self.options + options)


HEADLINE = [Variant(*model) for model in NINE]
HEADLINE_NAMES = [variant.name for variant in HEADLINE]
#: The role of each autoencoder.
AUTOENCODERS = {Variant(space, "rae"): f"rae-{space}" for space in SPACES} | {
    Variant("nlm", "rae", (form,)): f"rae-nlm-{form}" for form in ("unfolding", "hidden")
}


def under(model: Model, choices: Choices) -> Variant:
    """The model with each chosen option that changes it.

    >>> under(("dm", "sum"), {"eq. 2": "with itself", "eq. 8": "any word", "weight": "LMI"}).name
    'dm.sum.any word'
    """
    chosen = [option for option in _CHANGES if option in choices.values()]
    return Variant(*model, tuple(option for option in chosen if model in _CHANGES[option]))


def can_meet(a: Variant, b: Variant) -> bool:
    """Whether some reading, or the control, has both variants among its nine models."""
    both = {option: option for option in a.options + b.options}
    return a.model != b.model and under(a.model, both) == a and under(b.model, both) == b
