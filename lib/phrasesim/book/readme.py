"""The README's numbers and picture, as the committed notebooks have them."""

import base64
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from nbformat import NotebookNode

from phrasesim.book import markup

PAGE = "README.md"
PICTURE, FIGURE = "docs/two-tasks.png", "fig-two-tasks"


def current_files(
    source: Path, index: markup.Index, pages: Mapping[str, NotebookNode]
) -> dict[str, bytes]:
    """What each of the two files should hold. A book that lacks one is not given one."""
    files = {}
    if (source / PAGE).exists():
        page = markup.as_page((source / PAGE).read_text(encoding="utf-8"))
        index.fill(PAGE, page)
        files[PAGE] = markup.serialize(PAGE, page).encode()
    if (source / PICTURE).exists() and FIGURE in index.labels:
        for cell, caption in pairwise(pages[index.labels[FIGURE].page].cells):
            if caption.source.startswith(f'<a id="{FIGURE}">'):
                files[PICTURE] = base64.b64decode(cell.outputs[-1].data["image/png"])
    return files
