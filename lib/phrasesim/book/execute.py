"""Runs the chapter notebooks, side by side, and leaves their files alone."""

import copy
import logging
import os
import re
import shutil
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from phrasesim.datasets.sources import benchmark_files, is_offline, locate
from phrasesim.errors import DataUnavailableError, PhrasesimError
from phrasesim.report.results import FOLDER_VARIABLE

MOST_KERNELS = 4
#: Tells a profiler or `ps` which notebook a kernel is running.
CHAPTER_VARIABLE = "PHRASESIM_CHAPTER"

log = logging.getLogger(__name__)


class BuildError(PhrasesimError):
    """A notebook failed, or Sphinx did."""


@dataclass(frozen=True)
class Run:
    """A notebook with fresh outputs; or, if `missing` names a data set, with its committed ones."""

    notebook: NotebookNode
    seconds: float
    missing: str | None = None


def run_notebook(path: Path, results: Path) -> Run:
    """Run one notebook in its own folder. A warning is a failure, except in a cell to play in."""
    committed = nbformat.read(path, 4)
    notebook, started = copy.deepcopy(committed), time.monotonic()
    # One thread each: the kernels share the cores, and sums then have one order everywhere.
    environment = os.environ | {
        FOLDER_VARIABLE: str(results.resolve()),
        CHAPTER_VARIABLE: path.stem,
        "PHRASESIM_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    environment.pop("MPLBACKEND", None)
    # With no folders to search, the kernel is this interpreter and not some other "python3".
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        kernel,
        timeout=None,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True)
    except CellExecutionError as error:
        if error.ename == DataUnavailableError.__name__:
            return Run(committed, time.monotonic() - started, error.evalue.partition(":")[0])
        details = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        raise BuildError(f"{path.name} failed: {error.ename}: {error.evalue}\n{details}") from None
    except DeadKernelError:
        raise BuildError(
            f"{path.name} failed: its kernel died, perhaps for lack of memory"
        ) from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr" and "play" not in cell.metadata.get("tags", []):
                raise BuildError(f"{path.name} gave a warning: {output.text.strip()}")
    notebook.metadata = committed.metadata
    return Run(notebook, time.monotonic() - started)


def run_notebooks(paths: list[Path], results: Path, committed_results: Path) -> dict[Path, Run]:
    """Run notebooks, each after those that its metadata lists under `phrasesim.after`.

    One that lacks its data has its committed results put in place, for those that follow.
    """
    plans = {path: nbformat.read(path, 4).metadata.get("phrasesim", {}) for path in paths}
    futures: dict[str, Future[Run]] = {}
    results.mkdir(parents=True, exist_ok=True)
    _download_ahead()

    def run(path: Path) -> Run:
        for name in plans[path].get("after", []):
            if name in futures:
                futures[name].result()
        outcome = run_notebook(path, results)
        if outcome.missing:
            for name in saved_tables(outcome.notebook):
                shutil.copyfile(committed_results / f"{name}.csv", results / f"{name}.csv")
        return outcome

    # A notebook lists all that it waits for, so fewer waits means earlier. Slow ones start first.
    order = sorted(paths, key=lambda p: (len(plans[p].get("after", [])), not plans[p].get("slow")))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS))
    try:
        for path in order:
            futures[path.stem] = pool.submit(run, path)
        return {path: futures[path.stem].result() for path in paths}
    finally:
        pool.shutdown(cancel_futures=True)


def _download_ahead() -> None:
    """Download here, where the progress bar reaches the terminal and not the page."""
    for source in benchmark_files().values():
        try:
            locate(source)
        except DataUnavailableError as error:
            if not is_offline():
                log.warning("%s", error)


def saved_tables(notebook: NotebookNode) -> list[str]:
    """The names that a notebook passes to `results.save`."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return re.findall(r"""results\.save\(\s*["'](\w+)["']""", code)
