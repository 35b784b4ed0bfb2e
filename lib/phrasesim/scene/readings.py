"""A text as the hybrid reads it: a scene in which every word has its vector in context."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.scene.context import Context
from phrasesim.scene.graphs import (
    NEGATION,
    Link,
    Node,
    SceneGraph,
    graph_as_said,
    graph_by_rule,
    with_converse_verbs,
)
from phrasesim.scene.lexicon import CONVERSE_VERBS, MODALS
from phrasesim.spaces.space import unit_length
from phrasesim.text.conllu import Parse
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.spatial import ARTICLES
from phrasesim.text.tokens import tokenize

#: The role of the link from a thing to a word that describes it.
ATTRIBUTE = "attribute"
#: A longer text gets no scene, and so is left to the encoder.
MOST_WORDS = 80


@dataclass(frozen=True, eq=False)
class Reading:
    """`vectors` and `places` have a row for each node of `flat`. A place counts along the text."""

    text: str
    gist: Vector
    scene: SceneGraph
    vectors: Matrix
    places: Vector
    is_doubtful: bool

    @property
    def flat(self) -> SceneGraph:
        return flattened(self.scene)

    @property
    def negations(self) -> int:
        return self.scene.words.count(NEGATION)

    def facing(self, other: "Reading") -> Self:
        """With buying turned into selling, if the other text speaks of selling and not buying."""
        theirs = {node.word for node in other.scene.nodes}
        verbs = [
            verb
            for verb, (converse, _) in CONVERSE_VERBS.items()
            if converse in theirs and verb not in theirs
        ]
        return replace(self, scene=with_converse_verbs(self.scene, verbs))


def flattened(scene: SceneGraph) -> SceneGraph:
    """Each attribute as a node of its own, after the others, so that it too can move."""
    nodes, links = [node._replace(attributes=()) for node in scene.nodes], list(scene.links)
    for number, node in enumerate(scene.nodes):
        for word in dict.fromkeys(node.attributes):
            if word != NEGATION:
                links.append(Link(number, ATTRIBUTE, len(nodes)))
                nodes.append(Node(word))
    return SceneGraph(tuple(nodes), tuple(links))


def read_texts(
    texts: Sequence[str], encode: Callable[[Sequence[str]], list[Context]]
) -> list[Reading]:
    scenes = {text: _without_parser(text) for text in texts}
    free = [text for text, scene in scenes.items() if scene is None]
    parses = dict(zip(free, load_parser(pipeline_name()).parse(free), strict=True)) if free else {}
    readings = []
    for text, context in zip(texts, encode(texts), strict=True):
        scene = scenes[text] or graph_as_said(parses[text])
        readings.append(_reading(text, scene, parses.get(text), context))
    return readings


def _without_parser(text: str) -> SceneGraph | None:
    words = tokenize(text)
    if len(words) > MOST_WORDS:
        return SceneGraph(())
    # The rule would take "must sign" for a kind of sign.
    return None if words and words[0] in MODALS else graph_by_rule(text)


def _reading(text: str, scene: SceneGraph, parse: Parse | None, context: Context) -> Reading:
    """Find each of the scene's words in the text. Its second mention is its second occurrence."""
    forms = [token.form.lower() for token in parse] if parse else tokenize(text)
    lemmas = [token.lemma for token in parse] if parse else forms
    occurrences = defaultdict(list)
    for place, spellings in enumerate(zip(forms, lemmas, strict=True)):
        for spelling in set(spellings):
            occurrences[spelling].append(place)

    nodes = flattened(scene).nodes
    vectors, places = np.zeros((len(nodes), len(context.gist)), np.float32), []
    for number, node in enumerate(nodes):
        left = occurrences[node.word]
        places.append(left.pop(0) if len(left) > 1 else left[0])
        for word in tokenize(forms[places[-1]]):
            vectors[number] += context.words.get(word, 0)
    doubtful = _is_headline(text, parse)
    return Reading(text, context.gist, scene, unit_length(vectors), np.array(places), doubtful)


def _is_headline(text: str, parse: Parse | None) -> bool:
    """Whether a verb may have been run into a compound noun, as in "Police arrest man in Rome"."""
    if text.rstrip().endswith("."):
        return False
    if parse is None:
        return text[:1].isupper() and not set(ARTICLES).intersection(tokenize(text))
    has_verb = any(token.head < 0 and token.tag.startswith("VB") for token in parse)
    return not has_verb and any(token.dep == "compound" for token in parse)
