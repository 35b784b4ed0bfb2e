"""Parses the corpus once, for Distributional Memory and for the networks' trees."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from phrasesim.text.conllu import Parse, read_conllu, write_conllu
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.tokens import split_sentences
from phrasesim.training.workspace import Workspace

# Anything longer is a list or a table, and would only swell the parser's batch.
LONGEST_SENTENCE = 200


def from_parses(
    workspace: Workspace, step: str, function: Callable[[bytes], bytes], shards: int
) -> list[Path]:
    """What `function` makes of the first `shards`, each of which it gets as gzipped CoNLL-U."""
    version = load_parser(pipeline_name()).version
    parse, texts = partial(_parse, pipeline_name()), workspace.shards[:shards]
    parses = workspace.derive(workspace.step("parses", parser=version), parse, texts)
    return workspace.derive(workspace.step(step, parser=version), function, parses)


def read_parses(shard: bytes) -> Iterator[Parse]:
    return read_conllu(gzip.decompress(shard).decode())


def _parse(pipeline: str, shard: bytes) -> bytes:
    # Gutenberg marks italics with underscores, which the parser would take for words.
    parses = load_parser(pipeline).parse(_pieces(shard.decode().replace("_", " ")))
    return gzip.compress(write_conllu(parses).encode(), compresslevel=1, mtime=0)


def _pieces(text: str) -> Iterator[str]:
    for sentence in split_sentences(text):
        words = sentence.split()
        for start in range(0, len(words), LONGEST_SENTENCE):
            yield " ".join(words[start : start + LONGEST_SENTENCE])
