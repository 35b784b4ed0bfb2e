"""A network means something only on the word vectors that it was trained on."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.errors import InputError
from phrasesim.io.models import is_foreign, load_space
from phrasesim.models.runs import NETWORKS
from phrasesim.spaces.modelfile import model_path, read_record
from phrasesim.spaces.space import Space, cosine


def vectors_for(network: Any, space: Space) -> Space:
    """`space`, if the network of that name or file was trained on it; otherwise a refusal.

    The vectors may have been rounded, rescaled or cut down to some words. An SDS is cut to the
    network's dimensions. A network that has no record, such as Socher's, is taken on trust.
    """
    if is_foreign(network) or "space_digest" not in (made := read_record(network)["settings"]):
        return space
    if made["space"] == "sds":
        space = replace(space, matrix=space.matrix[:, : made["dim"]])
    if space.dim != made["dim"]:
        raise InputError(f"{network} takes {made['dim']}-d word vectors, not {space.dim}-d")
    original = _original(made, model_path(network).parent, space)
    if original is None or not _agree(space, original):
        raise InputError(
            f"{network} was trained on other word vectors than these: give it the file that it "
            "was trained on, or make a network for yours with `phrasesim train rae --vectors FILE`"
        )
    return space


def _original(made: dict, folder: Path, space: Space) -> Space | None:
    """The vectors with the record's digest: shipped, given, or trained beside the network."""
    for network, name in {"rae-sds": "sds", **NETWORKS}.items():
        if read_record(network)["settings"]["space_digest"] == made["space_digest"]:
            return load_space(name, made["dim"])
    beside = [file for file in folder.glob(f"{made['space']}*.npz") if not is_foreign(file)]
    for source in [space, *beside] if space.source is None else [space, space.source, *beside]:
        whole = load_space(source)
        matrix = whole.matrix[:, : made["dim"]]
        digests = (hashlib.sha256(m.tobytes()).hexdigest() for m in (matrix, matrix.astype("f4")))
        if any(digest.startswith(made["space_digest"]) for digest in digests):
            return replace(whole, matrix=matrix)
    return None


def _agree(space: Space, original: Space) -> bool:
    """Whether the words that both have point the same way, which is all that a network sees."""
    found = (original.index.get(key, original.row(key)) for key in space.keys)
    rows = {
        at: row for at, row in enumerate(found) if row is not None and original.matrix[row].any()
    }
    cosines = cosine(space.matrix[list(rows)], original.matrix[list(rows.values())])
    return bool(rows) and bool(np.mean(cosines > 0.999) > 0.99)
