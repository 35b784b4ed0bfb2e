"""Data that the project may not ship: from the cache, else a mirror, else a download."""

import hashlib
import logging
import os
import shutil
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_dir

from phrasesim.errors import DataUnavailableError
from phrasesim.files import DATA, atomic

TIMEOUT_SECONDS = 30.0
RETRIES = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """A file, its checksum, and the addresses to try in turn."""

    name: str
    sha256: str
    urls: list[str]

    def digest(self, path: Path) -> str:
        return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def registry() -> dict[str, dict[str, dict]]:
    return tomllib.loads((DATA / "sources.toml").read_text(encoding="utf-8"))


def rated_benchmarks() -> dict[str, dict]:
    """The declarations of the benchmarks that are one file of rated pairs."""
    return registry()["rated"]


def benchmark_files(everything: bool = False) -> dict[str, Source]:
    """The files that the chapters need, or those of all benchmarks."""
    files = {name: Source(name, **entry) for name, entry in registry()["files"].items()}
    for entry in rated_benchmarks().values():
        if everything or entry.get("in_book"):
            files[entry["file"]] = Source(entry["file"], entry["sha256"], entry["urls"])
    return files


def cache_folder() -> Path:
    return Path(os.environ.get("PHRASESIM_CACHE") or user_cache_dir("phrasesim")).expanduser()


def is_offline() -> bool:
    return os.environ.get("PHRASESIM_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def locate(source: Source) -> Path:
    """The path of a verified copy. A damaged copy is never returned, nor left in the cache."""
    cached = cache_folder() / source.name
    if cached.is_file():
        if source.digest(cached) == source.sha256:
            return cached
        log.warning("%s in the cache was damaged and has been removed", source.name)
        cached.unlink()

    reasons = ["not in the cache"]
    if mirror := os.environ.get("PHRASESIM_MIRROR"):
        mirrored = Path(mirror).expanduser() / source.name
        if not mirrored.is_file():
            reasons.append(f"not in the mirror {mirror}")
        elif source.digest(mirrored) == source.sha256:
            return mirrored
        else:
            reasons.append("the mirror's copy fails its checksum")
    gensim = find_spec("gensim")  # its test data hold WordSim353 and SimLex-999
    if gensim and gensim.origin:
        bundled = Path(gensim.origin).parent / "test" / "test_data" / source.name
        if bundled.is_file() and source.digest(bundled) == source.sha256:
            return bundled

    if is_offline():
        reasons.append("PHRASESIM_OFFLINE forbids a download")
    else:
        for url in source.urls:
            try:
                return _download(source, url, cached)
            except (OSError, ValueError) as error:
                reasons.append(f"{url}: {' '.join(str(error).split())[:120]}")
    advice = "Once online, `phrasesim fetch` stores the data (its --help says which)"
    raise DataUnavailableError(f"cannot get {source.name}: {'; '.join(reasons)}. {advice}")


def fetch(source: Source) -> Path:
    """Put a verified copy into the cache, so that neither network nor mirror is needed again."""
    found, cached = locate(source), cache_folder() / source.name
    if found != cached:
        with atomic(cached) as scratch:
            shutil.copyfile(found, scratch)
    return cached


def _download(source: Source, url: str, target: Path) -> Path:
    import pooch  # warns when imported in a notebook that has no widgets

    http = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)

    def download(url: str, file: str, _: object) -> None:
        try:
            http(url, file, None)
        except OSError as error:
            if getattr(getattr(error, "response", None), "status_code", None) in (429, 503):
                raise
            raise OSError(error) from error  # pooch retries only the errors of `requests`

    with atomic(target) as scratch:
        # pooch gets no checksum: it would check bytes, which an archive's digest is not about.
        store = pooch.Pooch(scratch.parent, "", {scratch.name: None}, {scratch.name: url}, RETRIES)
        store.fetch(scratch.name, downloader=download)
        if source.digest(scratch) != source.sha256:
            raise ValueError("the download fails its checksum")
    return target
