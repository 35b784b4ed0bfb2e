"""Trains the recursive autoencoders and the MV-RNN on constituents of the corpus."""

import hashlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from tqdm import tqdm

from phrasesim.models.networks import MVRNN, MVRNN_ARRAYS, RANK, Layer, random_layers
from phrasesim.spaces.modelfile import Arrays, Record, pack_words, write_model
from phrasesim.spaces.space import Space, unit_length
from phrasesim.training import objectives, vocabulary
from phrasesim.training.forest import Batch, Forest, forests
from phrasesim.training.objectives import Constituent, Errors, Objective, Parameters
from phrasesim.training.resume import Checkpoint
from phrasesim.training.workspace import Workspace

HELD_OUT_BATCHES = 60
WORDS_WITH_MATRICES = 3_000


@dataclass(frozen=True)
class NetworkSettings:
    """Adam, with a rate that falls linearly to zero, on constituents of up to `longest` words."""

    steps: int = 6_000
    batch: int = 64
    rate: float = 2e-3
    longest: int = 32
    max_words: int = 1_000_000
    seed: int = 0


class Sampler:
    """Draws constituents uniformly. Those of a batch have like sizes, which saves padding."""

    def __init__(self, forest: Forest, settings: NetworkSettings) -> None:
        self._forest, self._batch = forest, settings.batch
        fitting = np.flatnonzero(forest.sizes <= settings.longest)
        self._widths = 2 ** np.ceil(np.log2(forest.sizes[fitting])).astype(int)
        self._roots = {int(w): fitting[self._widths == w] for w in np.unique(self._widths)}

    def __len__(self) -> int:
        return len(self._widths)

    def draw(self, *seed: int) -> Batch:
        rng = np.random.default_rng(seed)
        width = int(rng.choice(self._widths))
        return self._forest.batch(rng.choice(self._roots[width], self._batch), width)


def _fit(
    workspace: Workspace,
    space: Space,
    objective: Objective,
    parameters: Parameters,
    settings: NetworkSettings,
    checkpoint: Checkpoint,
) -> tuple[Parameters, Record]:
    trees = forests(workspace, space, settings.max_words)
    training, held_out = (Sampler(forest, settings) for forest in trees)
    table = jax.numpy.asarray(unit_length(space.matrix), np.float32)
    parameters = jax.tree.map(lambda array: np.asarray(array, np.float32), parameters)
    optimizer = optax.adam(optax.linear_schedule(settings.rate, 0, settings.steps))

    @jax.jit
    def errors(parameters: Parameters, table: jax.Array, batch: Constituent) -> Errors:
        error, of_zeros = jax.vmap(objective, (None, None, 0))(parameters, table, batch)
        return error.mean(), of_zeros.mean()

    @jax.jit
    def descend(parameters: Parameters, moments: Any, table: jax.Array, batch: Batch) -> Any:
        gradient, _ = jax.grad(errors, has_aux=True)(parameters, table, batch)
        change, moments = optimizer.update(gradient, moments)
        return optax.apply_updates(parameters, change), moments

    def assess(parameters: Parameters) -> Record:
        batches = (held_out.draw(number) for number in range(HELD_OUT_BATCHES))
        error, of_zeros = np.mean([errors(parameters, table, batch) for batch in batches], axis=0)
        return {"error": round(float(error), 5), "relative": round(float(error / of_zeros), 5)}

    state, done = (parameters, optimizer.init(parameters)), 0
    if restored := checkpoint.restore():
        done = restored[0]["done"]
        state = jax.tree.unflatten(jax.tree.structure(state), list(restored[1].values()))
    todo = range(done, settings.steps)
    for step in tqdm(todo, checkpoint.folder.name, settings.steps, initial=done):
        state = descend(*state, table, training.draw(settings.seed, step))
        if checkpoint.due():
            arrays = {str(n): array for n, array in enumerate(jax.tree.leaves(state))}
            checkpoint.save({"done": step + 1}, arrays)

    record = {
        "corpus": workspace.digests,
        "counts": {"constituents": len(training), "held_out_constituents": len(held_out)},
        "held_out": {"untrained": assess(parameters), "trained": assess(state[0])},
    }
    return state[0], record


def _describe(space: Space, settings: NetworkSettings) -> Record:
    # The digest keeps a checkpoint from being resumed on retrained vectors.
    digest = hashlib.sha256(space.matrix.tobytes()).hexdigest()[:16]
    return asdict(settings) | {"space": space.name, "dim": space.dim, "space_digest": digest}


def _layers(**parts: list[Layer]) -> Arrays:
    """Under the names that `read_network` looks for, such as `encoder_bias_0`."""
    return {
        f"{part}_{name}_{number}": np.asarray(array, np.float32)
        for part, layers in parts.items()
        for number, layer in enumerate(layers)
        for name, array in zip(("weights", "bias"), layer, strict=True)
    }


def train_rae(
    workspace: Workspace, space: Space, form: str, settings: NetworkSettings, path: Path
) -> None:
    """`form` is `plain`, `unfolding`, or `hidden` for the plain one with an extra layer."""
    rng = np.random.default_rng(settings.seed)
    sizes = [2 * space.dim] * (2 if form == "hidden" else 1) + [space.dim]
    start = {"encoder": random_layers(sizes, rng), "decoder": random_layers(sizes[::-1], rng)}
    objective = objectives.unfolding if form == "unfolding" else objectives.plain
    described = _describe(space, settings) | {"form": form}
    checkpoint = Checkpoint(workspace.step(path.stem, **described))
    trained, record = _fit(workspace, space, objective, start, settings, checkpoint)
    write_model(path, "rae", {"settings": described, **record}, _layers(**trained))
    checkpoint.discard()


def train_mvrnn(workspace: Workspace, space: Space, settings: NetworkSettings, path: Path) -> None:
    """The commonest words and those of the stimuli learn a matrix of their own."""
    needed, _ = vocabulary.benchmark_words(["ranking"])
    listed = vocabulary.choose(list(space.keys), WORDS_WITH_MATRICES, needed)
    keys = list(dict.fromkeys([*listed, *space.keys]))
    reordered = replace(space, keys=keys, matrix=space.matrix[[space.index[key] for key in keys]])

    network = MVRNN.untrained(listed, space.dim, seed=settings.seed)
    decoder = random_layers([space.dim, 2 * space.dim], np.random.default_rng([settings.seed, 1]))
    start = {name: getattr(network, name) for name in MVRNN_ARRAYS} | {"decoder": decoder}
    described = _describe(space, settings) | {"matrices": len(listed), "rank": RANK}
    checkpoint = Checkpoint(workspace.step(path.stem, **described))
    trained, record = _fit(
        workspace, reordered, objectives.matrix_vector, start, settings, checkpoint
    )
    arrays = {name: np.asarray(trained[name], np.float16) for name in MVRNN_ARRAYS}
    arrays |= {"words": pack_words(listed), **_layers(decoder=trained["decoder"])}
    write_model(path, "mvrnn", {"settings": described, **record}, arrays)
    checkpoint.discard()
