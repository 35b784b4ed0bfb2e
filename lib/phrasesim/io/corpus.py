"""The archives of the training corpus, and their checksums."""

import hashlib
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from phrasesim.datasets.sources import Source, registry
from phrasesim.io.archives import DAMAGE


@dataclass(frozen=True)
class Archive(Source):
    """A tar archive, of which only the members that match a pattern count."""

    members: str

    def read(self, path: Path) -> Iterator[tuple[str, bytes]]:
        """The matching members, named without the archive's top folder."""
        with tarfile.open(path, "r:*") as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if re.fullmatch(self.members, name) and (stream := archive.extractfile(member)):
                    yield name, stream.read()

    def digest(self, path: Path) -> str:
        try:
            hashes = {name: hashlib.sha256(data).hexdigest() for name, data in self.read(path)}
        except DAMAGE:
            return "unreadable"
        listing = "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes))
        return hashlib.sha256(listing.encode()).hexdigest()


def corpus_archives() -> dict[str, Archive]:
    # One file name for the mirror's xz and the download's gzip: tarfile goes by content.
    entries = registry()["corpus"].items()
    return {name: Archive(f"corpus-{name}.tar.xz", **entry) for name, entry in entries}
