"""Brings the committed notebooks, results and numbers in the prose up to date."""

import base64
import io
import logging
import shutil
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from PIL import Image

from phrasesim.book import markup, references
from phrasesim.book.execute import run_notebooks
from phrasesim.errors import DataUnavailableError, InputError
from phrasesim.files import BOOK, IS_CHECKOUT, atomic

README, PICTURE, FIGURE = "README.md", "docs/two-tasks.png", "fig-two-tasks"

log = logging.getLogger(__name__)


def refresh(names: list[str], source: Path = BOOK, run: bool = True) -> list[Path]:
    """Rerun the pages whose names contain any of `names` (or all), and store the outputs.

    Without `run`, only their text is rewritten, from the outputs that are stored.
    """
    if source == BOOK and not IS_CHECKOUT:
        raise InputError("refresh rewrites the book's sources, so it needs a checkout")
    pages = markup.read_pages(source)
    chosen = [page for page in pages if not names or any(n in Path(page).stem for n in names)]
    if not chosen:
        stems = [Path(page).stem for page in pages if page.startswith("chapters/")]
        raise InputError(f"no chapter matches {', '.join(names)}: there are {', '.join(stems)}")
    notebooks = [page for page in chosen if page.endswith(".ipynb")]
    if run and notebooks:
        pages.update(_rerun(notebooks, source, partial=bool(names)))

    references.write_in(pages, source)
    index = markup.Index(pages)
    files = {}
    for name in chosen:
        index.fill(name, pages[name])
        files[name] = markup.serialize(name, pages[name]).encode()
    if not names:
        files |= readme_files(source, index, pages)

    written = []
    for name, contents in files.items():
        if (run and name in notebooks) or contents != (source / name).read_bytes():
            with atomic(source / name) as file:
                file.write_bytes(contents)
            written.append(source / name)
    for name, fault in index.faults:
        if name in files:
            log.warning("%s: %s", name, fault)
    return written


def readme_files(source: Path, index: markup.Index, pages: dict) -> dict[str, bytes]:
    """The README's numbers and picture, as the notebooks have them, if the book has those files."""
    files = {}
    if (source / README).exists():
        page = markup.as_page((source / README).read_text(encoding="utf-8"))
        index.fill(README, page)
        files[README] = markup.serialize(README, page).encode()
    if (source / PICTURE).exists() and FIGURE in index.labels:
        for cell, caption in pairwise(pages[index.labels[FIGURE].page].cells):
            if caption.source.startswith(f'<a id="{FIGURE}">'):
                files[PICTURE] = base64.b64decode(cell.outputs[-1].data["image/png"])
    return files


def _rerun(names: list[str], source: Path, partial: bool) -> dict[str, NotebookNode]:
    """Run notebooks, and store their results if all of them ran."""
    committed = source / "data" / "results"
    with TemporaryDirectory() as scratch:
        results = Path(scratch)
        if partial and committed.is_dir():
            shutil.copytree(committed, results, dirs_exist_ok=True)
        runs = run_notebooks([source / name for name in names], results, committed)
        for path, run in runs.items():
            if run.missing:
                raise DataUnavailableError(f"{path.name} cannot be refreshed: {run.missing}")
        for run in runs.values():
            _shrink_figures(run.notebook)
            for table in markup.saved_tables(run.notebook):
                with atomic(committed / f"{table}.csv") as file:
                    shutil.copyfile(results / f"{table}.csv", file)
    return {name: runs[source / name].notebook for name in names}


def _shrink_figures(notebook: NotebookNode) -> None:
    """A palette makes a committed figure a third of the size."""
    for output in markup.outputs(notebook):
        if "image/png" in output.get("data", {}):
            image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
            small = io.BytesIO()
            palette = image.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
            palette.save(small, "png", optimize=True)
            output.data["image/png"] = base64.b64encode(small.getvalue()).decode()
