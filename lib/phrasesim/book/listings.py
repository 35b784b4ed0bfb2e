"""The two reference pages that a build fills in: what it made, and what it was made from."""

import csv
import hashlib
import platform
import re
import tomllib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from nbformat import NotebookNode

from phrasesim.book import commit, markup
from phrasesim.book.execute import Run
from phrasesim.datasets.sources import benchmark_files
from phrasesim.io.archives import corpus_archives

PACKAGES = (
    *("phrasesim", "numpy", "scipy", "pandas", "scikit-learn"),
    *("statsmodels", "matplotlib", "seaborn", "jupyter-book"),
)


def results(pages: Mapping[str, NotebookNode], folder: Path, data: Path, stale: set[str]) -> str:
    """Each chapter's results files, as Markdown. `data/results.toml` says what each holds."""
    described = data / "results.toml"
    holds = tomllib.loads(described.read_text("utf-8")) if described.exists() else {}
    saved_by = {table: name for name, page in pages.items() for table in markup.saved_tables(page)}
    entries: dict[str, str] = {}
    for file in sorted(folder.glob("*.csv")):
        with file.open(encoding="utf-8", newline="") as lines:
            columns, *records = csv.reader(lines)
        name = saved_by.get(file.stem, "")
        entries[name] = entries.get(name, "") + (
            f"\n[{file.name}](../data/results/{file.name})\n: {holds.get(file.stem, '')}\n"
            f"  <small>Rows: {len(records):,}. Columns: `{'`, `'.join(columns)}`.</small>\n"
        )

    text = ""
    for name in sorted(entries):
        title = re.search(r"(?m)^# (.*)", pages[name].cells[0].source) if name else None
        text += f"\n## [{title[1]}](../{name})\n" if title else "\n## Other files\n"
        if name in stale:
            text += "\n> These files rest on committed results, which this build did not rerun.\n"
        text += entries[name]
    return text


def provenance(runs: Mapping[str, Run], data: Path) -> str:
    """Each chapter's run time, the versions of the software, and the data's checksums."""
    text = _table("Run times", "Chapter", "Seconds")
    for name, run in runs.items():
        text += f"| [](../{name}) | {'not rerun' if run.missing else round(run.seconds)} |\n"
    text += _table("Versions", "Software", "Version")
    text += f"| Python | {platform.python_version()} |\n| System | {platform.system()} |\n"
    text += f"| Commit | `{commit() or 'unknown'}` |\n"
    for package in PACKAGES:
        text += f"| {package} | {version(package)} |\n"
    text += _table("Downloaded data", "Source", "SHA-256")
    for name, source in {**benchmark_files(), **corpus_archives()}.items():
        text += f"| {name} | `{source.sha256}` |\n"
    text += _table("Shipped data", "File", "SHA-256")
    for file in sorted(data.rglob("*")):
        if file.is_file() and file.parent.name != "results":
            digest = hashlib.sha256(file.read_bytes()).hexdigest()
            text += f"| `{file.relative_to(data).as_posix()}` | `{digest}` |\n"
    return text


def _table(title: str, left: str, right: str) -> str:
    return f"\n## {title}\n\n| {left} | {right} |\n| --- | --- |\n"
