"""Writes the homework: notebooks for students, solutions, and an autograder for each."""

import hashlib
import json
import re
import secrets
import zipfile
from contextlib import chdir, suppress
from importlib.metadata import requires, version
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
import otter.generate
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from otter.assign.solutions import replace_solutions
from otter.test_files import ExceptionTestFile

from phrasesim.book import install_cell
from phrasesim.course import HOMEWORK, PLACEHOLDER, SOURCES
from phrasesim.course.checks import HIDDEN, edition_of, public_checks, question_tests
from phrasesim.errors import InputError
from phrasesim.files import BOOK, DATA
from phrasesim.folders import read_folder, write_folder

RECORD = "autograder/written.json"
RECORD_VERSION = 2
PACKAGE = "phrasesim-course.zip"

_HOW_TO_INSTALL = """\
**To set up,** open this notebook in Jupyter, with Python 3.11 or later, or upload it to Colab.
{first}Run the next cell, which installs the course's package unless you have it already."""
_BESIDE = f"Put `{PACKAGE}`, which came with it, in the same folder (on Colab, under Files).\n"
_CHECKER = """
from phrasesim.course.checks import checker

grader = checker("{}", edition="{}")"""
_PROJECT = """\
[project]
name = "phrasesim"
version = "{version}"
dependencies = {dependencies}

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


def repository() -> str:
    """The address in `_config.yml` from which the chapters install the package, if it has one."""
    config = yaml.safe_load((BOOK / "_config.yml").read_text("utf-8"))
    return config["repository"]["url"].rstrip("/").removesuffix(".git")


def solutions(homework: str, address: str = "") -> NotebookNode:
    """The notebook with every answer in it. It installs the package from `address` or a file."""
    notebook = jupytext.read(SOURCES / homework / "notebook.md")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "otter": {"assignment_name": homework},
    }
    install = install_cell(address, f"./{PACKAGE}")
    notebook.cells[1:1] = [
        new_markdown_cell(_HOW_TO_INSTALL.format(first="" if address else _BESIDE)),
        new_code_cell(install + _CHECKER.format(homework, edition_of(homework))),
    ]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def for_students(homework: str, address: str = "") -> NotebookNode:
    notebook = solutions(homework, address)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = "\n".join(replace_solutions(cell.source.splitlines(), "python"))
        elif "answer" in cell.metadata.get("tags", []):
            cell.source = PLACEHOLDER
    return notebook


def _check_marks(homework: str) -> None:
    """Each heading must state what its question's tests are worth."""
    text = (SOURCES / homework / "notebook.md").read_text("utf-8")
    stated = dict(re.findall(r"(?m)^#+ Question (\d+)\b.*\(([\d.]+) marks?\)", text))
    worth = {}
    for name, source in question_tests(homework).items():
        if HIDDEN not in source:
            raise InputError(f"{SOURCES / homework}: the tests of {name} lack the line 'SEED = 0'")
        worth[name.lstrip("q")] = f"{ExceptionTestFile.from_string(source).possible:g}"
    for number, _ in sorted(stated.items() ^ worth.items()):
        raise InputError(
            f"{SOURCES / homework}: question {number} has {stated.get(number, 'no')} marks in its "
            f"heading, and {worth.get(number, 'none')} in its tests"
        )


def _write_autograder(homework: str, seed: int, target: Path) -> None:
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("tests").mkdir()
        for name, tests in question_tests(homework).items():
            Path(f"tests/{name}.py").write_text(tests.replace(HIDDEN, f"SEED = {seed}\n"), "utf-8")
        config = {"plugins": ["phrasesim.course.plugin.FinalFunctions"], "show_hidden": True}
        Path("otter_config.json").write_text(json.dumps(config))
        # Gradescope unpacks the zip there, so it needs no address to install the package from.
        Path("requirements.txt").write_text("/autograder/source/package\n")
        otter.generate.main(output_path=str(target))
    _add_package(target, [homework], extra="course")


def _add_package(target: Path, homeworks: list[str], extra: str = "") -> None:
    """Add the library to a zip, as a project for pip, with these homeworks' vectors and checks."""
    listed = [re.sub(f"; extra == .{extra}.$", "", name) for name in requires("phrasesim") or []]
    needed = json.dumps([name for name in listed if "extra ==" not in name])
    package = Path(__file__).parents[1]
    data = ["*.*", "rankings/*", *(f"models/{HOMEWORK[name]}.*" for name in homeworks)]
    with zipfile.ZipFile(target, "a", strict_timestamps=False) as archive:
        project = _PROJECT.format(version=version("phrasesim"), dependencies=needed)
        archive.writestr("package/pyproject.toml", project)
        for file in sorted([*package.rglob("*.py"), *package.glob("*.toml")]):
            if "_book" not in (name := file.relative_to(package)).parts:
                archive.write(file, Path("package/phrasesim", name))
        for file in sorted(file for pattern in data for file in DATA.glob(pattern)):
            archive.write(file, Path("package/phrasesim/_book/data", file.relative_to(DATA)))
        for homework in homeworks:
            folder = f"package/phrasesim/_book/{SOURCES.relative_to(BOOK).as_posix()}/{homework}"
            for question, checks in public_checks(homework).items():
                archive.writestr(f"{folder}/{question}.py", checks)


def _recorded(out: Path) -> tuple[int, list[str]]:
    """The seed of an earlier run, or else a new one, and the files that version 1 vouches for."""
    if not (out / RECORD).exists():
        return secrets.randbelow(10**9), []
    with suppress(ValueError, KeyError, TypeError):
        content = json.loads((out / RECORD).read_bytes())
        if content["phrasesim_homework"] == RECORD_VERSION:
            return int(content["seed"]), []
        if content["phrasesim_homework"] == 1:
            files = filter(Path.is_file, [*out.glob("*/hw*"), out / "student" / PACKAGE])
            ours = [
                f for f in files if hashlib.sha256(f.read_bytes()).hexdigest() in content["sha256"]
            ]
            return int(content["seed"]), [RECORD, *(f.relative_to(out).as_posix() for f in ours)]
    raise InputError(f"{out / RECORD} was not written by this phrasesim: choose another --out")


def write_homework(out: Path, seed: int | None = None) -> int:
    """Write it all under `out`, and return the seed. Only files as this left them are replaced."""
    earlier_seed, ours = _recorded(out)
    seed = earlier_seed if seed is None else seed
    with TemporaryDirectory() as scratch:
        _write_afresh(Path(scratch), seed)
        record = json.dumps({"phrasesim_homework": RECORD_VERSION, "seed": seed}).encode()
        write_folder(out, read_folder(Path(scratch)) | {RECORD: record}, "homework", ours=ours)
    return seed


def _write_afresh(out: Path, seed: int) -> None:
    address = repository()
    for folder in ("student", "solutions", "autograder"):
        (out / folder).mkdir()
    for homework in HOMEWORK:
        _check_marks(homework)
        nbformat.write(for_students(homework, address), out / "student" / f"{homework}.ipynb")
        nbformat.write(solutions(homework, address), out / "solutions" / f"{homework}.ipynb")
        _write_autograder(homework, seed, out / "autograder" / f"{homework}.zip")
    if not address:
        _add_package(out / "student" / PACKAGE, list(HOMEWORK))
