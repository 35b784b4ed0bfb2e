"""Runs the chapters and builds the site."""

import shutil
import subprocess

from phrasesim.errors import PhrasesimError
from phrasesim.files import BOOK

#: A build's options reach the Sphinx extension in these variables.
STUDENT_VARIABLE = "PHRASESIM_STUDENT"
STORED_VARIABLE = "PHRASESIM_STORED"
ADDRESS_VARIABLE = "PHRASESIM_ADDRESS"


class BuildError(PhrasesimError):
    """A notebook failed, or Sphinx did."""


def commit() -> str:
    """The commit that this package was made from; nothing, if that cannot be known."""
    if (BOOK / ".git").exists() and shutil.which("git"):
        asked = subprocess.run(["git", "rev-parse", "HEAD"], cwd=BOOK, capture_output=True)
        return "" if asked.returncode else asked.stdout.decode().strip()
    packed = BOOK / "COMMIT"
    return packed.read_text("utf-8").strip() if packed.exists() else ""


def install_cell(repository: str, file: str = "") -> str:
    """Code that installs this very commit from `repository`, or `file` if there is no address."""
    pinned = f"phrasesim @ git+{repository}@{commit()}".removesuffix("@")
    return (
        'from importlib.util import find_spec\n\nif not find_spec("phrasesim"):\n'
        f'    %pip install --quiet "{pinned if repository else file}"'
    )
