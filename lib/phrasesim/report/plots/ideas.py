"""Drawings of the chapters' ideas. Shades and scores in them are made up."""

from textwrap import fill

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Polygon

from phrasesim.datasets.stimuli import BASE, variants
from phrasesim.experiments.pooling import min_pool
from phrasesim.report.plots.sketch import ACCENT, MUTED, SMALL, WARM, Point, Sketch
from phrasesim.report.plots.style import CONDITION_COLORS, INK

#: One of the paper's items, which needs no hue that readers confuse.
_PHRASES = variants("white", "plate", "on", "blue", "pillow")

_PAINT = {"white": "#FFFFFF", "blue": "#4F93D2"}
_HEIGHTS = {"plate": 3.4, "pillow": 7.2}


def _plate(sketch: Sketch, x: float, top: float, paint: str) -> None:
    bowl = [(x - 6.4, top + 1), (x - 3.2, top + 3.4), (x + 3.2, top + 3.4), (x + 6.4, top + 1)]
    sketch.axes.add_patch(Polygon(bowl, fc=paint, ec=INK, joinstyle="round"))
    sketch.axes.add_patch(Ellipse((x, top + 0.6), 13.4, 3.2, fc=paint, ec=INK))
    sketch.axes.add_patch(Ellipse((x, top + 0.8), 7.6, 1.5, fc="none", ec=INK, linewidth=0.6))


def _pillow(sketch: Sketch, x: float, top: float, paint: str) -> None:
    along = np.linspace(-1, 1, 25)
    plump, pinched = 2.9 + 0.9 * (1 - along**2) + 0.9 * along**10, 7.8 - 0.9 * (1 - along**2)
    upper = np.column_stack([7.8 * along, -plump])
    right = np.column_stack([pinched, 3.8 * along])
    outline = np.vstack([upper, right, -upper, -right]) + np.array([x, top + 3.5])
    sketch.axes.add_patch(Polygon(outline, fc=paint, ec=INK, joinstyle="round"))
    for side in (-1, 1):
        for end in (1.2, 5.8):
            crease = [x + side * 6.2, x + side * 4.4], [end, 3.5 + 0.6 * (end - 3.5)]
            sketch.axes.plot(crease[0], np.add(crease[1], top), color=INK, linewidth=0.6)


def _scene(sketch: Sketch, phrase: str, x: float, floor: float) -> None:
    _, paint1, noun1, relation, _, paint2, noun2 = phrase.split()
    things = [(paint1, noun1), (paint2, noun2)]
    sketch.line((x - 8.8, floor + 0.3), (x + 8.8, floor + 0.3))
    for paint, noun in things if relation == "under" else reversed(things):
        floor -= _HEIGHTS[noun]
        draw = _plate if noun == "plate" else _pillow
        draw(sketch, x, floor, _PAINT[paint])
        floor += 0.7


def scene_strip() -> Figure:
    """The base and its four variants in five equal columns, with no words."""
    sketch = Sketch(14)
    for column, phrase in enumerate(_PHRASES.values()):
        _scene(sketch, phrase, 10 + 20 * column, 13)
    return sketch.figure


def scenes() -> Figure:
    """A base phrase and its four variants, each drawn."""
    sketch, phrases = Sketch(56), dict(_PHRASES)
    _scene(sketch, phrases[BASE], 31, 14)
    sketch.text((44, 5), "Base", ha="left", fontweight="bold")
    sketch.text((44, 10), phrases.pop(BASE), ha="left")
    for column, (condition, phrase) in enumerate(phrases.items()):
        x = 12.5 + 25 * column
        sketch.arrow((31 + 2 * (column - 1), 16), (x, 23.5))
        _scene(sketch, phrase, x, 38)
        sketch.text((x, 42), condition, 13, fontweight="bold", color=CONDITION_COLORS[condition])
        sketch.text((x, 45), fill(phrase, 14), SMALL, va="top")
    return sketch.figure


