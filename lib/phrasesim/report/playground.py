"""The playground: five models of the ranking task, computed in the reader's browser."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from runpy import run_path

import pandas as pd

from phrasesim.datasets.stimuli import CONDITIONS
from phrasesim.files import BOOK, atomic
from phrasesim.report.labels import label
from phrasesim.report.results import FOLDER_VARIABLE

_FOLDER = BOOK / "chapters" / "playground"
_ADDRESS = "../_static/playground.js"


def playground(stored: Mapping[str, pd.DataFrame]) -> str:
    """A fragment of HTML. `stored` has further models' ranks for the paper's items.

    In a running notebook the weights are part of it. The book's pages and stored outputs
    name the file that `write_script` makes instead.
    """
    ranks = {
        label(name): table[list(CONDITIONS)].T.to_dict("list") for name, table in stored.items()
    }
    if os.environ.get(FOLDER_VARIABLE):
        script = f'<script src="{_ADDRESS}" data-keeps-address></script>'
    else:
        script = f"<script>{_scripts()[0]}</script>"
    # The script brings the controls, so a viewer that runs no scripts shows no dead ones.
    return (
        '<div class="playground"><p class="pg-waiting">'
        "The playground needs JavaScript. In a notebook, run this cell to start it.</p>"
        f'<script type="application/json">{_json(ranks)}</script>{script}</div>'
    )


def write_script(path: Path) -> None:
    """Code and weights as scripts, since a page on file:// may not fetch data."""
    for file, script in zip((path, path.with_stem(f"{path.stem}-words")), _scripts(), strict=True):
        with atomic(file) as scratch:
            scratch.write_bytes(script.encode())


def _scripts() -> tuple[str, str]:
    """The playground, and the rarer words, which it loads only if a reader types one."""
    code = "\n".join(map(_part, ("words.js", "phrases.js", "models.js", "page.js")))
    contents = run_path(str(_FOLDER / "contents.py"))
    markup = f"<style>{_part('page.css')}</style>{_part('page.html')}"
    data = _json({"markup": markup, **contents["DATA"]})
    more = f"window.PLAYGROUND_WORDS = {_json(contents['MORE_WORDS'])};\n"
    return f'(() => {{\n"use strict";\nconst data = {data};\n{code}}})();\n', more


def _json(content: object) -> str:
    return json.dumps(content, separators=(",", ":")).replace("<", r"\u003c")


def _part(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
