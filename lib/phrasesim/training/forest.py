"""The corpus's binarised trees, as batches of constituents for the networks."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.benchmarks import load_paraphrases
from phrasesim.errors import InputError
from phrasesim.spaces.space import Space
from phrasesim.spaces.syntax import write_syntax
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.phrases import from_parse
from phrasesim.text.trees import to_shape
from phrasesim.training.encoding import encode_corpus
from phrasesim.training.parsing import from_parses, read_parses
from phrasesim.training.workspace import Workspace

HELD_OUT_EVERY = 10


class Batch(NamedTuple):
    """Constituents padded to one width. Slots number the words first, then the nodes above."""

    words: Matrix  # constituent x word: a row of the space
    children: Matrix  # constituent x node x 2: slots, children before parents
    sizes: Vector  # how many of the words are real


@dataclass(frozen=True)
class Forest:
    """Every node of many trees, in postfix order, so that a constituent is a run of nodes."""

    words: Vector
    starts: Vector
    sizes: Vector
    left_sizes: Vector

    @classmethod
    def grow(cls, lines: Iterable[str], space: Space) -> Self:
        """From lines of shape, words and tags. Words without a vector are pruned."""
        words: list[int] = []
        nodes = []
        for line in lines:
            shape, text, tags = line.split("\t")
            rows = map(space.row, text.split(" "), tags.split(" "))
            stack: list[int] = []
            for symbol in shape:
                if symbol == "w":
                    row = next(rows)
                    words.extend([] if row is None else [row])
                    stack.append(int(row is not None))
                    continue
                right, left = stack.pop(), stack.pop()
                if left and right:
                    nodes.append((len(words) - left - right, left + right, left))
                stack.append(left + right)
        return cls(np.array(words, np.int32), *np.array(nodes, np.int32).reshape(-1, 3).T)

    def batch(self, roots: Vector, width: int) -> Batch:
        """The constituents under `roots`, none of which has more than `width` words."""
        start, size = self.starts[roots, None], self.sizes[roots, None]
        first = roots[:, None] - size + 2
        nodes = np.minimum(first + np.arange(width - 1), roots[:, None])
        left_size = self.left_sizes[nodes]
        right_size = self.sizes[nodes] - left_size
        offset, slot = self.starts[nodes] - start, width + nodes - first
        left = np.where(left_size == 1, offset, slot - right_size)
        right = np.where(right_size == 1, offset + left_size, slot - 1)
        words = self.words[start + np.minimum(np.arange(width), size - 1)]
        return Batch(words, np.stack([left, right], axis=-1).astype(np.int32), size[:, 0])


def _tree_lines(shard: bytes) -> bytes:
    phrases = map(from_parse, read_parses(shard))
    lines = (
        f"{to_shape(p.tree)}\t{p}\t{' '.join(p.tags)}\n" for p in phrases if p.tree is not None
    )
    return "".join(lines).encode()


def forests(workspace: Workspace, space: Space, max_words: int) -> tuple[Forest, Forest]:
    """Training trees, and every tenth sentence's held out."""
    needed = len(encode_corpus(workspace, max_words).shards)
    shards = from_parses(workspace, "trees", _tree_lines, needed)
    lines = [line for shard in shards for line in shard.read_bytes().decode().split("\n")[:-1]]
    held_out = Forest.grow(lines[::HELD_OUT_EVERY], space)
    del lines[::HELD_OUT_EVERY]
    training = Forest.grow(lines, space)
    if not (training.sizes.size and held_out.sizes.size):
        raise InputError(f"the corpus has too few sentences with words of the {space.name} space")
    return training, held_out


def parse_paraphrases(path: Path) -> None:
    """Store the trees and tags of MSRPC's sentences, made just as the training trees are."""
    sentences = list(dict.fromkeys(load_paraphrases()[["sentence1", "sentence2"]].to_numpy().flat))
    parser = load_parser(pipeline_name())
    parsed = dict(zip(sentences, map(from_parse, parser.parse(sentences)), strict=True))
    write_syntax(path, {"settings": {"parser": parser.version}}, parsed)
