"""The checkpoint folder: a corpus cut into shards, and the steps computed from them."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from phrasesim.errors import InputError
from phrasesim.files import atomic
from phrasesim.text.tokens import tokenize
from phrasesim.training.corpus import Corpus
from phrasesim.training.parallel import Workers

FORMAT_VERSION = 1
FEWEST_WORDS = 100
SHARD_CHARACTERS = 1_500_000


@dataclass
class Workspace:
    """What every trainer needs: a corpus, a folder for checkpoints, and workers."""

    corpus: Corpus
    folder: Path
    workers: Workers = field(default_factory=Workers)

    @cached_property
    def digests(self) -> dict[str, str]:
        return self.corpus.digests()

    def step(self, name: str, **settings: Any) -> Path:
        """The folder of one step's checkpoints. Those of another corpus or settings are refused."""
        folder = self.folder / name
        stamp = folder / "step.json"
        corpus = {"corpus": self.digests, "encoding": self.corpus.encoding}
        wanted = json.loads(json.dumps({"format_version": FORMAT_VERSION, **corpus, **settings}))
        if stamp.exists() and any(folder.glob("[0-9]*")):
            found = json.loads(stamp.read_text(encoding="utf-8"))
            if changed := [key for key in wanted | found if found.get(key) != wanted.get(key)]:
                raise InputError(
                    f"the checkpoints in {folder} were made with another {', '.join(changed)}: "
                    "delete them, or name another folder with --checkpoints"
                )
        else:
            with atomic(stamp) as scratch:
                scratch.write_text(json.dumps(wanted, indent=1), encoding="utf-8")
        return folder

    @cached_property
    def shards(self) -> list[Path]:
        """The corpus as text files, in shuffled order so that any first part is a fair sample."""
        folder = self.step("text")
        done = folder / "count"
        if not done.exists():
            self._cut(folder, done)
        paths = [folder / f"{number:06}" for number in range(int(done.read_text()))]
        random.Random(0).shuffle(paths)
        return paths

    def derive(
        self, folder: Path, function: Callable[[bytes], bytes], inputs: list[Path]
    ) -> list[Path]:
        """Apply `function` to each input file whose result is not yet in `folder`."""
        todo = [path for path in inputs if not (folder / path.name).exists()]
        if todo:
            results = self.workers.map(function, (path.read_bytes() for path in todo))
            done = len(inputs) - len(todo)
            bar = tqdm(results, folder.name, len(inputs), initial=done, unit="shard", smoothing=0.1)
            for path, result in zip(todo, bar, strict=True):
                with atomic(folder / path.name) as scratch:
                    scratch.write_bytes(result)
        return [folder / path.name for path in inputs]

    def _cut(self, folder: Path, done: Path) -> None:
        count = words = 0
        try:
            for text in tqdm(_gather(self.corpus.passages()), "reading", unit="shard"):
                with atomic(folder / f"{count:06}") as scratch:
                    scratch.write_bytes(text.encode())
                count += 1
                words += len(tokenize(text)) if words < FEWEST_WORDS else 0
            if words < FEWEST_WORDS:
                size = f"too small: {words} words, of at least {FEWEST_WORDS}" if count else "empty"
                raise InputError(f"the corpus {self.corpus.path} is {size}")
        except InputError:
            # The user will mend the corpus, and these shards would then be refused as another's.
            for number in range(count):
                (folder / f"{number:06}").unlink()
            raise
        with atomic(done) as scratch:
            scratch.write_text(str(count))


def _gather(passages: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for passage in passages:
        if passage.strip():
            held.append(passage)
            size += len(passage)
        if size >= SHARD_CHARACTERS:
            yield "\n\n".join(held)
            held, size = [], 0
    if held:
        yield "\n\n".join(held)
