"""A phrase's tree and tags: those that it carries, or else found by rule or by the parser."""

from collections.abc import Sequence
from typing import Self

from phrasesim.text.conllu import Parse
from phrasesim.text.spatial import read_spatial
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import Tree, binarize, bracket, locate_words, right_branching


class Phrase(str):
    """Text that carries a tree and a tag for each word. To any other model it is a plain string."""

    tree: "Tree | None"
    tags: Sequence[str]

    def __new__(cls, text: str, tree: "Tree | None" = None, tags: Sequence[str] = ()) -> Self:
        phrase = super().__new__(cls, text)
        phrase.tree, phrase.tags = tree, tags
        return phrase


def from_parse(parse: Parse) -> Phrase:
    words, owners = locate_words(parse)
    return Phrase(" ".join(words), binarize(parse, owners), [parse[i].tag for i in owners])


def tags_of(text: str) -> Sequence[str]:
    """A Penn tag for each word; empty strings where only a parser could tell."""
    if isinstance(text, Phrase) and text.tags:
        return text.tags
    scene = read_spatial(text)
    return scene.tags if scene else [""] * len(tokenize(text))


def tree_of(text: str) -> "Tree | None":
    """A free sentence needs the `parse` extra; a scene phrase or a pair of words does not."""
    if isinstance(text, Phrase) and text.tree is not None:
        return text.tree
    if scene := read_spatial(text):
        return scene.tree()
    if (length := len(tokenize(text))) <= 2:
        return right_branching(0, length)
    from phrasesim.text.parser import load_parser, pipeline_name  # no lesson needs it

    return from_parse(next(load_parser(pipeline_name()).parse([text]))).tree


def bracketed(text: str) -> str:
    """A phrase with its tree written in brackets."""
    tree = tree_of(text)
    return "" if tree is None else bracket(tree, tokenize(text))
