"""Takes the figures out of a notebook: as files for slides, and as numbered figures on its page."""

import base64
import io
import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

from phrasesim.book import markup

_CAPTION = re.compile(rf"{markup.ANCHOR}\s*(?P<caption>\*\*Figure\b.*?)(?:\n\n|\Z)", re.DOTALL)
_PNG_AS_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}">'
    '<image width="{0}" height="{1}" href="data:image/png;base64,{2}"/></svg>'
)
_FIGURE = """\
<figure class="plot" id="{name}">
<a class="enlarge" href="../figures/{name}.svg"><img src="../figures/{name}.svg" alt="{alt}" \
width="{width}" height="{height}"></a>
<figcaption>

{caption} <span class="downloads"><a href="../figures/{name}.svg" download>SVG</a> \
<a href="../figures/{name}.png" download>PNG</a></span>

</figcaption>
</figure>

"""


def captions_into_prose(notebook: NotebookNode) -> None:
    """The first release kept a figure's name and caption in its cell's metadata."""
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        options = cell.metadata.get("mystnb", {})
        if "name" in options.get("figure", {}):
            figure = options.pop("figure")
            cell.metadata["alt"] = options.get("image", {}).get("alt", "")
            caption = f'<a id="{figure["name"]}"></a>**Figure.** {figure.get("caption", "")}'
            cells.append(new_markdown_cell(caption))
    notebook.cells = cells


def export(notebook: NotebookNode, folder: Path) -> None:
    """Write each captioned figure to `folder`, and let its caption's cell show it from there."""
    folder.mkdir(parents=True, exist_ok=True)
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        images = [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
        match = _CAPTION.match(following.source)
        if not images or not match:
            continue
        image = images[-1]
        cell.outputs.remove(image)
        width, height = _write(image, folder / match["label"])
        shown = image.metadata.get("image/png", {}).get("width", width)
        figure = _FIGURE.format(
            name=match["label"],
            alt=escape(cell.metadata.get("alt", "")),
            caption=match["caption"].strip(),
            width=shown,
            height=round(shown * height / width),
        )
        following.source = figure + following.source[match.end() :]


def _write(image: NotebookNode, path: Path) -> tuple[int, int]:
    """A chapter that was not rerun has only its PNG, which then stands at both addresses."""
    png = base64.b64decode(image.data["image/png"])
    width, height = Image.open(io.BytesIO(png)).size
    svg = image.data.get("image/svg+xml")
    svg = svg or _PNG_AS_SVG.format(width, height, base64.b64encode(png).decode())
    path.with_suffix(".png").write_bytes(png)
    path.with_suffix(".svg").write_text(svg, encoding="utf-8")
    return width, height
