"""A phrase or sentence as a scene: entities and actions, their attributes, and their links."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phrasesim.datasets.relations import SPATIAL, spatial_at
from phrasesim.scene.lexicon import CLIPPED_MODALS, CONVERSE_VERBS, MUTUAL_VERBS, QUANTITIES
from phrasesim.text.conllu import Parse
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.phrases import Phrase
from phrasesim.text.spatial import ARTICLES, read_spatial, read_thing
from phrasesim.text.tokens import WORD, tokenize, word_set

ROLES = ("agent", "patient", "recipient")
NEGATION, NO = "not", "no"

_ROLE_OF = {
    **dict.fromkeys(("nsubj", "csubj"), "agent"),
    **dict.fromkeys(("dobj", "nsubjpass", "csubjpass", "attr", "ccomp", "xcomp"), "patient"),
    **dict.fromkeys(("oprd", "appos"), "as"),
    "dative": "recipient",
    "poss": "of",
    "npadvmod": "at",
}
_MODIFIERS = word_set("amod advmod compound nmod nummod quantmod acomp prt det predet prep")
_SILENT = {"punct", "aux", "auxpass", "cc", "case", "mark", "expl", "preconj"}
_RELATIVE = ("WDT", "WP")
_TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present"}


class Node(NamedTuple):
    """`mood` is a clause's modal verb, or else its tense. Only `graph_as_said` fills it in."""

    word: str
    is_action: bool = False
    attributes: tuple[str, ...] = ()
    mood: str = ""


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
    graphs = {text: graph_by_rule(text) for text in texts}
    free = [text for text, graph in graphs.items() if graph is None]
    if free:
        for text, parse in zip(free, load_parser(pipeline_name()).parse(free), strict=True):
            graphs[text] = graph_of(parse, converses)
    return [graphs[text] or SceneGraph(()) for text in texts]


def graph_by_rule(text: str) -> SceneGraph | None:
    """None for a text that only the parser can read."""
    words = tokenize(text)
    if not words:
        return SceneGraph(())
    if scene := read_spatial(text):
        nodes = (Node(t.noun, False, t.attributes) for t in (scene.figure, scene.ground))
        return SceneGraph(tuple(nodes), (Link(0, scene.relation, 1),))
    if isinstance(text, Phrase) and len(words) == 2 and "".join(text.tags).startswith("VB"):
        return SceneGraph((Node(words[0], True), Node(words[1])), (Link(0, "patient", 1),))
    after_article = words[1:] if words[0] in ARTICLES else words
    thing = read_thing(words, text) if len(after_article) <= 2 else None
    return SceneGraph((Node(thing.noun, False, thing.attributes),)) if thing else None


def graph_of(parse: Parse, converses: bool = True) -> SceneGraph:
    """Without `converses`, a passive's subject counts as its agent, and buying is not selling."""
    graph = _Reader(_with_verb(parse), passives=converses, moods=False).graph()
    return with_mutual_verbs(with_converse_verbs(graph, CONVERSE_VERBS)) if converses else graph


def graph_as_said(parse: Parse) -> SceneGraph:
    """The scene with its moods and denials, and each verb as it was said: buying stays buying."""
    if parse[0].tag in ("DT", "PRP$"):  # "Peace talks." is no sentence
        parse = _with_verb(parse)
    return with_mutual_verbs(_Reader(parse, passives=True, moods=True).graph())


def with_converse_verbs(graph: SceneGraph, verbs: Collection[str]) -> SceneGraph:
    """Each of `verbs` turned into its converse: Tom buys from Ann, so Ann sells to Tom."""
    nodes, links = list(graph.nodes), graph.links
    for number, node in enumerate(graph.nodes):
        if node.is_action and node.word in verbs:
            converse, roles = CONVERSE_VERBS[node.word]
            nodes[number] = node._replace(word=converse)
            links = _recast(links, number, roles)
    return SceneGraph(tuple(nodes), links)


def with_mutual_verbs(graph: SceneGraph) -> SceneGraph:
    """Whoever is met, or is argued with, is an agent too."""
    links = graph.links
    for number, node in enumerate(graph.nodes):
        if node.is_action and node.word in MUTUAL_VERBS:
            has_with = any(link.head == number and link.role == "with" for link in links)
            links = _recast(links, number, {"with" if has_with else "patient": "agent"})
    return SceneGraph(graph.nodes, links)


