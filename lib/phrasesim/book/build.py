"""Builds the site."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from phrasesim.book import STUDENT_VARIABLE, BuildError, site
from phrasesim.files import BOOK


def build(out: Path, student: bool = False, source: Path = BOOK) -> None:
    """Build from nothing in a scratch folder, and only then put the site at `out`."""
    out = out.resolve()
    site.require_replaceable(out)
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
        site.replace(out, Path(scratch) / "_build" / "html")


def refresh(names: list[str], source: Path = BOOK) -> list[Path]:
    """See `book.refresh`, whose slow imports a build has no need of."""
    from phrasesim.book import refresh as module

    return module.refresh(names, source)
