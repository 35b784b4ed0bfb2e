"""Opens the chapters in JupyterLab."""

import shutil
import subprocess
import sys
from pathlib import Path

from phrasesim.files import BOOK, IS_CHECKOUT

OWN_COPY = Path("phrasesim-chapters")


def chapters_to_edit(out: Path | None) -> Path:
    """A checkout's own folder, or else a copy. A notebook that is already there is kept."""
    if out is None and IS_CHECKOUT:
        return BOOK / "chapters"
    folder = out or OWN_COPY
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in (BOOK / "chapters").glob("*.ipynb"):
        if not (folder / notebook.name).exists():
            shutil.copyfile(notebook, folder / notebook.name)
    return folder


def open_lab(out: Path | None, options: list[str]) -> int:
    command = [sys.executable, "-m", "jupyterlab", *options]
    return subprocess.call(command, cwd=chapters_to_edit(out))
