"""Phrases like Gershman & Tenenbaum's: one thing in a spatial relation to another."""

import re
from dataclasses import dataclass
from functools import lru_cache

from phrasesim.datasets.relations import SPATIAL, spatial_at
from phrasesim.text.tokens import tokenize, word_set
from phrasesim.text.trees import Tree, join, right_branching

ARTICLES = ("a", "an", "the")

# Words that show a phrase to be more than adjectives and a noun, so that it is left to the parser.
_NO_THING = word_set(
    *ARTICLES,
    "i you he she it we they me him us them who that which there and or but not no",
    "of to with from for into onto is are was were be been am has have had do does did",
    "sat stood lay ran went came got took gave ate flew swam slept hung grew threw held",
    "put made said wrote drove rode met kept found bought brought caught fought",
)
_PAST = re.compile(r"\w\w[^eb]ed$|bbed$")
_PLURAL = re.compile(r".*[^su]s|men|women|children|people")
_POSTURES = word_set(
    "sits sitting stands standing lies lying walks walking runs running sleeps sleeping plays",
    "playing hangs hanging rides riding jumps jumping rests resting waits waiting",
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
class SpatialPhrase:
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


@lru_cache(1024)
def read_spatial(text: str) -> SpatialPhrase | None:
    """The scene that a phrase describes, or None if it has another form."""
    words = tokenize(text)
    for start in range(1, len(words)):
        if relation := spatial_at(words, start):
            figure = read_thing(words[:start], text)
            if figure and (ground := read_thing(words[start + len(relation) :])):
                return SpatialPhrase(figure, " ".join(relation), ground)
    return None


def read_thing(words: list[str], text: str = "") -> Thing | None:
    """An optional article, up to four attributes and a noun. `text` is a phrase that it begins."""
    article = tuple(word for word in words[:1] if word in ARTICLES)
    rest = words[len(article) :]
    if not 1 <= len(rest) <= 5 or _NO_THING.intersection(rest) or set(rest[1:]) & set(SPATIAL):
        return None
    if text and len(rest) > 1 and _has_verb(rest, article == ("the",), text.rstrip()[-1] in ".?!"):
        return None
    return Thing(article, tuple(rest[:-1]), rest[-1])


def _has_verb(words: list[str], definite: bool, full_stop: bool) -> bool:
    """Whether the words read like "dog barked"; with a full stop, also like "dogs bark"."""
    if words[-1] in _POSTURES or _PAST.search(words[-1]):
        return True
    return full_stop and (
        len(words) > 3
        or any(map(_PLURAL.fullmatch, words))
        or any(word.endswith(("ed", "ing")) and len(word) > 5 for word in words[1:])
        or (definite and words[-1] in ("saw", "rose", "fell"))
    )
