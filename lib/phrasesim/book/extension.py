"""The Sphinx extension that `_config.yml` loads, so that every way of building behaves alike.

It runs the notebooks afresh before Sphinx reads them, and hands Sphinx the results in memory.
"""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from phrasesim import folders
from phrasesim.book import (
    STORED_VARIABLE,
    STUDENT_VARIABLE,
    editions,
    exercises,
    launch,
    listings,
    markup,
    references,
)
from phrasesim.book.execute import Run, run_notebooks
from phrasesim.book.pages import MADE_BY_THE_BUILD, Converter, on_site

#: Hands other extensions the book's `markup.Index` and its pages, once the figures are written.
PAGES_EVENT = "phrasesim-pages"
_SEARCH_TEXT = "paragraphs.js"
_SHORTEST_SNIPPET = 25

log = logging.getLogger(__name__)


class Chapters:
    """The pages of one build, by Sphinx's name for each."""

    def __init__(self) -> None:
        #: The executed notebooks, in plain Markdown.
        self.notebooks: dict[str, NotebookNode] = {}
        #: What Sphinx reads in place of each file.
        self.sources: dict[str, str] = {}
        self._paragraphs: dict[str, dict[str, list[str]]] = {}
        self._not_ours: set[str] = set()

    def run(self, app: Sphinx) -> None:
        source, out = Path(app.srcdir), Path(app.outdir)
        self._clear(out)
        pages = markup.read_pages(source)
        references.write_in(pages, source)
        for page in pages.values():
            page.cells[0].source = references.as_article(page.cells[0].source, source)
        stored = bool(os.environ.get(STORED_VARIABLE))
        with ThreadPoolExecutor(1) as meanwhile:
            extras = meanwhile.submit(_write_extras, out)
            runs = _copy_results(source, out, pages) if stored else _run_notebooks(source, out)
            extras.result()
        pages |= {name: run.notebook for name, run in runs.items()}
        not_run = {name for name, run in runs.items() if run.missing}
        stale = markup.drawing_on(not_run, pages)

        appendices = {
            "docs/provenance.md": listings.provenance(runs, source / "data"),
            "docs/results.md": listings.results(pages, out / "results", source / "data", stale),
        }
        for name in appendices.keys() & pages.keys():
            pages[name].cells[0].source += appendices[name]
        for name in stale:
            notice = editions.NOT_RUN if name in not_run else editions.PARTLY_RUN
            pages[name] = editions.with_notice(pages[name], editions.STORED if stored else notice)
        if os.environ.get(STUDENT_VARIABLE):
            pages = {name: editions.without_solutions(page) for name, page in pages.items()}

        index = markup.Index(pages)
        converter = Converter(index, out)
        for name, page in pages.items():
            index.fill(name, page)
            converted = converter.convert(name, page)
            document = str(PurePosixPath(name).with_suffix(""))
            if name.endswith(".md"):
                self.sources[document] = converted.cells[0].source
            else:
                self.notebooks[document] = page
                self.sources[document] = nbformat.writes(converted)
        for name, fault in index.faults:
            log.warning("%s: %s", name, fault)
        app.emit(PAGES_EVENT, index, pages)

    def _clear(self, out: Path) -> None:
        """`jupyter-book build` reuses its folder, where an old result must not pass for new."""
        listed = folders.recorded(out, "site")
        self._not_ours = folders.read_folder(out).keys() - {*listed, ".phrasesim-site.json"}
        for name in listed:
            if name.startswith(("results/", "figures/")):
                (out / name).unlink()

    def read(self, app: Sphinx, name: str, source: list[str]) -> None:
        source[0] = self.sources.get(name, source[0])

    def keep_text(self, app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
        """For the snippets of the search page."""
        if page == "search":
            app.add_js_file(_SEARCH_TEXT)
        self._paragraphs[page] = _prose(context.get("body", ""))

    def offer(self, app: Sphinx, error: Exception | None) -> None:
        """Sphinx copied the notebooks on disk for download; put the pages' own in their place."""
        if error is not None:
            return
        out, published = Path(app.outdir), launch.site_address(app.config)

        def address(path: str) -> str:
            if published:
                return f"{published}/{on_site(path)}"
            is_made = on_site(path).startswith(MADE_BY_THE_BUILD)
            return f"../../{on_site(path)}" if is_made else markup.relative(path, "chapters/")

        for name, notebook in self.notebooks.items():
            offered = editions.for_download(notebook, launch.repository(app.config))
            editions.redirect_links(f"{name}.ipynb", offered, address)
            target = out / "_sources" / f"{name}.ipynb"
            target.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(offered, target)
        script = f"window.PARAGRAPHS = {json.dumps(self._paragraphs)};"
        (out / "_static" / _SEARCH_TEXT).write_text(script, encoding="utf-8")
        # A folder that held a site with no list cannot tell its own files from its owner's.
        if ".buildinfo" not in self._not_ours:
            files = folders.read_folder(out)
            ours = files.keys() - {*self._not_ours, ".phrasesim-site.json"}
            folders.write_record(out, {name: files[name] for name in ours}, "site")


def _prose(html: str) -> dict[str, list[str]]:
    """The paragraphs of each section, or entry of the API, without solutions, TeX or bare code."""
    html = re.sub(rf"(?s){exercises.SOLUTION[0]}.*?{exercises.SOLUTION[1]}", "", html)
    parts = re.split(r'<(?:section|dt)\b[^>]* id="([^"]+)"', html)
    found: dict[str, list[str]] = {}
    for anchor, part in zip(parts[1::2], parts[2::2], strict=True):
        for _, block in re.findall(r"(?s)<(p|caption)>(.*?)</\1>", part):
            text = unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?s)\\\(.*?\\\)", "…", block)))
            if len(re.sub(r"(?s)<code.*?</code>|<[^>]*>", "", block)) >= _SHORTEST_SNIPPET:
                found.setdefault(anchor, []).append(" ".join(text.split()))
    return found


