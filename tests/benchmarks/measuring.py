"""Clocks, a memory gauge, and plain text to measure on."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from phrasesim.files import BOOK
from phrasesim.training.corpus import Corpus
from phrasesim.training.workspace import Workspace

CORES = 2
RELEASE = "5c225b9"
Row = dict[str, object]


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def release(scratch: Path) -> dict[str, str]:
    """An environment in which `phrasesim` is the released commit, as a baseline."""
    folder = scratch / RELEASE
    if not folder.exists():
        archive = scratch / f"{RELEASE}.tar"
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=BOOK, check=True)
        shutil.unpack_archive(archive, folder, filter="data")
    return os.environ | {"PYTHONPATH": str(folder / "lib")}


def python(*arguments: object, env: dict[str, str] | None = None) -> dict[str, float]:
    """Wall time of a new interpreter, and the peak resident memory of it and its children."""
    command, peak, started = [sys.executable, *map(str, arguments)], 0, time.perf_counter()
    with TemporaryFile() as log:
        process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT, env=env)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(log.read().decode()[-2000:])
    return {"seconds": time.perf_counter() - started, "peak GB": peak / 1e9}


def corpus_workspace(scratch: Path) -> Workspace:
    return Workspace(Corpus(), scratch / "corpus")


def plain_text(scratch: Path, share: float) -> Path:
    """A folder of text files that holds a random share of the corpus."""
    folder = scratch / f"text-{share}"
    if not folder.exists():
        folder.mkdir()
        shards = corpus_workspace(scratch).shards
        for shard in shards[: round(share * len(shards))]:
            # The release took the letters of tags for words, so its counts would differ.
            text = shard.read_bytes().translate(bytes.maketrans(b"<&\\", b"   "))
            (folder / f"{shard.name}.txt").write_bytes(text)
    return folder
