"""A phrase or sentence as a scene: entities and actions, their attributes, and their links."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from phrasesim.datasets.relations import SPATIAL, spatial_at
from phrasesim.scene.lexicon import CONVERSE_VERBS, MUTUAL_VERBS, QUANTITIES
from phrasesim.text.conllu import Parse
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.phrases import Phrase
from phrasesim.text.spatial import ARTICLES, read_spatial, read_thing
from phrasesim.text.tokens import WORD, tokenize

ROLES = ("agent", "patient", "recipient")
NEGATION = "not"

_ROLE_OF = {
    **dict.fromkeys(("nsubj", "csubj"), "agent"),
    **dict.fromkeys(("dobj", "nsubjpass", "csubjpass", "attr", "ccomp", "xcomp"), "patient"),
    **{"dative": "recipient", "poss": "of", "oprd": "as", "appos": "as", "npadvmod": "at"},
}
_MODIFIERS = {"amod", "advmod", "compound", "nmod", "nummod", "quantmod", "acomp", "prt", "det"}
_SILENT = {"punct", "aux", "auxpass", "cc", "case", "mark", "expl", "preconj"}
_RELATIVE = ("WDT", "WP")


class Node(NamedTuple):
    word: str
    is_action: bool = False
    attributes: tuple[str, ...] = ()


class Link(NamedTuple):
    """Read "`head` `role` `dependent`": chase agent dog, or cup on table."""

    head: int
    role: str
    dependent: int


@dataclass(frozen=True, order=True)
class SceneGraph:
    nodes: tuple[Node, ...]
    links: tuple[Link, ...] = ()

    @property
    def words(self) -> list[str]:
        return [word for node in self.nodes for word in (*node.attributes, node.word)]

    def node(self, number: int) -> Node:
        """An empty node stands for any that is past the last."""
        return self.nodes[number] if number < len(self.nodes) else Node("")

    def name(self, link: Link) -> str:
        return f"{link.role}({self.nodes[link.head].word}, {self.nodes[link.dependent].word})"

    def __str__(self) -> str:
        names = [" ".join([*node.attributes, node.word]) for node in self.nodes]
        return "; ".join([*names, *map(self.name, self.links)])


def read_graphs(texts: Sequence[str], converses: bool = True) -> list[SceneGraph]:
    """Scene phrases and short noun phrases are read by rule; the rest need the parser."""
    graphs = {text: _by_rule(text) for text in texts}
    if free := [text for text, graph in graphs.items() if graph is None]:
        parses = load_parser(pipeline_name()).parse(free)
        graphs |= {t: graph_of(p, converses) for t, p in zip(free, parses, strict=True)}
    return [graphs[text] or SceneGraph(()) for text in texts]


def _by_rule(text: str) -> SceneGraph | None:
    words = tokenize(text)
    if scene := read_spatial(text):
        nodes = (Node(t.noun, False, t.attributes) for t in (scene.figure, scene.ground))
        return SceneGraph(tuple(nodes), (Link(0, scene.relation, 1),))
    if isinstance(text, Phrase) and len(words) == 2 and "".join(text.tags).startswith("VB"):
        return SceneGraph((Node(words[0], True), Node(words[1])), (Link(0, "patient", 1),))
    short = len(words) - (words[:1] in [[article] for article in ARTICLES]) <= 2
    if short and (thing := read_thing(words, text)):
        return SceneGraph((Node(thing.noun, False, thing.attributes),))
    return None if words else SceneGraph(())


def graph_of(parse: Parse, converses: bool = True) -> SceneGraph:
    """Without `converses`, a passive's subject counts as its agent, and buying is not selling."""
    return _Reader(_with_verb(parse), converses).graph()


def _with_verb(parse: Parse) -> Parse:
    """Mend a sentence such as "The nurse shops." that the parser took for one compound noun."""
    parse = list(parse)
    for at, (before, token) in enumerate(pairwise(parse), 1):
        is_root = token.head < 0 and token.tag == "NNS" and parse[-1].form == "."
        if is_root and (before.dep, before.head) == ("compound", at):
            parse[: at - 1] = [
                t._replace(head=at - 1) if t.head == at else t for t in parse[: at - 1]
            ]
            parse[at - 1 : at + 1] = before._replace(dep="nsubj"), token._replace(tag="VBZ")
            parse = [t._replace(dep="dobj") if t[3:5] == (at, "appos") else t for t in parse]
    return parse


