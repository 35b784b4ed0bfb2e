"""Builds the site, and refreshes the notebooks' committed outputs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from phrasesim.book.execute import BuildError, run_notebooks, saved_tables
from phrasesim.book.extension import STUDENT_VARIABLE
from phrasesim.errors import DataUnavailableError, InputError
from phrasesim.files import BOOK, IS_CHECKOUT, atomic

# Sphinx leaves this in every site. A folder without it is somebody's own, and is never replaced.
_SITE_MARK = ".buildinfo"


def build(out: Path, student: bool = False, source: Path = BOOK) -> None:
    """Build from nothing in a scratch folder, and only then put the site at `out`."""
    out = out.resolve()
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not (out / _SITE_MARK).exists()):
        raise InputError(f"{out} is not empty and holds no built site: choose another --out")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".building-", dir=out.parent) as scratch:
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        command += ["build", str(source), "--path-output", scratch, "-W", "--keep-going"]
        environment = os.environ | {STUDENT_VARIABLE: "1" if student else "", "PYTHONUTF8": "1"}
        # Standard output is only Jupyter Book's chatter about the scratch folder, and progress.
        process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
        )
        with process:
            for line in process.stdout or ():
                if line.startswith(("NOTICE:", "ran ", "running ")):
                    sys.stderr.write(line)
        if process.returncode:
            raise BuildError(f"the build failed, as shown above; {out} is as it was")
        site = Path(scratch) / "_build" / "html"
        if out.exists():
            # What the user added beside the site, such as .git or CNAME, moves into the new one.
            for added in [entry for entry in out.iterdir() if not (site / entry.name).exists()]:
                added.rename(site / added.name)
            out.rename(Path(scratch) / "previous")
        site.rename(out)


def refresh(names: list[str], source: Path = BOOK) -> list[Path]:
    """Rerun the notebooks whose names contain any of `names` (or all), and store the outputs."""
    if source == BOOK and not IS_CHECKOUT:
        raise InputError("refresh rewrites the book's sources, so it needs a checkout")
    chapters = sorted((source / "chapters").glob("*.ipynb"))
    paths = [path for path in chapters if not names or any(name in path.stem for name in names)]
    if not paths:
        raise InputError(
            f"no chapter matches {', '.join(names)}: "
            f"there are {', '.join(p.stem for p in chapters)}"
        )
    committed = source / "data" / "results"
    with TemporaryDirectory() as scratch:
        results = Path(scratch)
        if names and committed.is_dir():
            shutil.copytree(committed, results, dirs_exist_ok=True)
        runs = run_notebooks(paths, results, committed)
        for path, run in runs.items():
            if run.missing:
                raise DataUnavailableError(f"{path.name} cannot be refreshed: {run.missing}")
        for path, run in runs.items():
            with atomic(path) as file:
                file.write_bytes(f"{nbformat.writes(run.notebook)}\n".encode())
            for name in saved_tables(run.notebook):
                with atomic(committed / f"{name}.csv") as file:
                    shutil.copyfile(results / f"{name}.csv", file)
    return paths