def tree() -> Figure:
    """Word vectors, combined two at a time up a tree."""
    sketch, rng = Sketch(47), np.random.default_rng(3)
    words = ["white", "plate", "on", "blue", "pillow"]
    nodes: list[tuple[Point, np.ndarray]] = []
    for column, word in enumerate(words):
        nodes.append(((10 + 20 * column, 39), rng.random(5)))
        sketch.text((10 + 20 * column, 44), word)
    for left, right, y in ((0, 1, 28), (3, 4, 28), (2, 6, 17), (5, 7, 6)):
        (a, u), (b, v) = nodes[left], nodes[right]
        parent = (a[0] + b[0]) / 2, y
        for child, side in ((a, -2), (b, 2)):
            sketch.arrow((child[0], child[1] - 1.6), (parent[0] + side, y + 1.6))
        nodes.append((parent, (u + v) / 2))
    for place, shades in nodes:
        sketch.vector(place, list(shades))
    root = nodes[-1][0]
    sketch.frame((root[0] - 6.5, root[1] - 1.3), 13, 2.6)
    sketch.text((root[0] + 9, root[1]), "the phrase’s vector", ha="left", color=WARM)
    sketch.remark((1, 13), "two vectors in,\none vector out", ha="left")
    return sketch.figure


def autoencoder() -> Figure:
    """Three words joined into one vector, and a mirror image that rebuilds them."""
    sketch = Sketch(62)
    for up, letter, color in (1, "W", ACCENT), (-1, "U", WARM):
        word, fork, root = 31 + 26 * up, 31 + 13 * up, 31 + 3.5 * up
        for x, text in (14, "cat"), (50, "on"), (86, "mat"):
            sketch.box((x, word), text if up > 0 else f"{text}?", 17, warm=up < 0)
        sketch.vector((68, fork), [0.7, 0.2, 0.9, 0.4, 0.1])
        for child, parent, side in (
            ((14, word - 4 * up), (38, root), "₁"),
            ((66, fork - 2 * up), (46, root), "₂"),
            ((50, word - 4 * up), (64, fork + 2 * up), "₁"),
            ((86, word - 4 * up), (72, fork + 2 * up), "₂"),
        ):
            sketch.arrow(child if up > 0 else parent, parent if up > 0 else child, color)
            x, y = np.mean([child, parent], axis=0)
            sketch.text((x + (-4 if side == "₁" else 4), y - 2 * up), letter + side, color=color)
        sketch.text((1, 31 + 10 * up), "join" if up > 0 else "rebuild", ha="left", color=color)
    sketch.vector((42, 31), [0.3, 0.9, 0.1, 0.6, 0.8], 3.4)
    sketch.remark((54, 31), "the phrase’s vector", ha="left")
    return sketch.figure


def twin_leak() -> Figure:
    """The held-out pair has a twin in the training set."""
    sketch = Sketch(44)
    bags = {"M": 0, "P": 0, "A": 1, "N": 1}
    shades = [[0.9, 0.2, 0.6, 0.1, 0.75], [0.15, 0.8, 0.35, 0.95, 0.3]]
    sketch.remark((37, 3), "what Sum sees")
    sketch.remark((61, 3), "people’s rank")
    for row, (condition, bag) in enumerate(bags.items()):
        y = 11 + 9 * row
        sketch.text((22, y), condition, 13, fontweight="bold", color=CONDITION_COLORS[condition])
        sketch.vector((37, y), shades[bag], 3.6)
        sketch.box((61, y), f"{condition}’s rank" if row else "?", 18, warm=row < 2)
    sketch.text((1, 11), "left out", ha="left", color=WARM)
    sketch.line((17.5, 17), (17.5, 41))
    sketch.remark((1, 29), "trained\non", ha="left")
    sketch.frame((27.4, 8.6), 19.2, 13.8)
    sketch.text((37, 15.5), "twins", SMALL, color=WARM)
    sketch.arrow((70.5, 20), (70.5, 11), WARM, 0.7)
    sketch.text((76, 15.5), "the answer\nis copied", ha="left", color=WARM)
    return sketch.figure


