"""What an audit runs on: the shipped spaces and networks, or the user's in their place."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.io.experiment2 import read_experiment2
from phrasesim.io.models import is_foreign, load_memory, load_network, load_space
from phrasesim.models import MVRNN, RAE, Composer
from phrasesim.spaces import Space, read_record
from phrasesim.spaces.dm import DistributionalMemory
from phrasesim.spaces.sds import Cooccurrences, load_cooccurrences

SPACES = ("sds", "dm", "nlm-50", "nlm-100")
#: For each network: the space that it composes, and the `train` step that makes one.
NETWORKS = {
    "rae-sds": ("sds", "rae --space sds"),
    "rae-dm": ("dm", "rae --space dm"),
    "rae-nlm": ("nlm-100", "rae --space nlm --form plain"),
    "rae-nlm-unfolding": ("nlm-100", "rae --space nlm --form unfolding"),
    "mvrnn": ("nlm-100", "mvrnn"),
}
ROLES = (*SPACES, *NETWORKS, "experiment2")
#: The paper only tokenised, so the shipped SDS that takes the role has word forms.
_SHIPPED = {"sds": "sds-forms", "rae-sds": "rae-sds-forms"}


class Materials:
    """`use` maps roles to the user's files, which are all read at once, to refuse a bad one early.

    `notes` gathers, as sentences, whatever an audit left out or found missing.
    """

    def __init__(self, use: Mapping[str, str | Path] | None = None) -> None:
        self.use = dict(use or {})
        self.notes: list[str] = []
        if unknown := [role for role in self.use if role not in ROLES]:
            raise InputError(f"no role is named {unknown[0]!r}: choose from {', '.join(ROLES)}")
        self._spaces: dict[str, Space] = {}
        self._counts: Cooccurrences | None = None
        self._memory: DistributionalMemory | None = None
        path = self.use.get("experiment2")
        self._people = None if path is None else read_experiment2(path)
        for role in self.use.keys() & SPACES:
            self.space(role)
        for role in self.use.keys() & NETWORKS:
            self.composer(role)

    def is_shipped(self, *roles: str) -> bool:
        return not self.use.keys() & roles

    def source(self, role: str) -> str | Path:
        """The user's file, or the shipped model's name."""
        return self.use.get(role) or _SHIPPED.get(role, role)

    def record(self, role: str) -> dict:
        """How a model was made, if `phrasesim train` made it."""
        return {} if is_foreign(self.source(role)) else read_record(self.source(role))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def allows(self, check: str, *roles: str) -> bool:
        """Whether a check that exists only for the shipped `roles` may run. If not, note it."""
        if own := [role for role in roles if role in self.use]:
            self.note(f"Left out, as it exists only for the shipped {own[0]}: {check}.")
        return not own

    def space(self, role: str) -> Space:
        if role not in self._spaces:
            source = self.source(role)
            if role == "sds" and self.record(role).get("kind") == "sds":
                self._counts = load_cooccurrences(source)
                space = self._counts.space()
            elif role == "dm" and self._has_tuples():
                self._memory = load_memory(source)
                space = self._memory.space
            else:
                space = load_space(source)
            self._spaces[role] = replace(space, name=role.partition("-")[0])
        return self._spaces[role]

    def _has_tuples(self) -> bool:
        from phrasesim.io.archives import one_member, peek
        from phrasesim.io.originals import is_typedm

        if record := self.record("dm"):
            return record["kind"] == "dm"
        with one_member(Path(self.source("dm"))) as stream:
            return is_typedm(peek(stream))

    def counts(self) -> Cooccurrences | None:
        """The counts behind the SDS, or None if it was given as plain vectors."""
        self.space("sds")
        return self._counts

    def memory(self) -> DistributionalMemory | None:
        """The tuples behind DM, or None if it was given as plain vectors."""
        self.space("dm")
        return self._memory

    def _is_mismatched(self, role: str) -> bool:
        return role in NETWORKS and role not in self.use and NETWORKS[role][0] in self.use

    def composer(self, role: str) -> Composer | None:
        """A network on its space. A shipped one never meets other vectors: that gives None."""
        space_role, step = NETWORKS[role]
        if self._is_mismatched(role):
            self.note(
                f"Left out: every cell that needs {role}, which was trained on the shipped "
                f"{space_role}. `phrasesim train {step} --vectors {self.use[space_role]} "
                f"--out DIR` makes one for --use {role}=FILE."
            )
            return None
        network, space = load_network(self.source(role)), self.space(space_role)
        if isinstance(network, MVRNN) != (role == "mvrnn"):
            raise InputError(f"{self.source(role)} is not the kind of network that {role} takes")
        dim = len(network.layers[-1][1] if isinstance(network, RAE) else network.vector_weights)
        if space_role == "sds" and self._counts:
            space = self._counts.space(dim)
        if space.dim != dim:
            raise InputError(f"{role} takes {dim} dimensions, but {space_role} has {space.dim}")
        if role in self.use and space_role not in self.use:
            self.note(
                f"Your {role} composes the shipped {space_role}, as you gave no vectors for it."
            )
        return Composer(space, network)

    def experiment2(self) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        """Rankings of Gershman & Tenenbaum's Experiment 2: all, and those that the plan keeps."""
        return self._people

    def check_coverage(self, role: str, phrases: Iterable[str], task: str) -> None:
        """Note how many of a task's words the user's vectors lack."""
        if role in self.use:
            words, phrases = Composer(self.space(role), "sum"), list(phrases)
            if missing := pd.Series(words.missing_words(phrases)).value_counts().index.tolist():
                self.note(
                    f"Your {role} covers {words.coverage(phrases):.1%} of the words of {task}, and "
                    f"the rest are left out: {', '.join(missing[:5])}{', …' * (len(missing) > 5)}."
                )

    def describe(self, roles: Iterable[str]) -> str:
        """What filled these roles, from the files themselves."""
        parts = [f"{role}: {text}" for role in roles if (text := self._description(role))]
        return "; ".join(parts) + "." if parts else ""

    def _description(self, role: str) -> str:
        if self._is_mismatched(role):
            return "left out"
        name = Path(self.use[role]).name if role in self.use else "ours"
        if role == "experiment2":
            people = self._people and self._people[0]
            return "none" if people is None else f"{name}, {people['participant'].nunique()} people"
        facts = [name]
        if role in SPACES:
            space = self.space(role)
            facts.append(f"{len(space.keys):,} words in {space.dim:,} dimensions")
        if corpus_words := self.record(role).get("counts", {}).get("corpus_words"):
            facts.append(f"from {corpus_words / 1e6:,.3g} million words of text")
        return ", ".join(facts)
