"""The class chapter's drawing. It shows no result, since readers may be about to take part."""

from matplotlib.figure import Figure

from phrasesim.report.plots.sketch import Sketch


def two_halves() -> Figure:
    """Each half of a class ranks the same phrases, under another question."""
    sketch = Sketch(30)
    sketch.box((9, 15), "your\nclass", 15, 12)
    for y, question in ((6.5, "Which is closest\nin meaning?"), (23.5, "Which scene\ncomes next?")):
        sketch.arrow((17, 15 + (y - 15) / 3), (28, y))
        sketch.box((46, y), question, 35, 11)
        sketch.arrow((64, y), (74, 15 + (y - 15) / 3))
    sketch.remark((46, 15), "the same phrases")
    sketch.box((87, 15), "the same\norder?", 23, 12, warm=True)
    return sketch.figure
