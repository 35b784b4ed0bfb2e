"""Packs the book's sources into a wheel. An editable install reads them from the checkout."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = ("_config.yml", "_toc.yml", "CHANGELOG.md", "CITATION.cff", "chapters", "data", "docs")


class PackBook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        packed = {name: f"phrasesim/_book/{name}" for name in SOURCES}
        # The notebooks that the package hands out install the commit that it was made from.
        if Path(self.root, ".git").exists():
            self.scratch = TemporaryDirectory()
            commit = Path(self.scratch.name, "COMMIT")
            commit.write_bytes(subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=self.root))
            packed[str(commit)] = "phrasesim/_book/COMMIT"
        build_data["force_include"] |= packed
