"""Finds what the survey's "Copy as text" gave in any message. docs/collecting.md has the format."""

import base64
import csv
import json
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd

from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.io.tables import MAX_FILE_BYTES, Sheet, normal_name

#: Version 3 is a block with a checksum. Versions 1 and 2 were the lines of the saved file.
PASTE_VERSION = 3
_HEADER_1 = "format_version,participant,task,item,condition,position,rank,time_ms"
_HEADER_2 = (
    "format_version,survey,participant,run,task,trial_type,items,item,condition,position,rank,"
    "time_ms,base,phrase"
)
_ROW = r"(?:[2-9],s[0-9a-f]{12},|1,p[0-9a-f]{12},[a-z]+,(?!\s*r\s*a\s*n))"


def find_pastes(path: Path, text: str) -> list[list[Sheet] | InputError]:
    """A table for each paste, or why it cannot be read."""
    found = [*_blocks(text), *_pasted_rows(text)]
    names = [f"{path}, paste {n + 1}" if len(found) > 1 else path for n in range(len(found))]
    return [
        InputError(f"{name} {rows}") if isinstance(rows, str) else [Sheet(Path(name), values=rows)]
        for name, rows in zip(names, found, strict=True)
    ]


def _blocks(text: str) -> Iterator[list[list] | str]:
    """Only letters and digits count, since mail wraps and quotes. A block may lack either end."""
    words = re.sub(r"[^A-Z0-9]+", " ", re.sub(r"</?[a-zA-Z][^<>]*>|&\w+;", "", text).upper())
    begin, end = " ?".join("BEGINPHRASESIM") + r" ?\d", " ?".join("ENDOFPHRASESIM")
    for piece in re.sub(f"(?={begin})|({end})", r"\1\n", words).split("\n"):
        if re.search(f"^{begin}|{end}$", piece):
            rows = _read_block(piece.replace(" ", ""))
            # With no line of a block's code, the message only quotes the words that mark one.
            if isinstance(rows, list) or re.search("[A-Z2-7]{24}", piece):
                yield rows


def _read_block(block: str) -> list[list] | str:
    """The table that "Save my answers" would have given, or what is wrong."""
    if found := re.fullmatch(r"BEGINPHRASESIM(\d{1,3})(\w{8,})ENDOFPHRASESIM", block):
        if int(found[1]) > PASTE_VERSION:
            return f"has format version {found[1]}: upgrade phrasesim"
        with suppress(ValueError, LookupError, struct.error, zlib.error):
            data = base64.b32decode(found[2] + "=" * (-len(found[2]) % 8))
            if zlib.crc32(data[:-4]).to_bytes(4) == data[-4:]:
                return [_HEADER_2.split(","), *_unpacked(data[:-4])]
    return "is cut off or altered: ask for the answers to be copied again"


def _unpacked(data: bytes) -> Iterator[list]:
    unpacker = zlib.decompressobj()
    survey, task, items = json.loads(unpacker.decompress(data, MAX_FILE_BYTES))
    items = items or _paper_items()
    person, trials = unpacker.unused_data.split(b"\n", 1)
    common = [2, survey, *json.loads(person), task, "ranking", len(items)]
    size = len(items[0]["variants"])
    for index, time_ms, shown, ranks in struct.iter_unpack(f">HI{size}s{size}s", trials):
        item = items[index]
        for position, (variant, rank) in enumerate(zip(shown, ranks, strict=True), 1):
            condition, phrase = item["variants"][variant]
            yield [*common, item["item"], condition, position, rank, time_ms, item["base"], phrase]


def _pasted_rows(text: str) -> Iterator[list[list]]:
    """Versions 1 and 2. A row is known by its first cells, and lasts until the next row."""
    headers = re.findall(r"(?m)^(?:\w+,)*format_version(?:,[^\W\d][\w ]*)*(?=\r?$)", text)
    is_ours = (header in f"{_HEADER_1} {_HEADER_2}" for header in headers)  # whole, or wrapped
    if not all(is_ours):
        return  # Someone has changed the columns, so this is a table like any other.
    for paste in re.sub(r"(?m)^(> ?)+", "", text).split("format_version"):
        texts = re.split(f"(?={_ROW})", paste)[1:]
        lines = [re.split(r"\n\s*\n", row.strip())[0].splitlines() for row in texts]
        if all(len(row) == 1 for row in lines[:-1]):  # Nothing is wrapped: the rest is a signature.
            lines = [row[:1] for row in lines]
        rows = [_cells(row, is_last=row is lines[-1]) for row in lines]
        if rows:
            yield [(_HEADER_1 if rows[0][0] == "1" else _HEADER_2).split(","), *rows]


def _cells(lines: list[str], is_last: bool) -> list[str]:
    """A row may be wrapped at any point, and a signature may follow it with no line break."""
    if lines[0].startswith("1"):
        *cells, time_ms = "".join(lines).split(",")[:8]
        return [*cells, re.sub(r"\D.*", "", time_ms)]
    cells = next(csv.reader([" ".join(lines)[:10_000]]))[:14]
    for at, cell in enumerate(cells[3:12], 3):
        if at < 7 or cell.replace(" ", "").isdecimal():
            cells[at] = cell.replace(" ", "")
    if len(cells) == 14:
        phrases = {item["item"]: dict(item["variants"]) for item in _paper_items()}
        known = phrases.get(cells[7], {}).get(cells[8], "")
        if known and normal_name(cells[13]).startswith(normal_name(known)):
            cells[13] = known
        elif is_last and len(lines) > 1:
            cells[13] = ""  # The rest of the phrase cannot be told from a signature.
    return cells


@cache
def _paper_items() -> list[dict]:
    return survey_items(paper_stimuli())


def survey_items(stimuli: pd.DataFrame) -> list[dict]:
    """The stimuli as the survey's page holds them, and as a block numbers them."""
    return [
        {
            "item": str(item),
            "base": pairs["base"].iloc[0],
            "variants": pairs[["condition", "variant"]].to_numpy().tolist(),
        }
        for item, pairs in phrase_pairs(stimuli).groupby("item", sort=False)
    ]
