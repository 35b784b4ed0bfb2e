"""Binary trees over the positions of a phrase's words."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import accumulate, groupby
from typing import TypeAlias, TypeVar

from phrasesim.text.conllu import Parse
from phrasesim.text.tokens import WORD, tokenize

Tree: TypeAlias = "int | tuple[Tree, Tree]"
Node = TypeVar("Node")


def fold(tree: Tree, leaf: Callable[[int], Node], combine: Callable[[Node, Node], Node]) -> Node:
    """Compute the root from the leaves up, left before right. Recursion could go too deep."""
    done: list[Node] = []
    waiting: list[Tree | None] = [tree]
    while waiting:
        node = waiting.pop()
        if node is None:  # both children of a node are done
            right = done.pop()
            done[-1] = combine(done[-1], right)
        elif isinstance(node, int):
            done.append(leaf(node))
        else:
            waiting += [None, node[1], node[0]]
    return done[0]


def leaves(tree: Tree) -> list[int]:
    return fold(tree, lambda position: [position], lambda left, right: left + right)


def join(left: "Tree | None", right: "Tree | None") -> "Tree | None":
    """A node over two trees; if one is missing, the other takes the node's place."""
    if left is None:
        return right
    return left if right is None else (left, right)


def right_branching(start: int, stop: int) -> "Tree | None":
    return reduce(lambda tree, leaf: join(leaf, tree), reversed(range(start, stop)), None)


def left_branching(start: int, stop: int) -> "Tree | None":
    return reduce(join, range(start, stop), None)


def prune(tree: Tree, kept: Mapping[int, int]) -> "Tree | None":
    """The tree of the leaves in `kept`, under their new numbers."""
    return fold(tree, kept.get, join)


def bracket(tree: Tree, words: list[str]) -> str:
    """
    >>> bracket((0, (1, 2)), ["a", "red", "apple"])
    '(a (red apple))'
    """
    if len(words) != len(leaves(tree)):  # split at spaces, "dog's" is one word but two leaves
        words = tokenize(" ".join(words))
    return fold(tree, words.__getitem__, lambda left, right: f"({left} {right})")


def to_shape(tree: Tree) -> str:
    """A tree in postfix, without its words: `w` is the next word and `+` joins the last two."""
    return fold(tree, lambda _: "w", lambda left, right: f"{left}{right}+")


def from_shape(shape: str) -> Tree:
    stack: list[Tree] = []
    position = 0
    for symbol in shape:
        if symbol == "w":
            stack.append(position)
            position += 1
        else:
            stack[-2:] = [(stack[-2], stack[-1])]
    return stack[0]


def locate_words(parse: Parse) -> tuple[list[str], list[int]]:
    """The words that `tokenize` finds in a parsed sentence, and the token where each begins."""
    pieces = [token.form + " " * token.space_after for token in parse]
    ends = list(accumulate(map(len, pieces)))
    matches = list(WORD.finditer("".join(pieces)))
    return [m[0].lower() for m in matches], [bisect_right(ends, m.start()) for m in matches]


def binarize(parse: Parse, owners: list[int]) -> "Tree | None":
    """Head-outward: a head takes its right dependents, then its left ones, nearest first.

    Leaves come from `locate_words`, so punctuation drops out. Where arcs cross, a token counts
    as a dependent of the nearest head whose span holds it, which keeps the words in order.
    """
    own: list[Tree | None] = [None] * len(parse)
    for position, owner in enumerate(owners):
        own[owner] = join(own[owner], position)
    heads = [token.head for token in parse]

    def top(token: int, start: int, stop: int) -> int:
        while start <= heads[token] < stop:
            token = heads[token]
        return token

    # Cut each span into the runs of tokens that hang from one of its tokens, widest span first.
    spans = [(0, len(parse))]
    runs: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
    for start, stop in spans:
        runs[start, stop] = []
        tops = {token: top(token, start, stop) for token in range(start, stop)}
        for head, group in groupby(tops, tops.__getitem__):
            tokens = list(group)
            first, end = tokens[0], tokens[-1] + 1
            runs[start, stop].append((first, head, end))
            spans += [(first, head), (head + 1, end)] if head in tokens else [(first, end)]

    def tree_of_run(first: int, head: int, end: int) -> "Tree | None":
        if not first <= head < end:
            return reduce(join, trees[first, end], None)
        tree = reduce(join, trees[head + 1, end], own[head])
        for left in reversed(trees[first, head]):
            tree = join(left, tree)
        return tree

    trees: dict[tuple[int, int], list[Tree | None]] = {}
    for span in reversed(spans):
        trees[span] = [tree_of_run(*run) for run in runs[span]]
    return reduce(join, trees[0, len(parse)], None)
