"""Word-link-word tuples from a dependency parse, with Baroni & Lenci's names for the links."""

from collections.abc import Iterator

from phrasesim.text.conllu import Parse, Token
from phrasesim.text.lemmas import FUNCTION_WORD, word_class

INVERSE = "-1"

_LINKS = {
    "dobj": "obj",
    "nsubjpass": "obj",
    "dative": "iobj",
    "amod": "nmod",
    "compound": "nmod",
    "nmod": "nmod",
    "conj": "coord",
    "acomp": "prd",
    "attr": "prd",
    "oprd": "prd",
    "xcomp": "comp",
}


def key(token: Token) -> str | None:
    """`dog-n`, `chase-v` or `old-j`; None for any other kind of word."""
    kind = word_class(token.tag)
    if kind == FUNCTION_WORD or token.dep in ("aux", "auxpass") or not token.lemma.isalnum():
        return None
    return f"{token.lemma}-{kind}"


def extract_tuples(parse: Parse) -> Iterator[tuple[str, str, str]]:
    """(dependent, link, head) for nouns, verbs and adjectives. A preposition is a link."""
    keys = [key(token) for token in parse]
    transitive = {token.head for token in parse if token.dep == "dobj"}
    for dependent, token in zip(keys, parse, strict=True):
        head, link = token.head, _LINKS.get(token.dep)
        if dependent is None or head < 0:
            continue
        if token.dep == "nsubj":
            link = "sbj_tr" if head in transitive else "sbj_intr"
        elif (
            token.dep == "pobj" and parse[head].tag in ("IN", "TO") and parse[head].lemma.isalpha()
        ):
            link = "sbj_tr" if parse[head].dep == "agent" else parse[head].lemma
            head = parse[head].head
        if link and head >= 0 and (governor := keys[head]):
            yield dependent, link, governor


def with_inverses(tuples: Iterator[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    for word, link, coword in tuples:
        yield word, link, coword
        yield coword, link + INVERSE, word
