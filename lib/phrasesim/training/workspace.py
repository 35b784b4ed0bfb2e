"""The checkpoint folder: a corpus cut into shards, and the steps computed from them."""

import json
import random
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from gzip import BadGzipFile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from tqdm import tqdm

from phrasesim.errors import InputError, PhrasesimError
from phrasesim.files import atomic
from phrasesim.text.tokens import tokenize
from phrasesim.training.corpus import Corpus
from phrasesim.training.parallel import Workers
from phrasesim.training.resume import STAMP, checkpoint_files, read_stamp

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
        corpus = {"corpus": self.digests, "encoding": self.corpus.encoding}
        wanted = json.loads(json.dumps({"format_version": FORMAT_VERSION, **corpus, **settings}))
        found, files = read_stamp(folder), checkpoint_files(folder)
        advice = "or name another folder with --checkpoints"
        if found is None and (folder / STAMP).exists():
            fault = f"{folder / STAMP} is damaged or not phrasesim's"
            raise InputError(f"{fault}: remove that step's checkpoints, {advice}")
        if found is None and files:
            raise InputError(f"{files[0]} is in the way of a checkpoint: move it, {advice}")
        if found and any(file.name[0].isdigit() for file in files):
            changed = [key for key in wanted | found if found.get(key) != wanted.get(key)]
            if changed:
                raise InputError(
                    f"the checkpoints in {folder} were made with another {', '.join(changed)}: "
                    f"delete them, {advice}"
                )
        else:
            _write(folder / STAMP, json.dumps(wanted, indent=1).encode())
        return folder

    @cached_property
    def shards(self) -> list[Path]:
        """The corpus as text files, in shuffled order so that any first part is a fair sample."""
        folder = self.step("text")
        done = folder / "count"
        if not done.exists():
            self._cut(folder)
        with blaming(done):
            paths = [folder / f"{number:06}" for number in range(int(done.read_text()))]
        # Cut-off text still reads as text, so its length is checked. Older folders have no sizes.
        if (folder / "sizes").exists():
            with blaming(folder / "sizes"):
                sizes = dict(zip(paths, json.loads((folder / "sizes").read_bytes()), strict=True))
            for path, size in sizes.items():
                if path.stat().st_size != size:
                    raise InputError(f"{path} is damaged: delete {done}, and it is made again")
        random.Random(0).shuffle(paths)
        return paths

    def derive(
        self,
        folder: Path,
        function: Callable[[bytes], bytes],
        inputs: list[Path],
        threads: bool = False,
    ) -> list[Path]:
        """Apply `function` to each input file whose result is not yet in `folder`."""
        todo = [path for path in inputs if not (folder / path.name).exists()]
        if todo:
            results = self.workers.map(function, (path.read_bytes() for path in todo), threads)
            done = len(inputs) - len(todo)
            bar = tqdm(todo, folder.name, len(inputs), initial=done, unit="shard", smoothing=0.1)
            with closing(results):
                for path in bar:
                    with blaming(path):
                        result = next(results)
                    _write(folder / path.name, result)
        return [folder / path.name for path in inputs]

    def _cut(self, folder: Path) -> None:
        sizes: list[int] = []
        words = 0
        try:
            for text in tqdm(_gather(self.corpus.passages()), "reading", unit="shard"):
                sizes.append(_write(folder / f"{len(sizes):06}", text.encode()))
                words += len(tokenize(text)) if words < FEWEST_WORDS else 0
            if words < FEWEST_WORDS:
                size = f"too small: {words} words, of at least {FEWEST_WORDS}" if sizes else "empty"
                raise InputError(f"the corpus {self.corpus.path} is {size}")
        except InputError:
            # The user will mend the corpus, and these shards would then be refused as another's.
            for number in range(len(sizes)):
                (folder / f"{number:06}").unlink()
            raise
        _write(folder / "sizes", json.dumps(sizes).encode())
        _write(folder / "count", b"%d" % len(sizes))


def _write(path: Path, contents: bytes) -> int:
    with atomic(path) as scratch:
        return scratch.write_bytes(contents)


@contextmanager
def blaming(checkpoint: Path) -> Iterator[None]:
    """Name the file if it turns out that it cannot be read."""
    try:
        yield
    except PhrasesimError:
        raise
    except (BadZipFile, BadGzipFile, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{checkpoint} is damaged: delete it, and it is made again") from error


def _gather(passages: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for passage in passages:
        if passage and not passage.isspace():
            held.append(passage)
            size += len(passage)
        if size >= SHARD_CHARACTERS:
            yield "\n\n".join(held)
            held, size = [], 0
    if held:
        yield "\n\n".join(held)
