"""The list of references, blocks of BibTeX, and what an article needs to stand alone."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml
from nbformat import NotebookNode
from pybtex.database import Entry, Person, parse_file

from phrasesim.book import BuildError

PAGE = "chapters/references.md"
ABSTRACT = r"^\*\*Abstract\.(?:.+\n?)+"

_LIST_MARK = "<!-- `phrasesim refresh` writes the rest from references.bib. -->"


def write_in(pages: Mapping[str, NotebookNode], source: Path) -> None:
    """Write the list of references, and fill in each block of BibTeX from its keys."""

    def bibtex(block: re.Match[str]) -> str:
        entries = {"phrasesim": _own_entry(source), **_works(source)}
        keys = re.findall(r"(?m)^@\w+\{(\w+)", block[0])
        if unknown := set(keys) - set(entries):
            raise BuildError(f"references.bib has no entry {min(unknown)}")
        return "".join(_as_bibtex(key, entries[key]) for key in keys)

    for name, page in pages.items():
        cell = page.cells[0]
        introduction, mark, _ = cell.source.partition(_LIST_MARK)
        if name == PAGE and mark:
            lines = sorted((_reference(entry), key) for key, entry in _works(source).items())
            items = "".join(f'- <a id="{key}"></a>{line}\n' for line, key in lines)
            cell.source = f"{introduction}{mark}\n\n{items}"
        cell.source = re.sub(r"(?s)(?<=```bibtex\n).*?(?=```)", bibtex, cell.source)


def as_article(text: str, source: Path) -> str:
    """A page with an abstract must stand alone on paper, so it gets a byline and its references."""
    if not (abstract := re.search(ABSTRACT, text, re.MULTILINE)):
        return text
    facts = yaml.safe_load((source / "CITATION.cff").read_text("utf-8"))
    authors = [w.get("name") or f"{w['given-names']} {w['family-names']}" for w in facts["authors"]]
    licences = facts["license"] if isinstance(facts["license"], list) else [facts["license"]]
    terms = [f"{'Text' if name.startswith('CC') else 'Code'} licence: {name}" for name in licences]
    byline = " · ".join([f"By {', '.join(authors)}", f"Version {facts['version']}", *terms])
    cited = set(re.findall(r"references\.md#(\w+)", text))
    lines = sorted(_reference(entry) for key, entry in _works(source).items() if key in cited)
    before, after = text[: abstract.start()], text[abstract.start() :]
    references = "".join(f"- {line}\n" for line in lines)
    return f'{before}<p class="byline">{byline}</p>\n\n{after}\n## References\n\n{references}'


def _works(source: Path) -> Mapping[str, Entry]:
    return parse_file((source / PAGE).with_suffix(".bib"), encoding="utf-8").entries


def _own_entry(source: Path) -> Entry:
    """The entry for CITATION.cff. What that file does not give is left out."""
    facts = yaml.safe_load((source / "CITATION.cff").read_text("utf-8"))
    authors = [
        f"{{{who['name']}}}" if "name" in who else f"{who['family-names']}, {who['given-names']}"
        for who in facts["authors"]
    ]
    fields = {
        "title": f"{{{facts['title']}}}",
        "year": str(facts.get("date-released", ""))[:4],
        "note": f"Version {facts['version']}" if "version" in facts else "",
        "doi": facts.get("doi", ""),
        "url": facts.get("url") or facts.get("repository-code", ""),
    }
    return Entry("misc", fields, {"author": [Person(author) for author in authors]})


def _as_bibtex(key: str, entry: Entry) -> str:
    """pybtex's own writer would escape the underscores in an address."""
    fields = {"author": " and ".join(map(str, entry.persons["author"])), **entry.fields}
    lines = [f"  {field} = {{{text}}}" for field, text in fields.items() if text]
    return ",\n".join([f"@{entry.type}{{{key}", *lines]) + "}\n"


def _reference(entry: Entry) -> str:
    fields = entry.fields
    authors = "; ".join(str(person) for person in entry.persons["author"])
    place = [f"*{fields.get('journal') or fields.get('booktitle')}*"]
    place += [fields[name] for name in ("volume", "pages") if name in fields]
    line = f"{authors} ({fields['year']}). {fields['title']}. {', '.join(place)}."
    link = f"https://doi.org/{fields['doi']}" if "doi" in fields else fields.get("url")
    return re.sub("[{}]", "", line).replace("--", "–") + (f" <{link}>" if link else "")
