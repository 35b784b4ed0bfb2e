"""The files that a class handed in: loose, in folders, or in a course system's zip."""

import io
import logging
import zipfile
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.io.archives import DAMAGE, is_hidden, is_member, is_zip, open_entry, zip_entries
from phrasesim.io.decoding import decode
from phrasesim.io.tables import (
    MAX_FILE_BYTES,
    Sheet,
    Source,
    as_path,
    open_sheets,
    read_bytes,
    sheets_in,
)
from phrasesim.io.workbooks import is_document

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_NESTED_ZIPS = 3

#: A file's sheets, or why it cannot be read. One bad file must not hide the others.
Submission = list[Sheet] | InputError

_WEB_PAGES = (".html", ".htm")

log = logging.getLogger(__name__)


def submissions(sources: Iterable[Source]) -> Iterator[Submission]:
    files = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, pd.DataFrame):
            yield open_sheets(source, "rankings" if number == 1 else f"rankings {number}")
        else:
            files += _files(as_path(source))
    distinct = list({file.resolve(): file for file in files}.values())
    if len(distinct) < len(files):
        log.warning("%d file(s) were named twice, and count once", len(files) - len(distinct))
    for file in distinct:
        try:
            data = read_bytes(file, unpack=file.suffix.lower() in (".gz", ".bz2", ".xz"))
        except InputError as error:
            yield error
        else:
            yield from _opened(file, data, depth=0)


def _files(path: Path) -> list[Path]:
    if not path.exists() and not is_member(path):
        raise InputError(f"cannot read {path}: there is no such file or folder")
    if not path.is_dir():
        return [path]
    inside = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [
        file for file in inside if not is_hidden(file.relative_to(path)) and _may_hold_answers(file)
    ]


def _may_hold_answers(file: Path) -> bool:
    if file.name.startswith("~$"):  # Excel's lock on an open workbook
        return False
    if file.suffix.lower() in (*SUFFIXES, *_WEB_PAGES, ".zip"):
        return True
    log.warning("%s was left out: it is not a %s file", file, ", ".join(SUFFIXES))
    return False


def _opened(path: Path, data: bytes, depth: int) -> Iterator[Submission]:
    try:
        if is_zip(data) and not is_document(data):
            yield from _unzipped(path, data, depth + 1)
        elif path.suffix.lower() in _WEB_PAGES:
            yield from _text_box(path, data)
        else:
            yield sheets_in(path, data)
    except InputError as error:
        yield error
    except DAMAGE as error:
        yield InputError(f"{path} is damaged or cut off: {error}")


def _unzipped(path: Path, data: bytes, depth: int) -> Iterator[Submission]:
    if depth > MAX_NESTED_ZIPS:
        raise InputError(f"{path} lies inside more than {MAX_NESTED_ZIPS} zips")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in zip_entries(archive):
            member = Path(f"{path}/{entry}")
            if not _may_hold_answers(member):
                continue
            try:
                with open_entry(archive, entry, str(member)) as stream:
                    content = stream.read(MAX_FILE_BYTES + 1)
                if len(content) > MAX_FILE_BYTES:
                    raise InputError(f"{member} is larger than {MAX_FILE_BYTES // 10**6} MB")
            except InputError as error:
                yield error
            except DAMAGE as error:
                yield InputError(f"{member} is damaged or cut off: {error}")
            else:
                yield from _opened(member, content, depth)


def _text_box(path: Path, data: bytes) -> Iterator[Submission]:
    """Course systems export a text box as a web page, which may hold answers or a mere remark."""
    page = _VisibleText()
    page.feed(decode(data, str(path)))
    page.close()
    text = "".join(page.pieces)
    if "format_version" in text:
        yield sheets_in(path, text.encode())
    else:
        log.warning("%s was left out: it holds no answers copied from the survey", path)


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code = tag in ("script", "style")
        if tag in ("br", "p", "div", "li", "tr", "pre"):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(tag, [])
        self._in_code = False

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data)
