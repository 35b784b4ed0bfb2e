"""What a build was made from: versions, data checksums, and each chapter's run time."""

import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from phrasesim.book import commit
from phrasesim.book.execute import Run
from phrasesim.datasets.sources import benchmark_files
from phrasesim.io.archives import corpus_archives

PAGE = "docs/provenance"
PACKAGES = (
    *("phrasesim", "numpy", "scipy", "pandas", "scikit-learn"),
    *("statsmodels", "matplotlib", "seaborn", "jupyter-book"),
)


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join([f"\n## {title}\n", *lines, ""])


def describe(runs: Mapping[Path, Run], data: Path) -> str:
    """The tables of the provenance page, as Markdown."""
    times = (
        (f"[](../chapters/{path.name})", "not rerun" if run.missing else f"{run.seconds:.0f}")
        for path, run in runs.items()
    )
    system = [("Python", platform.python_version()), ("System", platform.system())]
    system += [("Commit", f"`{commit() or 'unknown'}`")]
    inputs = (file for file in sorted(data.rglob("*")) if "results" not in file.parts[-2:-1])
    shipped = (
        (
            f"`{file.relative_to(data).as_posix()}`",
            f"`{hashlib.sha256(file.read_bytes()).hexdigest()}`",
        )
        for file in inputs
        if file.is_file()
    )
    sources = {**benchmark_files(), **corpus_archives()}
    downloaded = ((name, f"`{source.sha256}`") for name, source in sources.items())
    return (
        _section("Run times", ("Chapter", "Seconds"), times)
        + _section(
            "Versions", ("Software", "Version"), system + [(p, version(p)) for p in PACKAGES]
        )
        + _section("Downloaded data", ("Source", "SHA-256"), downloaded)
        + _section("Shipped data", ("File", "SHA-256"), shipped)
    )
