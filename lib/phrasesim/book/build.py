"""Builds the site."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from phrasesim.book.execute import BuildError
from phrasesim.book.extension import STUDENT_VARIABLE
from phrasesim.book.refresh import refresh
from phrasesim.errors import InputError
from phrasesim.files import BOOK

__all__ = ["build", "refresh"]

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
