"""Runs the chapter notebooks, side by side, and leaves their files alone."""

import copy
import logging
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from phrasesim.book import BuildError, folds, kernels, markup
from phrasesim.datasets.sources import benchmark_files, is_offline, locate
from phrasesim.errors import DataUnavailableError, PhrasesimWarning
from phrasesim.report import SITE_VARIABLE
from phrasesim.report.results import FOLDER_VARIABLE
from phrasesim.spaces.missing import MissingWordWarning

MOST_KERNELS = 4
#: Names the notebook that a kernel is running. On Linux, the process has that name too.
CHAPTER_VARIABLE = "PHRASESIM_CHAPTER"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """A notebook with fresh outputs; or, if `missing` names a data set, with its committed ones."""

    notebook: NotebookNode
    seconds: float
    missing: str | None = None


def _environment(results: Path, for_site: bool) -> dict[str, str]:
    # One thread each: the kernels share the cores, and sums then have one order everywhere.
    environment = os.environ | {
        FOLDER_VARIABLE: str(results.resolve()),
        SITE_VARIABLE: "1" if for_site else "",
        "PHRASESIM_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        # glibc would hand each large array's memory back, and pay to get it again.
        "MALLOC_MMAP_MAX_": "0",
        "MALLOC_TRIM_THRESHOLD_": str(2**31),
    }
    environment.pop("MPLBACKEND", None)
    return environment


def run_notebook(
    path: Path, results: Path, for_site: bool = False, forks: kernels.Parent | None = None
) -> Run:
    """Run one notebook in its own folder. A warning from another library is a failure."""
    committed = nbformat.read(path, 4)
    folds.fold(committed)
    notebook, started = copy.deepcopy(committed), time.monotonic()
    environment = _environment(results, for_site) | {CHAPTER_VARIABLE: path.stem}
    # With no folders to search, the kernel is this interpreter and not some other "python3".
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if forks:
        provisioner = kernels.ForkingProvisioner(kernel_spec=kernel.kernel_spec, parent=kernel)
        provisioner.forks, provisioner.name = forks, path.stem
        kernel.provisioner = provisioner
    client = NotebookClient(
        notebook,
        kernel,
        timeout=None,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", "--HistoryManager.enabled=False"],
    )
    try:
        client.execute(cwd=str(path.resolve().parent), env=environment, cleanup_kc=True)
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
            if output.get("name") == "stderr" and not _may_stand(output.text, cell):
                raise BuildError(f"{path.name} gave a warning: {output.text.strip()}")
    notebook.metadata = committed.metadata
    return Run(notebook, time.monotonic() - started)


def _may_stand(warning: str, cell: NotebookNode) -> bool:
    """Our own warnings, such as of a missing word, are for the reader. So is any in a play cell."""
    kinds = set(re.findall(r"(\w*Warning): ", warning))
    ours = {PhrasesimWarning.__name__, MissingWordWarning.__name__}
    return bool(kinds and kinds <= ours) or "play" in cell.metadata.get("tags", [])


def run_notebooks(
    paths: list[Path], results: Path, committed_results: Path, for_site: bool = False
) -> dict[Path, Run]:
    """Run notebooks, each after those that its metadata lists under `phrasesim.after`.

    One that lacks its data has its committed results put in place, for those that follow.
    """
    results.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        forks = None
        if kernels.CAN_FORK and len(paths) > 1:
            forks = stack.enter_context(closing(kernels.Parent(_environment(results, for_site))))
        _download_ahead()

        def run(path: Path) -> Run:
            outcome = run_notebook(path, results, for_site, forks)
            if outcome.missing:
                for name in markup.saved_tables(outcome.notebook):
                    shutil.copyfile(committed_results / f"{name}.csv", results / f"{name}.csv")
            return outcome

        runs = _in_order(paths, run)
    shutil.rmtree(results / "parts", ignore_errors=True)  # what notebooks only hand to each other
    return {path: runs[path] for path in paths}


def _in_order(paths: list[Path], run: Callable[[Path], Run]) -> dict[Path, Run]:
    """Give each free core a notebook that is ready: first the slow, then those that are awaited."""
    plans = {path: nbformat.read(path, 4).metadata.get("phrasesim", {}) for path in paths}
    needs = {path: {p for p in paths if p.stem in plans[path].get("after", [])} for path in paths}
    awaited = Counter(path for needed in needs.values() for path in needed)
    waiting = sorted(paths, key=lambda path: (not plans[path].get("slow"), -awaited[path]))
    running: dict[Future[Run], Path] = {}
    runs: dict[Path, Run] = {}
    cores = min(os.cpu_count() or 1, MOST_KERNELS)
    with ThreadPoolExecutor(cores) as pool:
        while waiting or running:
            ready = [path for path in waiting if needs[path] <= runs.keys()]
            if not ready and not running:
                names = ", ".join(path.name for path in waiting)
                raise BuildError(f"these notebooks wait for each other: {names}")
            for path in ready[: cores - len(running)]:
                waiting.remove(path)
                running[pool.submit(run, path)] = path
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                runs[running.pop(future)] = future.result()
    return runs


def _download_ahead() -> None:
    """Download here, where the progress bar reaches the terminal and not the page."""
    for source in benchmark_files().values():
        try:
            locate(source)
        except DataUnavailableError as error:
            if not is_offline():
                log.warning("%s", error)
