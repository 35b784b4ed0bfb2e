"""Phrases like Gershman & Tenenbaum's: one thing in a spatial relation to another."""

from dataclasses import dataclass

from phrasesim.datasets.stimuli import CONVERSES
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import Tree, join, right_branching

ARTICLES = ("a", "an", "the")

_SYMMETRIC = ("beside", "next to", "near", "by", "opposite")
_RELATIONS = sorted(
    (relation.split() for relation in (*CONVERSES, *_SYMMETRIC, "in", "inside", "outside")),
    key=len,
    reverse=True,
)


@dataclass(frozen=True)
class Thing:
    article: tuple[str, ...]
    attributes: tuple[str, ...]
    noun: str

    @property
    def tags(self) -> list[str]:
        return ["DT"] * len(self.article) + ["JJ"] * len(self.attributes) + ["NN"]


@dataclass(frozen=True)
class Scene:
    """The figure is located with respect to the ground."""

    figure: Thing
    relation: str
    ground: Thing

    @property
    def tags(self) -> list[str]:
        return self.figure.tags + ["IN"] * len(self.relation.split()) + self.ground.tags

    def tree(self, attach_left: bool = False) -> "Tree | None":
        """`((a (young woman)) ((in (front of)) (an (old man))))`.

        With `attach_left`, the preposition joins the first noun phrase instead.
        """
        first, last = len(self.figure.tags), len(self.tags) - len(self.ground.tags)
        figure, relation = right_branching(0, first), right_branching(first, last)
        ground = right_branching(last, len(self.tags))
        if attach_left:
            return join(join(figure, relation), ground)
        return join(figure, join(relation, ground))


def read_scene(text: str) -> Scene | None:
    """The scene that a phrase describes, or None if it has another form."""
    words = tokenize(text)
    for start in range(1, len(words)):
        for relation in _RELATIONS:
            if words[start : start + len(relation)] == relation:
                figure, ground = _thing(words[:start]), _thing(words[start + len(relation) :])
                return Scene(figure, " ".join(relation), ground) if figure and ground else None
    return None


def _thing(words: list[str]) -> Thing | None:
    article = tuple(word for word in words[:1] if word in ARTICLES)
    rest = words[len(article) :]
    if not 1 <= len(rest) <= 3 or set(rest) & set(ARTICLES):
        return None
    return Thing(article, tuple(rest[:-1]), rest[-1])
