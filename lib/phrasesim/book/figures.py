"""Takes the figures out of a notebook: as files for slides, and as numbered figures on its page."""

import base64
import io
import json
import re
from html import escape
from itertools import pairwise
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from phrasesim.book import markup

_CAPTION = rf"(?:{markup.ANCHOR}\s*)?(?P<caption>\*\*Figure\b(?s:.*?))(?:\n\n|\Z)"
#: A chapter's figure, shown again in another page with a caption of its own.
BORROWED = rf"^!\[(?P<alt>[^\]]*)\]\(\.\./figures/(?P<file>[\w-]+)\.svg\)\s+{_CAPTION}"
_PNG_AS_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}">'
    '<image width="{0}" height="{1}" href="data:image/png;base64,{2}"/></svg>'
)
_FIGURE = """\
<figure class="plot" id="{label}"{switch}>
<a class="enlarge" href="../figures/{file}.svg">\
<img src="../figures/{file}.svg" alt="{alt}"{size}></a>
<figcaption>

{caption} <span class="downloads"><a href="../figures/{file}.svg" download>SVG</a> \
<a href="../figures/{file}.png" download>PNG</a></span>

</figcaption>
</figure>

"""


def as_html(
    file: str, label: str | None, alt: str, caption: str, size: str = "", switch: str = ""
) -> str:
    names = {"file": file, "label": label or f"again-{file}"}
    return _FIGURE.format(
        **names, alt=escape(alt), caption=caption.strip(), size=size, switch=switch
    )


def export(notebook: NotebookNode, folder: Path) -> None:
    """Write each captioned figure to `folder`, and let its caption's cell show it from there."""
    folder.mkdir(parents=True, exist_ok=True)
    for cell, following in pairwise(notebook.cells):
        images = [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
        match = re.match(_CAPTION, following.source)
        if not images or not match or not match["label"]:
            continue
        image, name = images[-1], match["label"]
        cell.outputs.remove(image)
        width, height = _write(image, folder / name)
        shown = image.metadata.get("image/png", {}).get("width", width)
        size = f' width="{shown}" height="{round(shown * height / width)}"'
        alt, switch = cell.metadata.get("alt", ""), _write_switch(cell, folder / name)
        figure = as_html(name, name, alt, match["caption"], size, switch)
        following.source = figure + following.source[match.end() :]


def _write_switch(cell: NotebookNode, folder: Path) -> str:
    """A file for each setting, which is loaded when it is chosen. `book.js` adds the controls."""
    for switch in filter(None, (markup.told(output).get("switch") for output in cell.outputs)):
        folder.mkdir(exist_ok=True)
        drawings, texts = zip(*switch["drawings"], strict=True)
        for number, svg in enumerate(drawings):
            (folder / f"{number}.svg").write_text(_compact(svg), encoding="utf-8")
        # The result is what the setting changes, and a screen reader should hear nothing else.
        constant = set(texts[0]).intersection(*texts) | {""}
        results = [". ".join(text for text in said if text not in constant) for said in texts]
        facts = {"controls": switch["controls"], "results": results}
        return f' data-switch="{escape(json.dumps(facts))}"'
    return ""


def _write(image: NotebookNode, path: Path) -> tuple[int, int]:
    """A chapter that was not rerun has only its PNG, which then stands at both addresses."""
    png = base64.b64decode(image.data["image/png"])
    width, height = Image.open(io.BytesIO(png)).size
    svg = _compact(image.data.get("image/svg+xml", ""))
    svg = svg or _PNG_AS_SVG.format(width, height, base64.b64encode(png).decode())
    path.with_suffix(".png").write_bytes(png)
    path.with_suffix(".svg").write_text(svg, encoding="utf-8")
    return width, height


def _compact(svg: str) -> str:
    """A hundredth of a point is exact enough for an outline, and saves a third of the bytes."""
    svg = re.sub(r' [dxy]="[^"]*"', lambda place: re.sub(r"(?<=\.\d\d)\d+", "", place[0]), svg)
    return re.sub(r"\s*\n\s*", " ", svg)
