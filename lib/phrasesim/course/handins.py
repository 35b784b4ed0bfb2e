"""Finds the notebooks in what students handed in, and says what is wrong with the other files."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from phrasesim.course import HOMEWORK
from phrasesim.errors import InputError
from phrasesim.io.archives import DAMAGE, contents, is_hidden, naming_damage, unpack

MOST_BYTES = 50_000_000
#: These are zips too, but their parts are nobody's hand-in.
_DOCUMENTS = (".docx", ".pptx", ".xlsx", ".odt", ".pages")


@dataclass
class HandIn:
    """`code` is by its cell's place in the notebook, from 1. A `fault` leaves nothing to run."""

    file: str
    homework: str = ""
    code: dict[int, str] = field(default_factory=dict)
    text: str = ""
    fault: str = ""


def find_hand_ins(path: Path) -> list[HandIn]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    found: list[HandIn] = []
    if path.is_dir():
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            name = file.relative_to(path).as_posix()
            if is_hidden(Path(name)):
                continue
            # A student's repository or unpacked zip could link to the solutions.
            link = HandIn(name, _homework_in(name), fault="a link, which is not followed")
            found += [link] if file.is_symlink() else _in_file(name, partial(file.open, "rb"))
    elif path.suffix.lower() == ".zip":
        # Entry by entry, so that one student's damaged zip does not hide those after it.
        with path.open("rb") as stream, naming_damage(path):
            for name, open_entry in contents("", stream):
                found += _in_file(name.removeprefix("/"), open_entry)
    else:
        found += _in_file(path.name, partial(path.open, "rb"))
    if not found:
        raise InputError(f"{path} holds no hand-ins")
    return found


def _in_file(name: str, open_file: Callable[[], IO]) -> Iterator[HandIn]:
    if re.search(r"_attempt_[\d-]{19}\.txt$", name):  # Blackboard's receipt
        return
    if name.lower().endswith(_DOCUMENTS):
        yield HandIn(name, fault="not a notebook")
        return
    try:
        with open_file() as stream:
            members = unpack(name, stream)
            found = [read_hand_in(member, inner.read(MOST_BYTES + 1)) for member, inner in members]
    except (InputError, RuntimeError, *DAMAGE):
        yield HandIn(name, fault="damaged, or locked with a password")
    else:
        # A student's own zip may hold data beside the notebook.
        notebooks = [hand_in for hand_in in found if hand_in.fault != "not a notebook"]
        yield from notebooks or [HandIn(name, fault="not a notebook")]


def read_hand_in(name: str, content: bytes) -> HandIn:
    meant = name.lower().endswith(".ipynb")
    if meant and not content.strip():
        return HandIn(name, _homework_in(name), fault="the file is empty")
    if meant and len(content) > MOST_BYTES:
        return HandIn(name, _homework_in(name), fault=f"larger than {MOST_BYTES // 10**6} MB")
    try:
        notebook = json.loads(content)
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
        recorded = str(notebook.get("metadata", {}).get("otter"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        if meant:
            return HandIn(name, _homework_in(name), fault="broken: cannot be read as a notebook")
        return HandIn(name, fault="not a notebook")
    code = {number: source for number, (kind, source) in enumerate(cells, 1) if kind == "code"}
    text = "\n\n".join(source for _, source in cells).encode(errors="replace").decode()
    # Some editors drop a notebook's metadata, and course systems rename files.
    setup = " ".join(re.findall(r"checker\(\s*\S*", text))
    homework = _homework_in(recorded) or _homework_in(setup) or _homework_in(name)
    fault = "" if "".join(code.values()).strip() else "the notebook has no code"
    return HandIn(name, homework, code, text, fault)


def _homework_in(text: str) -> str:
    """The last name of a homework in `text`, or nothing."""
    found = re.findall("|".join(HOMEWORK), text.lower())
    return found[-1] if found else ""