def edits() -> Figure:
    """A scene as three facts, of which a variant changes some."""
    sketch = Sketch(43)
    _scene(sketch, _PHRASES[BASE], 20, 14)
    _scene(sketch, _PHRASES["A"], 80, 14)
    before = ["plate on pillow", "white plate", "blue pillow"]
    after = ["plate on pillow", "blue plate", "white pillow"]
    for y, old, new in zip((22, 30.5, 39), before, after, strict=True):
        kept = old == new
        sketch.box((20, y), old, 32)
        sketch.box((80, y), new, 32, warm=not kept)
        sketch.arrow((37, y + 1), (63, y + 1), MUTED if kept else WARM)
        sketch.remark((50, y - 1.5), "kept" if kept else "one edit", color=MUTED if kept else WARM)
    return sketch.figure


def context_window() -> Figure:
    """A word's vector counts the words around it."""
    sketch = Sketch(38)
    words = ["she", "poured", "hot", "tea", "into", "cups", "again"]
    for column, word in enumerate(words):
        place = 7.5 + 14.2 * column, 12
        if word == "tea":
            sketch.box(place, word, 11, warm=True)
        else:
            sketch.text(place, word, color=MUTED if column in (0, 6) else INK)
    sketch.frame((13.2, 7), 72, 10)
    sketch.text((50, 3), "a window of two words each side", SMALL, color=WARM)
    contexts = {"poured": 21.7, "war": None, "hot": 35.9, "music": None, "cups": 78.5}
    sketch.text((7.5, 28.5), "tea", color=WARM, fontweight="bold")
    for column, (context, source) in enumerate(contexts.items()):
        x = 22 + 14 * column
        sketch.box((x, 28.5), "+1" if source else "", 13)
        sketch.remark((x, 35), context)
        if source:
            sketch.arrow((source, 15), (x, 24.8))
    return sketch.figure


def composition() -> Figure:
    """Two words' counts, added and multiplied."""
    sketch = Sketch(44)
    pour, tea = np.array([1, 0.8, 0.7, 0, 0, 0.1]), np.array([0, 0.9, 0.9, 1, 0.6, 0])
    for column, context in enumerate(["rain", "cup", "hot", "leaf", "India", "oil"]):
        sketch.text((28 + 6.5 * column, 9), context, SMALL, rotation=50, color=MUTED, va="bottom")
    rows = [("pour", pour, 13), ("tea", tea, 20.5), ("pour + tea", (pour + tea) / 1.7, 32)]
    for name, shades, y in [*rows, ("pour × tea", pour * tea / 0.72, 39.5)]:
        sketch.text((22, y), name, ha="right")
        sketch.vector((43.5, y), list(shades), 6.5)
    sketch.line((4, 26.3), (63, 26.3))
    sketch.remark((66, 32), "what either word has", ha="left")
    sketch.remark((66, 39.5), "what both words have", ha="left", color=WARM)
    return sketch.figure


def paraphrase() -> Figure:
    """Two routes from a pair of sentences to the classifier."""
    sketch = Sketch(47)
    sketch.box((50, 6.5), "The firm cut 200 jobs.\n200 jobs went at the firm.", 52, 11.5)
    sketch.arrow((42, 13), (27, 19))
    sketch.arrow((58, 13), (73, 19), WARM)
    sketch.vector((17, 21.5), [0.9, 0.2, 0.6, 0.1, 0.75])
    sketch.vector((33, 21.5), [0.8, 0.3, 0.7, 0.3, 0.5])
    sketch.remark((25, 26), "two sentence vectors")
    sketch.text((75, 21.5), "lengths, shared words", color=WARM)
    sketch.remark((75, 26), "no vectors needed")
    sketch.arrow((27, 29), (42, 35))
    sketch.arrow((73, 29), (58, 35), WARM)
    sketch.box((50, 40.5), "classifier: a paraphrase?", 46, 8)
    return sketch.figure