def _write_extras(out: Path) -> None:
    """The surveys and the playground. Their imports are slow, so the kernels start first."""
    from phrasesim.book.lab import write_surveys
    from phrasesim.report.playground import write_script

    write_surveys(out / "survey")
    write_script(out / "_static" / "playground.js")


def _copy_results(source: Path, out: Path, pages: dict[str, NotebookNode]) -> dict[str, Run]:
    log.info("NOTICE: no notebook is run, and the pages say that their results are stored")
    shutil.copytree(source / "data" / "results", out / "results", dirs_exist_ok=True)
    return {name: Run(page, 0, "--stored") for name, page in pages.items() if ".ipynb" in name}


def _run_notebooks(source: Path, out: Path) -> dict[str, Run]:
    paths = sorted((source / "chapters").glob("*.ipynb"))
    log.info("running %d notebooks", len(paths))
    runs = run_notebooks(paths, out / "results", source / "data" / "results", for_site=True)
    for path, run in runs.items():
        if run.missing:
            log.info(
                "NOTICE: %s was not rerun, and shows its committed outputs (%s). "
                "Run 'phrasesim fetch' online, or set PHRASESIM_MIRROR, and build again.",
                *(path.name, run.missing),
            )
        else:
            log.info("ran %s in %.0f s", path.name, run.seconds)
    return {f"chapters/{path.name}": run for path, run in runs.items()}


def _mend_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Drop Thebe, which fails in the console, and labels that would mislead a screen reader."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [a for a in assets if "thebe" not in f"{a.filename} {a.attributes}".lower()]
    if body := context.get("body"):
        body = re.sub(r'(?s)<script type="text/x-thebe-config">.*?</script>', "", body)
        context["body"] = body.replace(' aria-label="Toggle hidden content"', "")


def setup(app: Sphinx) -> dict[str, bool]:
    chapters = Chapters()
    app.add_event(PAGES_EVENT)
    app.connect("config-inited", launch.configure)
    app.connect("html-page-context", launch.point_colab, priority=900)
    app.connect("html-page-context", _mend_page, priority=900)
    app.connect("html-page-context", chapters.keep_text)
    app.connect("builder-inited", chapters.run)
    # Sphinx cannot see a change in the library or the data, so no page counts as up to date.
    app.connect("env-get-outdated", lambda app, env, *_: list(env.found_docs))
    app.connect("source-read", chapters.read)
    app.connect("build-finished", chapters.offer, priority=900)
    return {"parallel_read_safe": False}
