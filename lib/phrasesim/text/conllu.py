"""Dependency parses, and their CoNLL-U form."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phrasesim.files import DATA


class Token(NamedTuple):
    """One token of a parse. `tag` is a Penn tag; `head` counts from 0, and is -1 for a root."""

    form: str
    lemma: str
    tag: str
    head: int
    dep: str
    space_after: bool = True


Parse = list[Token]


def write_conllu(parses: Iterable[Parse]) -> str:
    lines = []
    for parse in parses:
        for number, (form, lemma, tag, head, dep, space_after) in enumerate(parse, 1):
            misc = "_" if space_after else "SpaceAfter=No"
            lines.append(f"{number}\t{form}\t{lemma}\t_\t{tag}\t_\t{head + 1}\t{dep}\t_\t{misc}\n")
        lines.append("\n")
    return "".join(lines)


def read_conllu(text: str) -> Iterator[Parse]:
    for block in text.split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line and line[0] != "#"]
        if rows:
            yield [Token(r[1], r[2], r[4], int(r[6]) - 1, r[7], r[9] == "_") for r in rows]


def toy_corpus() -> list[Parse]:
    """A few sentences written for the chapters' examples, with their parses."""
    return list(read_conllu((DATA / "toy.conllu").read_text(encoding="utf-8")))


def examples() -> dict[str, Parse]:
    """The parser's output for a few sentences, so that a chapter can do without the parser."""
    parses = read_conllu((DATA / "examples.conllu").read_text(encoding="utf-8"))
    return {"".join(t.form + " " * t.space_after for t in parse): parse for parse in parses}