class _Reader:
    """Walks down a dependency parse. Nodes are known by their tokens' numbers until the end."""

    def __init__(self, parse: Parse, converses: bool) -> None:
        self._parse, self._converses = parse, converses
        self._children: dict[int, list[int]] = defaultdict(list)
        for number, token in enumerate(parse):
            self._children[token.head].append(number)
        self._attributes: dict[int, list[str]] = {}
        self._links: list[Link] = []

    def graph(self) -> SceneGraph:
        for root in self._children[-1]:
            if WORD.search(self._parse[root].form) or self._children[root]:
                self._nodes(root)
        words = {at: self._parse[at].lemma for at in sorted(self._attributes)}
        links = [self._with_recipient(link) for link in self._links]
        for at in [at for at in words if self._converses and self._is_verb(at)]:
            words[at], roles = CONVERSE_VERBS.get(words[at], (words[at], {}))
            if words[at] in MUTUAL_VERBS:
                has_with = any(link[:2] == (at, "with") for link in links)
                roles = {"with" if has_with else "patient": "agent"}
            links = [Link(h, roles.get(r, r) if h == at else r, d) for h, r, d in links]
        place = {at: number for number, at in enumerate(words)}
        nodes = (Node(w, self._is_verb(at), tuple(self._attributes[at])) for at, w in words.items())
        links = [Link(place[h], role, place[d]) for h, role, d in links if h != d]
        return SceneGraph(tuple(nodes), tuple(dict.fromkeys(links)))

    def _is_verb(self, at: int) -> bool:
        return self._parse[at].tag.startswith("VB")

    def _with(self, at: int, *deps: str) -> list[int]:
        return [child for child in self._children[at] if self._parse[child].dep in deps]

    def _with_recipient(self, link: Link) -> Link:
        """Giving a thing to somebody is giving somebody a thing."""
        has_patient = any(other[:2] == (link.head, "patient") for other in self._links)
        return link._replace(role="recipient") if link.role == "to" and has_patient else link

    def _nodes(self, at: int, subjects: Sequence[int] = ()) -> list[int]:
        """Read a token and all below it. Returns its node and those that "and" joins to it.

        `subjects` stand in for a relative pronoun, or for a verb's unspoken subject.
        """
        token, own = self._parse[at], self._with(at, "nsubj", "nsubjpass")
        if token.tag in _RELATIVE and subjects:
            return list(subjects)
        if token.lemma in QUANTITIES and (counted := self._counted(at)):
            nodes = self._nodes(counted[1])
            self._describe(nodes, token.lemma)
            for child in set(self._children[at]) - {counted[0]}:
                self._attach(child, nodes, nodes, subjects)
            return nodes
        read = {child: self._nodes(child, subjects) for child in own}
        actors = [node for nodes in read.values() for node in nodes] or list(subjects)
        if token.lemma == "be" and not own and (there := self._with(at, "attr")):
            actors = read[there[0]] = self._nodes(there[0])
        # "The cup is on the table" describes the cup, as "a cup on a table" does.
        holders = actors if token.lemma == "be" and actors else [at]
        if holders == [at]:
            self._attributes.setdefault(at, [])
            passive = self._with(at, "auxpass", "agent") or (token.tag, token.dep) == ("VBN", "acl")
            spoken = any(self._parse[child].tag not in _RELATIVE for child in own)
            role = "recipient" if self._with(at, "dobj") else "patient"
            role = role if passive and self._converses else "agent"
            if self._is_verb(at) or spoken:
                self._links += [Link(at, role, actor) for actor in actors]
        joined = []
        for child in self._children[at]:
            if self._parse[child].dep == "conj":
                joined += self._nodes(child, actors if self._is_verb(child) else ())
            elif child not in read:
                self._attach(child, holders, actors if self._is_verb(at) else holders, subjects)
        return holders + joined

    def _attach(self, at: int, heads: list[int], actors: list[int], outer: Sequence[int]) -> None:
        token = self._parse[at]
        silent = token.dep in _SILENT or token.lemma in ARTICLES or not WORD.search(token.form)
        if silent and not self._children[at]:
            return
        if found := self._preposition(at):
            role, objects = found
            # "The cat sits on the mat" says where the cat is.
            if role in SPATIAL and actors and not self._with(token.head, "dobj", "auxpass"):
                heads = actors
        elif token.dep == "neg" or token.lemma == "no":
            return self._describe(heads, NEGATION)
        elif token.dep in _MODIFIERS or token.dep in ("prep", "predet") or token.tag == "PRP$":
            self._describe(heads, token.form.lower() if self._is_verb(at) else token.lemma)
            for child in self._children[at]:
                if self._parse[child].dep == "conj":
                    self._describe(heads, self._parse[child].lemma)
                else:
                    self._attach(child, heads, actors, outer)
            return
        elif token.dep in ("relcl", "acl"):
            self._nodes(at, heads)
            return
        else:
            marker = [self._parse[child].lemma for child in self._with(at, "mark")]
            role, objects = _ROLE_OF.get(token.dep) or [*marker, "and"][0], [at]
            role = "as" if token.dep == "attr" and heads == actors else role
        for noun in objects:
            nodes = self._nodes(noun, actors if self._is_verb(noun) else outer)
            self._links += [Link(head, role, node) for head in heads for node in nodes]

    def _counted(self, at: int) -> tuple[int, int] | None:
        """The "of" that follows a token, and its object."""
        has_of = at + 1 in self._with(at, "prep") and self._parse[at + 1].lemma == "of"
        objects = self._with(at + 1, "pobj") if has_of and not self._is_verb(at) else []
        return (at + 1, objects[0]) if objects else None

    def _describe(self, heads: list[int], word: str) -> None:
        for head in heads:
            self._attributes[head].append(word)

    def _preposition(self, at: int) -> tuple[str, list[int]] | None:
        """The role and objects of a preposition, which may be "in front of" or "taller than"."""
        token = self._parse[at]
        words = [later.form.lower() for later in self._parse[at : at + 4]]
        several = [token.lemma, "than"] if words[1:2] == ["than"] else spatial_at(words, 0)
        if len(several) > 1 and (objects := self._with(at + len(several) - 1, "pobj")):
            return " ".join(several), objects
        if not (objects := self._with(at, "pobj", "pcomp")):
            return None
        by = token.dep == "agent" or (words[0] == "by" and self._with(token.head, "auxpass"))
        return ("agent" if by and self._converses else words[0]), objects
