"""Builds the site."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from phrasesim import folders
from phrasesim.book import ADDRESS_VARIABLE, STORED_VARIABLE, STUDENT_VARIABLE, BuildError
from phrasesim.errors import InputError
from phrasesim.files import BOOK, output_path


def build(
    out: Path, student: bool = False, source: Path = BOOK, stored: bool = False, address: str = ""
) -> None:
    """Build from nothing in a scratch folder, and only then put the site at `out`."""
    if address and not re.fullmatch(r"https?://[^\s/?#\"<>]+[^\s?#\"<>]*", address):
        raise InputError(f"--address takes the likes of https://example.org/book, not {address!r}")
    out = output_path(out)
    _require_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".building-", dir=out.parent) as scratch:
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        command += ["build", str(source), "--path-output", scratch, "-W", "--keep-going"]
        environment = os.environ | {
            STUDENT_VARIABLE: "1" if student else "",
            STORED_VARIABLE: "1" if stored else "",
            ADDRESS_VARIABLE: address,
            "PYTHONUTF8": "1",
        }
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
        folders.write_folder(out, folders.read_folder(Path(scratch, "_build", "html")), "site")


def _require_replaceable(out: Path) -> None:
    """Refuse all but an earlier build, and a folder that holds only the likes of .git and CNAME."""
    is_bare = {entry.name for entry in out.glob("*")} <= {".git", ".nojekyll", "CNAME"}
    if out.is_file() or not (is_bare or folders.recorded(out, "site")):
        raise InputError(
            f"{out} is not empty and holds no built site of this book: use another --out"
        )
    folders.require_unchanged(out, "site")