def pooled_grid() -> Figure:
    """Distances between the parts of two sentences, pooled to a fixed size."""
    sketch = Sketch(46)
    distances = np.random.default_rng(1).uniform(0.62, 1, (6, 9))
    distances[[0, 1, 2, 4, 5], [0, 2, 7, 4, 8]] = 0.05, 0.3, 0.15, 0.1, 0.45
    sketch.grid((7, 7), 1 - distances, 5)
    sketch.frame((7, 7), 15, 10)
    sketch.remark((29.5, 3.5), "parts of one sentence")
    sketch.remark((3.5, 22), "parts of the other", rotation=90)
    sketch.arrow((55, 24), (71, 24), WARM)
    sketch.text((63, 18), "keep the\nnearest", SMALL, color=WARM)
    sketch.grid((74, 10), 1 - min_pool(distances, 3), 8)
    sketch.frame((74, 10), 8, 8)
    sketch.remark((29.5, 41.5), "any size; dark is near")
    sketch.remark((86, 41.5), "always one size")
    return sketch.figure


def bench() -> Figure:
    """A model and people judge the same pairs."""
    sketch = Sketch(33)
    sketch.box((12, 16.5), "pairs of\nphrases", 21, 12)
    for y, name in ((5, "your model"), (16.5, "people"), (28, "a baseline")):
        sketch.arrow((23, 16.5 + (y - 16.5) / 3), (33, y))
        sketch.box((46, y), name, 25, warm=name == "your model")
        sketch.arrow((59, y), (69, 16.5 + (y - 16.5) / 3))
    sketch.box((84, 16.5), "who is nearer\nto people?", 29, 12)
    return sketch.figure


def three_kinds() -> Figure:
    """How an encoder, an entailment model and a judge each reach a score."""
    sketch = Sketch(47)
    for level, name in ((9, "Encoder"), (26, "Entailment"), (40, "Judge")):
        sketch.text((0.5, level), name, ha="left", fontweight="bold")
    for y, phrase, shades in ((4.5, "A", [0.9, 0.2, 0.6, 0.1]), (13, "B", [0.7, 0.3, 0.8, 0.2])):
        sketch.box((32, y), f"phrase {phrase}", 20)
        sketch.arrow((43, y), (50, y))
        sketch.vector((57, y), shades, 3)
        sketch.arrow((64, y), (73, 9 + (y - 9) / 3))
    sketch.box((87, 9), "cosine", 25, warm=True)
    sketch.box((43, 26), "A and B, read together", 42)
    sketch.box((43, 40), "“Do A and B mean\nthe same?”", 42, 11)
    for y, answer in ((26, "P(B follows)"), (40, "P(“yes”)")):
        sketch.arrow((65, y), (73, y))
        sketch.box((87, y), answer, 25, warm=True)
    return sketch.figure


def alignment() -> Figure:
    """Two scenes, with each part paired with its partner."""
    sketch = Sketch(46)
    sketch.remark((50, 2.5), "The dog chased a cat.")
    sketch.remark((50, 43.5), "A cat was chased by the puppy.")
    for y, agent in ((12, "dog"), (34, "puppy")):
        for x, word in ((13, agent), (50, "chase"), (87, "cat")):
            sketch.box((x, y), word, 18, warm=word == agent)
        for end, role in ((23, "agent"), (77, "patient")):
            start = 50 + 10 * np.sign(end - 50)
            sketch.arrow((start, y), (end, y), ACCENT)
            sketch.remark(((start + end) / 2, y - 2.8), role, color=ACCENT)
    for x, cost in ((13, "a small edit"), (50, "same"), (87, "same")):
        color = MUTED if cost == "same" else WARM
        sketch.line((x, 15), (x, 31), color, linestyle=":")
        sketch.remark((x + 1.5, 23), cost, ha="left", color=color)
    return sketch.figure
