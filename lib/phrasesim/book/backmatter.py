"""The glossary and the references: plain Markdown as committed, and Sphinx's own on the site."""

import re
from pathlib import Path
from textwrap import indent

from pybtex.database import Entry, parse_file

GLOSSARY = "docs/glossary.md"
REFERENCES = "chapters/references.md"

_TERM = re.compile(r"^## (?P<term>.+)\n+(?P<meaning>(?:.+\n?)+)", re.MULTILINE)
_LIST_MARK = "<!-- `phrasesim refresh` writes the rest from references.bib. -->"


def slug(term: str) -> str:
    """The anchor that GitHub gives a heading.

    >>> slug("McNemar's test")
    'mcnemars-test'
    """
    return re.sub(r"[^\w\- ]", "", term.lower()).replace(" ", "-")


def terms(glossary: str) -> dict[str, str]:
    """Each term, by its anchor."""
    return {slug(entry["term"]): entry["term"] for entry in _TERM.finditer(glossary)}


def glossary_for_site(glossary: str) -> str:
    entries = list(_TERM.finditer(glossary))
    if not entries:
        return glossary
    parts = [glossary[: entries[0].start()] + "```{glossary}"]
    for entry in entries:
        meaning = f'<a id="{slug(entry["term"])}"></a>{entry["meaning"].strip()}'
        parts.append(f"{entry['term']}\n{indent(meaning, '  ')}\n")
    return "\n".join([*parts, "```\n"])


def references_for_site(references: str) -> str:
    introduction, mark, _ = references.partition(_LIST_MARK)
    if not mark:
        return references
    return introduction + "```{bibliography}\n:style: plain\n:all:\n```\n"


def with_reference_list(references: str, bibliography: Path) -> str:
    introduction, mark, _ = references.partition(_LIST_MARK)
    if not mark:
        return references
    entries = parse_file(bibliography, encoding="utf-8").entries
    lines = sorted((_reference(entry), key) for key, entry in entries.items())
    items = "".join(f'- <a id="{key}"></a>{line}\n' for line, key in lines)
    return f"{introduction}{mark}\n\n{items}"


def _reference(entry: Entry) -> str:
    fields = entry.fields
    authors = "; ".join(str(person) for person in entry.persons["author"])
    place = [f"*{fields.get('journal') or fields.get('booktitle')}*"]
    place += [fields[name] for name in ("volume", "pages") if name in fields]
    line = f"{authors} ({fields['year']}). {fields['title']}. {', '.join(place)}."
    return re.sub("[{}]", "", line).replace("--", "–")
