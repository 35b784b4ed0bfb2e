"""The files that a class handed in: loose, in folders, or in a course system's zip."""

import html
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.io.archives import contents, is_hidden, is_member, is_packed, naming_damage
from phrasesim.io.pastes import find_pastes
from phrasesim.io.tables import Sheet, Source, as_path, limited, open_file, open_sheets, sheets_in
from phrasesim.io.workbooks import is_document

MAX_NESTING = 4

#: A file's sheets or why it cannot be read, since one bad file must not hide the others; and
#: whether it ought to hold answers.
Submission = tuple[list[Sheet] | InputError, bool]

_MESSAGES = (".html", ".htm", ".eml", ".md")
#: Any file is read if it holds answers. One of these kinds is at fault if it does not.
_FOR_DATA = re.compile(r"(?i)\.([ct]sv|txt|xls.?|ods|numbers|sav|jsonl|zip|7z|rar|tar|t?gz|bz2|xz)")
#: Blackboard's, in any language: its name ends in the time, and its text begins "Name: ".
_RECEIPT = re.compile(r"\A[^\n]*_\d{4}(-\d\d){5} \w+ ?: ")


def submissions(sources: Iterable[Source]) -> Iterator[Submission]:
    """One for each file or paste."""
    files: dict[str, tuple[Path, bool]] = {}
    for number, source in enumerate(sources, 1):
        if isinstance(source, pd.DataFrame):
            yield open_sheets(source, "rankings" if number == 1 else f"rankings {number}"), True
            continue
        if not (path := as_path(source)).exists() and not is_member(path):
            raise InputError(f"cannot read {path}: there is no such file or folder")
        files |= {os.path.realpath(file): (file, file == path) for file in _files(path)}
    for file, is_named in files.values():
        yield from _opened(file, partial(open_file, file), is_named)


def _files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, unless they lead back to a folder `above`."""
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:
        for inside in sorted(path.glob("*")):
            if not is_hidden(Path(inside.name)) and not inside.is_fifo():
                yield from _files(inside, (*above, path.resolve()))


def _opened(path: Path, opener: Callable, is_named: bool, depth: int = 0) -> Iterator[Submission]:
    is_due = is_named or bool(_FOR_DATA.fullmatch(path.suffix))
    try:
        with naming_damage(path), opener() as stream:
            data = limited(stream, path)
            if not is_packed(data) or is_document(data):
                yield from _pastes_or_table(path, data, is_due)
            elif depth == MAX_NESTING:
                raise InputError(f"{path} lies inside more than {MAX_NESTING} archives")
            else:
                for name, open_inner in contents(str(path), io.BytesIO(data)):
                    yield from _opened(Path(name), open_inner, False, depth + 1)
    except InputError as error:
        yield error, is_due


def _pastes_or_table(path: Path, data: bytes, is_due: bool) -> list[Submission]:
    sheets = sheets_in(path, data)
    text = "\n".join(sheet.text or " ".join(map(str, chain(*sheet.values))) for sheet in sheets)
    suffix = path.suffix.lower()
    if suffix == ".csv" and text.rfind("format_version") == 0:  # as the survey saves it
        return [(sheets, True)]
    is_receipt = re.match(r"Name: .*\nAssignment: ", text) or _RECEIPT.search(f"{path.stem} {text}")
    if suffix in _MESSAGES or is_receipt:
        text = _visible(text) if suffix.startswith(".htm") or is_receipt else text
        sheets = sheets_in(path, text.encode()) if "format_version" in text else []
    if pastes := find_pastes(path, text):
        return [(paste, True) for paste in pastes]
    if sheets:
        return [(sheets, is_due or "format_version" in text)]
    kind = "is a course system's receipt, with" if is_receipt else "holds"
    return [(InputError(f"{path} {kind} no answers copied from the survey"), False)]


def _visible(page: str) -> str:
    """Course systems export a text box as HTML."""
    page = re.sub(r"(?is)<(script|style)\b.*?</\1>", "", page)
    page = re.sub(r"(?i)(</?(br|p|div|li|tr|pre)\b[^<>]*>\s*)+", "\n", page)
    return html.unescape(re.sub(r"<[^<>]*>", "", page))
