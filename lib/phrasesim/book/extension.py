"""The Sphinx extension that `_config.yml` loads, so that every way of building behaves alike.

It runs the notebooks afresh before Sphinx reads them, and hands Sphinx the results in memory.
"""

import base64
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from phrasesim.book import editions, launch, provenance
from phrasesim.book.execute import run_notebooks
from phrasesim.datasets import RANKING_TASKS
from phrasesim.io.stimuli import load_stimuli
from phrasesim.survey import write_survey

STUDENT_VARIABLE = "PHRASESIM_STUDENT"

log = logging.getLogger(__name__)


class Chapters:
    """The executed notebooks of one build, by Sphinx's name for each."""

    def __init__(self) -> None:
        self.notebooks: dict[str, NotebookNode] = {}
        self.provenance = ""

    def run(self, app: Sphinx) -> None:
        source, site = Path(app.srcdir), Path(app.outdir)
        for generated in ("results", "figures"):
            shutil.rmtree(site / generated, ignore_errors=True)
        for task in RANKING_TASKS:
            write_survey(site / "survey" / f"{task}.html", load_stimuli(), task)
        paths = sorted((source / "chapters").glob("*.ipynb"))
        log.info("running %d notebooks", len(paths))
        runs = run_notebooks(paths, site / "results", source / "data" / "results")
        self.provenance = provenance.describe(runs, source / "data")
        not_run = {path.stem for path, run in runs.items() if run.missing}
        for path, run in runs.items():
            notebook = run.notebook
            if run.missing:
                log.info(
                    "NOTICE: %s was not rerun, and shows its committed outputs (%s). "
                    "Run 'phrasesim fetch' online, or set PHRASESIM_MIRROR, and build again.",
                    path.name,
                    run.missing,
                )
                notebook = editions.with_notice(notebook, editions.NOT_RUN)
            else:
                log.info("ran %s in %.0f s", path.name, run.seconds)
                if not_run.intersection(notebook.metadata.get("phrasesim", {}).get("after", [])):
                    notebook = editions.with_notice(notebook, editions.PARTLY_RUN)
            if os.environ.get(STUDENT_VARIABLE):
                notebook = editions.without_solutions(notebook)
            _export_figures(notebook, site / "figures")
            self.notebooks[f"chapters/{path.stem}"] = notebook

    def read(self, app: Sphinx, name: str, source: list[str]) -> None:
        if name in self.notebooks:
            source[0] = nbformat.writes(self.notebooks[name])
        elif name == provenance.PAGE:
            source[0] += self.provenance

    def offer(self, app: Sphinx, error: Exception | None) -> None:
        """Sphinx copied the notebooks on disk for download; put the pages' own in their place."""
        if error is None:
            for name, notebook in self.notebooks.items():
                target = Path(app.outdir) / "_sources" / f"{name}.ipynb"
                target.parent.mkdir(parents=True, exist_ok=True)
                nbformat.write(
                    editions.for_download(notebook, launch.repository(app.config)), target
                )


def _export_figures(notebook: NotebookNode, folder: Path) -> None:
    """Save each named figure for slides, and link to it from its caption."""
    folder.mkdir(parents=True, exist_ok=True)
    for cell in notebook.cells:
        figure = cell.metadata.get("mystnb", {}).get("figure")
        images = [
            o.data["image/png"] for o in cell.get("outputs", []) if "image/png" in o.get("data", {})
        ]
        if figure and images:
            (folder / f"{figure['name']}.png").write_bytes(base64.b64decode(images[0]))
            figure["caption"] += f' <a href="../figures/{figure["name"]}.png" download>Download</a>'


def _mend_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Drop Thebe, which fails in the console, and labels that would mislead a screen reader."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [a for a in assets if "thebe" not in f"{a.filename} {a.attributes}".lower()]
    if body := context.get("body"):
        body = re.sub(r'(?s)<script type="text/x-thebe-config">.*?</script>', "", body)
        body = body.replace(' aria-label="Toggle hidden content"', "")
        context["body"] = body.replace('role="list" class="citation-list"', 'class="citation-list"')


def _everything(app: Sphinx, env: Any, *_: object) -> Iterable[str]:
    """Sphinx cannot see a change in the library or the data, so no page counts as up to date."""
    return list(env.found_docs)


def setup(app: Sphinx) -> dict[str, bool]:
    chapters = Chapters()
    app.connect("config-inited", launch.configure)
    app.connect("html-page-context", launch.point_colab, priority=900)
    app.connect("html-page-context", _mend_page, priority=900)
    app.connect("builder-inited", chapters.run)
    app.connect("env-get-outdated", _everything)
    app.connect("source-read", chapters.read)
    app.connect("build-finished", chapters.offer)
    return {"parallel_read_safe": False}
