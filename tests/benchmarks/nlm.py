"""The language model's kernel against plain PyTorch, and against the machine's matrix product."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tests.benchmarks.measuring import CORES, Row, corpus_workspace, seconds
from threadpoolctl import threadpool_limits

from phrasesim.arrays import Vector
from phrasesim.training import nlm
from phrasesim.training.encoding import encode_corpus

SETTINGS = nlm.NlmSettings()
# Our kernel speeds up as fewer pairs violate the margin. 98% of a real run comes after this.
WARM_UP = 30_000_000


def rate(step: Callable[[], int], duration: float) -> float:
    """Updates a second, after one step to warm up."""
    step()
    done, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < duration:
        done += step()
    return done / elapsed


def pytorch(text: Vector, rows: int, batch: int) -> Callable[[], int]:
    import torch
    from torch import nn

    torch.set_num_threads(CORES)
    window, dim, units = SETTINGS.window, SETTINGS.dim, SETTINGS.units
    model = nn.Sequential(
        nn.Embedding(rows, dim, sparse=True),
        nn.Flatten(),
        nn.Linear(window * dim, units),
        nn.Hardtanh(),
        nn.Linear(units, 1),
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=SETTINGS.network_rate)
    ngrams = torch.from_numpy(text.astype(np.int64)).unfold(0, window, 1)

    def step() -> int:
        true = ngrams[torch.randint(len(ngrams), (batch,))]
        corrupt = torch.cat([true[:, :-1], torch.randint(rows, (batch, 1))], dim=1)
        optimizer.zero_grad()
        torch.relu(1 - model(true) + model(corrupt)).sum().backward()
        optimizer.step()
        return batch

    return step


def measure(scratch: Path) -> list[Row]:
    corpus = encode_corpus(corpus_workspace(scratch), 10_000_000)
    words = corpus.ranked()[: SETTINGS.words]
    text, rows = nlm.numbered_text(corpus, words, SETTINGS.window, scratch), len(words) + 2
    parameters, done = nlm.initial_parameters(rows, SETTINGS), [0]

    def ours(threads: int) -> int:
        done.append(done[-1] + nlm.train_round(text, parameters, SETTINGS, done[-1], threads)[0])
        return done[-1] - done[-2]

    with threadpool_limits(1):
        rates = {"ours, first updates": rate(lambda: ours(CORES), 6)}
        while done[-1] < WARM_UP:
            ours(CORES)
        rates |= {f"ours, later, {n} thread(s)": rate(lambda n=n: ours(n), 10) for n in (1, CORES)}
    matrix = np.ones((2048, 2048), np.float32)
    with threadpool_limits(CORES):
        sgemm = 2 * 2048**3 / seconds(lambda: matrix @ matrix)
    baselines = {
        f"PyTorch, batch {b}": rate(pytorch(text, rows, b), 3) for b in (128, 256, 512, 1024)
    }

    # Only the forward products, which every update needs; backward ones would add to the share.
    flops = 2 * (SETTINGS.window + 1) * SETTINGS.dim * SETTINGS.units
    return [
        {
            "work": name,
            "M updates/s": value / 1e6,
            "× best PyTorch": value / max(baselines.values()),
            f"forward share of {sgemm / 1e9:.0f} GFLOP/s": value * flops / sgemm
            if name in rates
            else None,
        }
        for name, value in (rates | baselines).items()
    ]