def _recast(links: Sequence[Link], verb: int, roles: Mapping[str, str]) -> tuple[Link, ...]:
    """The links, with the roles of one verb renamed and no link twice."""
    renamed = [
        link._replace(role=roles.get(link.role, link.role)) if link.head == verb else link
        for link in links
    ]
    return tuple(dict.fromkeys(renamed))


def _with_verb(parse: Parse) -> Parse:
    """Mend a sentence such as "The nurse shops." that the parser took for one compound noun."""
    mended = list(parse)
    for verb in range(1, len(parse)):
        subject, root = verb - 1, parse[verb]
        is_plural_root = root.head < 0 and root.tag == "NNS" and parse[-1].form == "."
        is_compound = parse[subject].dep == "compound" and parse[subject].head == verb
        if not (is_plural_root and is_compound):
            continue
        for number, token in enumerate(mended):
            if token.head == verb and number < subject:
                mended[number] = token._replace(head=subject)
            elif token.head == verb and token.dep == "appos":
                mended[number] = token._replace(dep="dobj")
        mended[subject] = parse[subject]._replace(dep="nsubj")
        mended[verb] = root._replace(tag="VBZ")
    return mended


class _Reader:
    """Walks down a dependency parse. Nodes are known by their tokens' numbers until the end."""

    def __init__(self, parse: Parse, passives: bool, moods: bool) -> None:
        self._parse, self._passives, self._reads_moods = parse, passives, moods
        self._children: dict[int, list[int]] = defaultdict(list)
        for number, token in enumerate(parse):
            self._children[token.head].append(number)
        self._attributes: dict[int, list[str]] = {}
        self._moods: dict[int, str] = defaultdict(str)
        self._links: list[Link] = []

    def graph(self) -> SceneGraph:
        for root in self._children[-1]:
            if WORD.search(self._parse[root].form) or self._children[root]:
                self._nodes(root)
        place: dict[int, int] = {}
        nodes = []
        for at, attributes in sorted(self._attributes.items()):
            place[at] = len(place)
            word = self._parse[at].lemma
            nodes.append(Node(word, self._is_verb(at), tuple(attributes), self._moods[at]))
        links = [
            Link(place[head], role, place[dependent])
            for head, role, dependent in map(self._with_recipient, self._links)
            if head != dependent
        ]
        return SceneGraph(tuple(nodes), tuple(dict.fromkeys(links)))

    def _is_verb(self, at: int) -> bool:
        return self._parse[at].tag.startswith("VB")

    def _with(self, at: int, *deps: str) -> list[int]:
        return [child for child in self._children[at] if self._parse[child].dep in deps]

    def _with_recipient(self, link: Link) -> Link:
        """Giving a thing to somebody is giving somebody a thing."""
        has_patient = any(o.head == link.head and o.role == "patient" for o in self._links)
        return link._replace(role="recipient") if link.role == "to" and has_patient else link

    def _nodes(self, at: int, subjects: Sequence[int] = ()) -> list[int]:
        """Read a token and all below it. Returns its node and those that "and" joins to it.

        `subjects` stand in for a relative pronoun, or for a verb's unspoken subject.
        """
        token = self._parse[at]
        if token.tag in _RELATIVE and subjects:
            return list(subjects)
        if token.lemma in QUANTITIES and (counted := self._counted(at)):
            return self._quantity(at, *counted, subjects)

        actors, already_read = self._actors(at, subjects)
        # "The cup is on the table" describes the cup, as "a cup on a table" does.
        heads = actors if token.lemma == "be" and actors else [at]
        if heads == [at]:
            self._add_node(at, actors)
        if self._reads_moods:
            self._add_mood(at, heads)

        joined = []
        for child in self._children[at]:
            if self._parse[child].dep == "conj":
                joined += self._nodes(child, actors if self._is_verb(child) else ())
            elif child not in already_read:
                self._attach(child, heads, actors if self._is_verb(at) else heads, subjects)
        return heads + joined

    def _quantity(self, at: int, of: int, noun: int, subjects: Sequence[int]) -> list[int]:
        """In "a group of men" the node is the men, and "group" is an attribute."""
        nodes = self._nodes(noun)
        self._describe(nodes, self._parse[at].lemma)
        for child in set(self._children[at]) - {of}:
            self._attach(child, nodes, nodes, subjects)
        return nodes

    def _actors(self, at: int, subjects: Sequence[int]) -> tuple[list[int], list[int]]:
        """The nodes of a token's subjects, and the children that they were read from."""
        own = self._with(at, "nsubj", "nsubjpass")
        if self._parse[at].lemma == "be" and not own and (things := self._with(at, "attr")):
            return self._nodes(things[0]), things[:1]  # "There is a cup"
        actors = [node for child in own for node in self._nodes(child, subjects)]
        return actors or list(subjects), own

    def _add_mood(self, at: int, heads: list[int]) -> None:
        if self._is_verb(at):
            self._moods.update(dict.fromkeys(heads, self._mood(at)))
        if self._shares_denial(at):
            self._describe(heads, NEGATION)

    def _add_node(self, at: int, actors: list[int]) -> None:
        self._attributes.setdefault(at, [])
        subjects = self._with(at, "nsubj", "nsubjpass")
        has_subject = any(self._parse[child].tag not in _RELATIVE for child in subjects)
        if self._is_verb(at) or has_subject:
            self._links += [Link(at, self._subject_role(at), actor) for actor in actors]

    def _subject_role(self, verb: int) -> str:
        token = self._parse[verb]
        is_participle = token.tag == "VBN" and token.dep == "acl"
        is_passive = is_participle or self._with(verb, "auxpass", "agent")
        if not (is_passive and self._passives):
            return "agent"
        return "recipient" if self._with(verb, "dobj") else "patient"

    def _mood(self, verb: int) -> str:
        """The first of a clause's verbs says it. "To sign" and "signing" have none."""
        first = self._parse[min([verb, *self._with(verb, "aux", "auxpass")])]
        if first.tag == "MD":
            return CLIPPED_MODALS.get(first.lemma, first.lemma)
        if first.lemma == "have" and self._parse[verb].tag == "VBN":
            return "past"
        return _TENSES.get(first.tag, "")

    def _shares_denial(self, at: int) -> bool:
        """Whether this is like the last word of "did not sing or dance"."""
        token = self._parse[at]
        if token.dep != "conj" or token.tag in _TENSES or self._with(at, "nsubj", "aux", "neg"):
            return False
        is_contrast = any(self._parse[word].lemma == "but" for word in self._with(token.head, "cc"))
        return not is_contrast and NEGATION in self._attributes.get(token.head, ())

    def _attach(self, at: int, heads: list[int], actors: list[int], outer: Sequence[int]) -> None:
        """Read a token that hangs from `heads`: as a link, a denial, an attribute or a clause.

        `actors` are the subjects of its own clause, and `outer` those of the clause around that.
        """
        token = self._parse[at]
        silent = token.dep in _SILENT or token.lemma in ARTICLES or not WORD.search(token.form)
        if silent and not self._children[at]:
            return
        if found := self._preposition(at):
            role, objects = found
            # "The cat sits on the mat" says where the cat is.
            places_actors = role in SPATIAL and not self._with(token.head, "dobj", "auxpass")
            self._link(actors if places_actors and actors else heads, role, objects, actors, outer)
        elif token.dep == "neg" or token.lemma == NO:
            self._describe(heads, NO if self._reads_moods and token.lemma == NO else NEGATION)
        elif token.dep in _MODIFIERS or token.tag == "PRP$":
            self._modify(at, heads, actors, outer)
        elif token.dep in ("relcl", "acl"):
            self._nodes(at, heads)
        elif token.dep == "attr" and heads == actors:  # "Ann is a doctor"
            self._link(heads, "as", [at], actors, outer)
        else:
            self._link(heads, _ROLE_OF.get(token.dep) or self._conjunction(at), [at], actors, outer)

    def _modify(self, at: int, heads: list[int], actors: list[int], outer: Sequence[int]) -> None:
        """In "a very old and tired man", all three words describe the man."""
        token = self._parse[at]
        self._describe(heads, token.form.lower() if self._is_verb(at) else token.lemma)
        for child in self._children[at]:
            if self._parse[child].dep == "conj":
                self._describe(heads, self._parse[child].lemma)
            else:
                self._attach(child, heads, actors, outer)

    def _link(
        self, heads: list[int], role: str, ends: list[int], actors: list[int], outer: Sequence[int]
    ) -> None:
        """Read each token of `ends`, and link every one of `heads` to its nodes."""
        for end in ends:
            nodes = self._nodes(end, actors if self._is_verb(end) else outer)
            self._links += [Link(head, role, node) for head in heads for node in nodes]

    def _conjunction(self, clause: int) -> str:
        """The word that opens a clause, such as "because"."""
        markers = self._with(clause, "mark")
        return self._parse[markers[0]].lemma if markers else "and"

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
        return ("agent" if by and self._passives else words[0]), objects
