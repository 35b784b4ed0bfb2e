"""Trains Collobert & Weston's neural language model (Blacoe & Lapata, eq. 4)."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from phrasesim.arrays import Vector
from phrasesim.datasets.benchmarks import load_word_pairs
from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import Arrays, Record, pack_words, write_model
from phrasesim.spaces.space import Space
from phrasesim.spaces.wordsim import word_similarity
from phrasesim.training import vocabulary
from phrasesim.training.encoding import BOUNDARY, EncodedCorpus, encode_corpus
from phrasesim.training.nlm_kernel import PADDING, descend, draw_ngrams
from phrasesim.training.resume import Checkpoint
from phrasesim.training.workspace import Workspace

UNKNOWN = 1
FIRST_WORD = 2
ROUND = 1 << 16
CURVE_POINTS = 50
NETWORK = ("hidden", "bias", "output")


@dataclass(frozen=True)
class NlmSettings:
    """Both rates fall linearly to zero. docs/training.md tells how they were chosen."""

    dim: int = 50
    updates: int = 1_510_000_000
    window: int = 4
    units: int = 100
    words: int = 30_000
    batch: int = 128
    embedding_rate: float = 0.3
    network_rate: float = 2e-4
    weight_decay: float = 1e-7
    seed: int = 0


def initial_parameters(rows: int, settings: NlmSettings) -> Arrays:
    rng = np.random.default_rng(settings.seed)
    inputs, units = settings.window * settings.dim, settings.units
    parameters = {
        "embeddings": rng.normal(0, 0.01, (rows, settings.dim)),
        "hidden": rng.normal(0, inputs**-0.5, (inputs, units)),
        "bias": np.zeros(units),
        "output": rng.normal(0, units**-0.5, units),
    }
    return {name: array.astype(np.float32) for name, array in parameters.items()}


def train_round(
    text: Vector, parameters: Arrays, settings: NlmSettings, done: int, threads: int
) -> tuple[int, float]:
    """The next updates after `done`, at most `ROUND` a thread. Returns their number and loss.

    Threads share the embeddings without locks, since they seldom meet in a row. Each has its
    own copy of the network, which every update touches, and the copies are then averaged.
    """
    remaining = 1 - done / settings.updates
    quotas = np.diff(np.minimum(done + ROUND * np.arange(threads + 1), settings.updates))
    embeddings = parameters["embeddings"]
    rates = [np.float32(r * remaining) for r in (settings.embedding_rate, settings.network_rate)]

    def work(thread: int, quota: int) -> tuple[Arrays, int, float]:
        # Seeding by position makes a resumed run the same as an unbroken one.
        rng = np.random.default_rng([settings.seed, done, thread])
        ends = rng.integers(settings.window, len(text), ROUND)
        noise = rng.integers(UNKNOWN, len(embeddings) - 1, ROUND)
        ngrams = draw_ngrams(text, ends, noise, settings.window)[:quota]
        network = {name: parameters[name].copy() for name in NETWORK}
        hidden, bias, output = network.values()
        loss = descend(ngrams, embeddings, hidden, bias, output, rates[0], rates[1], settings.batch)
        return network, len(ngrams), loss

    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(threads), quotas))
    for name in NETWORK:
        parameters[name] = np.mean([network[name] for network, _, _ in results], axis=0)
    updates = sum(count for _, count, _ in results)
    embeddings *= np.float32(1 - settings.weight_decay * remaining * updates)
    return updates, sum(loss for _, _, loss in results)


def numbered_text(corpus: EncodedCorpus, words: list[str], window: int, folder: Path) -> Vector:
    """The corpus as rows of the embedding table, mapped from disk however long it is."""
    numbers = {BOUNDARY: PADDING} | {word: row for row, word in enumerate(words, FIRST_WORD)}
    dtype = np.promote_types(np.uint16, np.min_scalar_type(len(words) + FIRST_WORD))
    rows = np.array([numbers.get(word, UNKNOWN) for word in corpus.words], dtype)
    with TemporaryFile(dir=folder) as file:
        file.write(np.full(window, PADDING, dtype).tobytes())
        for shard in range(len(corpus.shards)):
            file.write(corpus.text(shard, rows).tobytes())
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r"))


def fit_nlm(
    workspace: Workspace, settings: NlmSettings, name: str
) -> tuple[Space, Record, Checkpoint]:
    """The embeddings, their record, and the checkpoint to discard once they are stored."""
    corpus = encode_corpus(workspace)
    needed, benchmarks = vocabulary.benchmark_words(vocabulary.SHORT_BENCHMARKS)
    words = vocabulary.choose(corpus.ranked(), settings.words, needed)
    checkpoint = Checkpoint(workspace.step(name, benchmarks=benchmarks, **asdict(settings)))
    text = numbered_text(corpus, words, settings.window, checkpoint.folder)
    wordsim = load_word_pairs("wordsim353")

    start: Record = {"done": 0, "curve": [], "loss": 0.0}
    rows = len(words) + FIRST_WORD
    state, parameters = checkpoint.restore() or (start, initial_parameters(rows, settings))
    space = Space(words, parameters["embeddings"][FIRST_WORD:], "nlm")
    curve, stride = state["curve"], max(settings.updates // CURVE_POINTS, 1)
    bar = tqdm(None, name, settings.updates, initial=state["done"], unit_scale=True, mininterval=1)
    with bar, threadpool_limits(1):
        while (done := state["done"]) < settings.updates:
            updates, loss = train_round(text, parameters, settings, done, workspace.workers.count)
            if not np.isfinite(loss):
                raise InputError("training diverged: lower --embedding-rate or --network-rate")
            state["done"], state["loss"] = done + updates, state["loss"] + loss
            bar.update(updates)
            if state["done"] // stride > done // stride or state["done"] == settings.updates:
                mean_loss = state["loss"] / (state["done"] - (curve[-1]["updates"] if curve else 0))
                point = {"loss": round(mean_loss, 5), "wordsim353": word_similarity(space, wordsim)}
                curve.append({"updates": state["done"], **point})
                state["loss"] = 0.0
                bar.set_postfix(point)
            if checkpoint.due() or state["done"] == settings.updates:
                checkpoint.save(state, parameters)

    record = {
        "corpus": workspace.digests,
        "settings": asdict(settings) | {"threads": workspace.workers.count},
        "benchmarks": benchmarks,
        "counts": {"corpus_words": int(corpus.freq.sum()), "words": len(words)},
        "curve": curve,
    }
    return space, record, checkpoint


def train_nlm(workspace: Workspace, settings: NlmSettings, path: Path) -> None:
    space, record, checkpoint = fit_nlm(workspace, settings, path.stem)
    arrays = {"words": pack_words(space.keys), "vectors": space.matrix.astype(np.float16)}
    write_model(path, "nlm", record, arrays)
    checkpoint.discard()


def search_nlm(workspace: Workspace, grid: list[NlmSettings], path: Path) -> None:
    """Train once with each of the settings, and keep only the scores."""
    runs, checkpoints = [], []
    for number, settings in enumerate(grid):
        _, record, checkpoint = fit_nlm(workspace, settings, f"{path.stem}-{number}")
        runs.append(record["settings"] | record["curve"][-1])
        checkpoints.append(checkpoint)
    write_model(path, "grid", {"corpus": workspace.digests, "runs": runs}, {})
    for checkpoint in checkpoints:
        checkpoint.discard()
