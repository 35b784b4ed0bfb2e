"""What a hand-in may see, as arguments for bubblewrap."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from phrasesim.errors import PhrasesimError
from phrasesim.files import BOOK, DATA

SCRATCH = "/scratch"
NO_SANDBOX = (
    "notebooks cannot be confined ({}). On Linux, install bubblewrap 0.8 or later "
    "(apt install bubblewrap) and let it use namespaces. Or grade on Gradescope, "
    "or pass --trust to run students' code with all your rights"
)
_EMPTY_FOLDER = ["--size", str(200_000_000), "--tmpfs"]


def sandbox(private: Iterable[Path] = ()) -> list[str]:
    """A command that runs another, which sees Python, the library and its data, and no more."""
    if not (bwrap := shutil.which("bwrap")):
        raise PhrasesimError(NO_SANDBOX.format("there is no bwrap here"))
    python = str(Path(sys.executable).resolve().parents[1])
    roots = ["/", "/usr", sys.prefix, sys.base_prefix, python]
    shown = {Path(root, part) for root in roots for part in ("bin", "lib", "lib64", "pyvenv.cfg")}
    shown |= {Path("/etc/ld.so.cache"), Path("/etc/alternatives"), Path(np.__file__).parents[1]}
    shown |= {Path(__file__).parents[1], DATA}
    mounts = {path: ["--ro-bind", str(path)] for path in shown if path.exists()}
    # Links can make one folder appear in several places, and it must be covered in each.
    for secret in _secrets(private, shown):
        cover = _EMPTY_FOLDER if secret.is_dir() else ["--ro-bind", "/dev/null"]
        for path in shown:
            if secret.is_relative_to(path.resolve()):
                mounts[path / secret.relative_to(path.resolve())] = cover
    # Without --cap-drop, root could take the covers off.
    command = [bwrap, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    mounts |= dict.fromkeys(map(Path, ("/tmp", "/dev/shm", SCRATCH)), _EMPTY_FOLDER)
    for path in sorted(mounts):
        command += [*mounts[path], str(path)]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]


def _secrets(private: Iterable[Path], shown: set[Path]) -> set[Path]:
    """With the homework's sources in any copy of the book, their neighbours and their history."""
    wheels = ("phrasesim/_book", "python*/*-packages/phrasesim/_book")
    books = [book for path in shown for pattern in wheels for book in path.glob(pattern)]
    secrets = {path.resolve() for path in (*private, BOOK, *books)}
    neighbours = {path.parent for path in secrets} - {path.resolve() for path in shown}
    histories = {folder / ".git" for path in secrets for folder in path.parents}
    return {path for path in secrets | neighbours | histories if path.exists()}
