"""All of a paraphrase corpus composed at once: what `Composer` gives, some ten times as fast."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments import paraphrase
from phrasesim.models import RAE, Composer, Encoder
from phrasesim.spaces import Space
from phrasesim.spaces.space import unit_length
from phrasesim.text.phrases import tags_of, tree_of
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import fold

_ABSENT = -1


class Batch:
    """The sentences of `task`, tokenised once, so that a model costs a few matrix products.

    Sums are in single precision, as the classifier's features are anyway.
    Words are looked up token by token, which suits the shipped spaces: they hold no compounds.
    """

    def __init__(self, task: paraphrase.SentencePairs) -> None:
        self.task, self._sentences = task, task.first + task.second
        numbers: dict[tuple[str, str], int] = {}
        tokens, lengths = [], []
        for sentence in self._sentences:
            words = tokenize(sentence)
            lengths.append(len(words))
            for tagged in zip(words, tags_of(sentence), strict=True):
                tokens.append(numbers.setdefault(tagged, len(numbers)))
        self._types, self._tokens = list(numbers), np.array(tokens)
        self._lengths = np.array(lengths)
        self._sentence_of = np.repeat(np.arange(len(lengths)), lengths)
        # A sentence's nodes are its words, then the nodes above them. An empty one has a blank.
        self._starts = np.cumsum([0, *np.maximum(2 * self._lengths - 1, 1)])

    @property
    def words(self) -> set[str]:
        return {word for word, _ in self._types}

    def features(self, encode: Encoder) -> paraphrase.Blocks:
        """As `paraphrase.pair_features`, which is left to handle any other kind of encoder."""
        match encode:
            case Composer(composition="sum"):
                vectors = self._sums(encode)
            case Composer(composition="product"):
                vectors = self._products(encode)
            case Composer(composition=RAE() as rae) if len(rae.layers[-1][1]) == encode.space.dim:
                nodes, holder = self._nodes(encode, rae)
                vectors = nodes[holder[self._starts[1:] - 1]]
            case _:
                return paraphrase.pair_features(encode, self.task)
        first, second = np.split(vectors, 2)
        return paraphrase.features_of(first, second, self.task)

    def coverage(self, composer: Composer) -> float:
        """As `Composer.coverage` of the first sentences."""
        is_stop = np.array([word in composer.stop_words for word, _ in self._types])
        counted = ~is_stop[self._tokens] & (self._sentence_of < len(self.task.first))
        return float(np.mean(self._rows(composer)[counted] != _ABSENT))

    def node_distances(self, space: Space, rae: RAE) -> list[Matrix]:
        """As `pooling.node_distances`, for every pair."""
        nodes, holder = self._nodes(Composer(space, rae), rae)
        is_kept = holder == np.arange(len(holder))
        nodes = unit_length(nodes[:-1])
        trees = [nodes[start:end][is_kept[start:end]] for start, end in pairwise(self._starts)]
        pairs = len(self.task.first)
        return [cdist(a, b) for a, b in zip(trees[:pairs], trees[pairs:], strict=True)]

    def _rows(self, composer: Composer) -> Vector:
        """Each token's row in the space."""
        rows = []
        for word, tag in self._types:
            row = None if word in composer.stop_words else composer.space.row(word, tag)
            rows.append(_ABSENT if row is None else row)
        return np.array(rows)[self._tokens]

    def _bags(self, composer: Composer) -> tuple[sparse.csr_array, Matrix]:
        """How often each sentence has each word, and those words' vectors."""
        rows = self._rows(composer)
        known = rows != _ABSENT
        used, columns = np.unique(rows[known], return_inverse=True)
        cells = np.ones(len(columns), np.float32), (self._sentence_of[known], columns)
        bags = sparse.csr_array(cells, shape=(len(self._sentences), len(used)))
        return bags, composer.space.matrix[used].astype(np.float32, copy=False)

    def _sums(self, composer: Composer) -> Matrix:
        bags, vectors = self._bags(composer)
        return bags @ vectors

    def _products(self, composer: Composer) -> Matrix:
        """Each product's direction, as a sum of logarithms."""
        bags, vectors = self._bags(composer)
        with np.errstate(divide="ignore"):
            logs = bags @ np.log(np.abs(vectors))
        logs[bags.sum(axis=1) == 0] = -np.inf
        peaks = logs.max(axis=1, keepdims=True)
        logs -= np.where(np.isfinite(peaks), peaks, 0)
        products = np.exp(logs, out=np.zeros(logs.shape, np.float32), where=logs > -np.inf)
        if vectors.min(initial=0) < 0:
            products *= 1 - 2 * (bags @ (vectors < 0) % 2)
        return products

    @cached_property
    def _levels(self) -> list[Matrix]:
        """For each height from the lowest: the parents, their left and their right children."""
        heights: list[int] = []
        levels: dict[int, list[int]] = defaultdict(list)

        def number(left: int, right: int) -> int:
            height, parent = 1 + max(heights[left], heights[right]), len(heights)
            heights.append(height)
            levels[height] += parent, left, right
            return parent

        for sentence, length in zip(self._sentences, self._lengths.tolist(), strict=True):
            start = len(heights)
            heights += [0] * max(length, 1)
            if (tree := tree_of(sentence)) is not None:
                fold(tree, start.__add__, number)
        return [np.reshape(levels[height], (-1, 3)).T for height in sorted(levels)]

    def _nodes(self, composer: Composer, rae: RAE) -> tuple[Matrix, Vector]:
        """Every node's vector, and the node that holds each node's vector.

        A parent that lost a child is held by the other one. The last vector is zero, for a node
        with no word left.
        """
        rows, vectors = self._rows(composer), composer.space.matrix.astype(np.float32)
        before = np.cumsum(self._lengths) - self._lengths
        leaves = np.arange(len(rows)) + (self._starts[:-1] - before)[self._sentence_of]
        leaves, rows = leaves[rows != _ABSENT], rows[rows != _ABSENT]

        nodes = np.zeros((self._starts[-1] + 1, composer.space.dim), np.float32)
        nodes[leaves] = (unit_length(vectors) if rae.unit_inputs else vectors)[rows]
        holder = np.full(self._starts[-1], _ABSENT)
        holder[leaves] = leaves
        layers = [(w.astype(np.float32), b.astype(np.float32)) for w, b in rae.layers]
        network = replace(rae, layers=layers)
        for parents, left_children, right_children in self._levels:
            left, right = holder[left_children], holder[right_children]
            both = (left != _ABSENT) & (right != _ABSENT)
            holder[parents] = np.where(both, parents, np.maximum(left, right))
            nodes[parents[both]] = network.parent(nodes[left[both]], nodes[right[both]])
        return nodes, holder
