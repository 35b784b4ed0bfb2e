"""Counting against a peer, parsing against the stock pipeline, and each step's time and memory."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.measuring import CORES, Row, corpus_workspace, plain_text, python, seconds
from phrasesim.spaces import read_record
from phrasesim.text.parser import Parser, pipeline_name
from phrasesim.text.tokens import split_sentences

PEER = """
import sys, tempfile, hyperhyper
corpus = hyperhyper.Corpus.from_text_files(sys.argv[1], keep_n=30_000)
bunch = hyperhyper.Bunch(tempfile.mkdtemp(dir=sys.argv[2]) + "/bunch", corpus)
hyperhyper.count_pairs(bunch.corpus, 5, dynamic_window=None, subsample=None, delete_oov=False)
"""


def train(step: str, out: Path, *options: object) -> dict[str, float]:
    return python("-m", "phrasesim", "train", step, "--out", out, "--workers", CORES, *options)


def against_peer(scratch: Path) -> list[Row]:
    """Whole commands, from plain text to a stored model, with no checkpoints to start from."""
    train("sds", scratch / "warm-up", "--corpus", plain_text(scratch, 0.01))  # compiles the kernels
    rows: list[Row] = []
    for share in (0.1, 1.0):
        out = scratch / f"sds-{share}"
        costs = {"ours": train("sds", out, "--corpus", plain_text(scratch, share))}
        words = read_record(out / "sds.npz")["counts"]["corpus_words"] / 1e6

        # The peer wants a sentence on each line, and is given that for free.
        (lines := scratch / f"lines-{share}").mkdir()
        for file in plain_text(scratch, share).iterdir():
            sentences = split_sentences(file.read_text(encoding="utf-8"))
            (lines / file.name).write_text("\n".join(sentences), encoding="utf-8")
        costs["hyperhyper"] = python("-c", PEER, lines, scratch)
        for name, cost in costs.items():
            speed = {"M words/s": words / cost["seconds"]}
            speed["× peer"] = costs["hyperhyper"]["seconds"] / cost["seconds"]
            rows.append({"work": name, "M words": words, **cost, **speed})
    return rows


def parser(scratch: Path) -> list[Row]:
    import spacy

    sentences = split_sentences(corpus_workspace(scratch).shards[0].read_text(encoding="utf-8"))[
        :2000
    ]
    ours, stock = Parser(pipeline_name()), spacy.load(pipeline_name(), exclude=["ner"])
    tokens = sum(map(len, ours.parse(sentences)))
    work = {
        "ours": lambda: list(ours.parse(sentences)),
        "stock spaCy": lambda: list(stock.pipe(sentences, batch_size=128)),
    }
    with threadpool_limits(1):
        return [
            {"work": name, "tokens/s, one core": tokens / seconds(run, 1)}
            for name, run in work.items()
        ]


def memory(scratch: Path) -> list[Row]:
    """Each step from plain text. Parsing the whole corpus for `dm` takes over an hour."""
    tenth, whole = (("--corpus", plain_text(scratch, share)) for share in (0.1, 1.0))
    parsed = *tenth, "--checkpoints", scratch / "parsed"
    steps = {
        "dm, a tenth": ("dm", *parsed),
        "rae": ("rae", *parsed, "--space", "nlm", "--form", "unfolding", "--steps", 50),
        "mvrnn": ("mvrnn", *parsed, "--steps", 50),
        "nlm, a tenth": ("nlm", *tenth, "--updates", 10**6),
        "nlm, all": ("nlm", *whole, "--updates", 10**6),
        "dm, all": ("dm", *whole),
    }
    return [
        {"step": name, **train(step, scratch / name, *options)}
        for name, (step, *options) in steps.items()
    ]
