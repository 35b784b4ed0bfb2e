"""What an audit runs on: the shipped spaces and networks, or the user's in their place."""

import copy
import filecmp
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.linalg import norm
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from phrasesim.errors import InputError
from phrasesim.files import with_home
from phrasesim.io.experiment2 import read_experiment2
from phrasesim.io.models import is_foreign, load_memory, load_network, load_space
from phrasesim.io.trained import vectors_for
from phrasesim.models import MVRNN, RAE, Composer
from phrasesim.models.runs import RUNS, name_in_run, seed_of
from phrasesim.spaces import Space, read_record
from phrasesim.spaces.dm import DistributionalMemory
from phrasesim.spaces.modelfile import model_path
from phrasesim.spaces.sds import Cooccurrences, load_cooccurrences

SPACES = ("sds", "dm", "nlm-50", "nlm-100")
#: The space that each network composes.
NETWORKS = {"rae-sds": "sds", "rae-dm": "dm"} | dict.fromkeys(
    ("rae-nlm", "rae-nlm-unfolding", "rae-nlm-hidden", "mvrnn"), "nlm-100"
)
ROLES = (*SPACES, *NETWORKS, "experiment2")
#: The paper only tokenised, so the shipped SDS that takes the role has word forms.
_SHIPPED = {role: role for role in ROLES} | {"sds": "sds-forms", "rae-sds": "rae-sds-forms"}

#: Those of `training_runs.csv`, to which each audit gives its rows.
RUN_COLUMNS = ["model", "run", "task", "subset", "value"]

#: For each task: the least share of its running words that vectors must have, and the words that
#: do not count. Sentences are full of names, of which our own DM lacks enough to have only 86%.
LEAST_COVERAGE = {
    "ranking": (0.95, {"a", "an", "of"}),
    "phrases": (0.95, set()),
    "paraphrase": (0.8, ENGLISH_STOP_WORDS),
    "pooling": (0.8, ENGLISH_STOP_WORDS),
    "clusters": (0.8, set()),
}


class Materials:
    """`use` maps roles to the user's files, which are all read at once, to refuse a bad one early.

    `notes` gathers, as sentences, whatever an audit left out or found missing.
    """

    def __init__(self, use: Mapping[str, Any] | None = None) -> None:
        self.use, self.run = dict(use or {}), 0
        self.notes: list[str] = []
        if unknown := [role for role in self.use if role not in ROLES]:
            raise InputError(f"no role is named {unknown[0]!r}: choose from {', '.join(ROLES)}")
        # Models are held by their names, so that runs which have the same one share it.
        self._read: dict[str, tuple[Space, Any]] = {}
        self._composers: dict[str, Composer | None] = {}
        self._uncovered: dict[str, str] = {}
        path = self.use.get("experiment2")
        self._people = None if path is None else read_experiment2(path)
        for role in [role for role in (*SPACES, *NETWORKS) if role in self.use]:
            if self._is_a_copy(role):
                del self.use[role]
                self.note(f"Your {role} is the one that ships, and is judged as that.")
            elif role in SPACES:
                self.space(role)
            else:
                self.composer(role)

    def _is_a_copy(self, role: str) -> bool:
        """Whether the user's file holds our model, perhaps exported and rounded."""
        given, shipped = self.use[role], _SHIPPED[role]
        if NETWORKS.get(role) in self.use:
            return False
        if not is_foreign(given):
            read_record(path := with_home(model_path(given)))  # names a file that is not there
            return filecmp.cmp(path, model_path(shipped), shallow=False)
        if role in NETWORKS or self._counts_behind(role):
            return False
        theirs, ours = self.space(role), load_space(shipped)
        if theirs.matrix.shape != ours.matrix.shape or theirs.index.keys() != ours.index.keys():
            return False
        errors = theirs.matrix[[theirs.index[word] for word in ours.keys]] - ours.matrix
        return bool(np.all(norm(errors, axis=1) <= 0.01 * norm(ours.matrix, axis=1)))

    def further_runs(self, *roles: str) -> list["Materials"]:
        """The same materials in each other training run. None, if any of `roles` is the user's."""
        runs = [copy.copy(self) for _ in range(1, RUNS)] if self.is_shipped(*roles) else []
        for number, run in enumerate(runs, 1):
            run.run = number
        return runs

    def is_shipped(self, *roles: str) -> bool:
        return not self.use.keys() & roles

    def is_new(self, role: str) -> bool:
        """Whether this is the first run to have its model for the role."""
        return self.run == 0 or (self.is_retrained(role) and self._seed(role) == self.run)

    def is_retrained(self, role: str) -> bool:
        return self._seed(role) > 0

    def _seed(self, role: str) -> int:
        is_ours = self.is_shipped(role, NETWORKS.get(role, role))
        return seed_of(_SHIPPED[role], self.run) if is_ours else 0

    def _name(self, role: str) -> str:
        return f"your {role}" if role in self.use else name_in_run(_SHIPPED[role], self._seed(role))

    def source(self, role: str) -> Any:
        """What the user gave, or the shipped model's name."""
        return self.use.get(role, self._name(role))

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
        if (name := self._name(role)) not in self._read:
            source = self.source(role)
            counts: Any = None
            if role == "sds" and self.record(role).get("kind") == "sds":
                counts = load_cooccurrences(source)
                space = counts.space()
            elif role == "dm" and self._has_tuples():
                counts = load_memory(source)
                space = counts.space
            else:
                space = load_space(source)
            self._read[name] = replace(space, name=role.partition("-")[0]), counts
        return self._read[name][0]

    def _has_tuples(self) -> bool:
        from phrasesim.io.archives import one_member, peek
        from phrasesim.io.originals import is_typedm

        if record := self.record("dm"):
            return record["kind"] == "dm"
        if not isinstance(source := self.source("dm"), str | Path):
            return False
        if (path := Path(with_home(source))).is_dir() or path.suffix == ".npz":
            return False
        with one_member(path) as stream:
            return is_typedm(peek(stream))

    def _counts_behind(self, role: str) -> Any:
        self.space(role)
        return self._read[self._name(role)][1]

    def counts(self) -> Cooccurrences | None:
        """The counts behind the SDS, or None if it was given as plain vectors."""
        return self._counts_behind("sds")

    def memory(self) -> DistributionalMemory | None:
        """The tuples behind DM, or None if it was given as plain vectors."""
        return self._counts_behind("dm")

    def composer(self, role: str) -> Composer | None:
        """A network on its space, or None if ours was not trained on the user's vectors."""
        if (name := self._name(role)) not in self._composers:
            try:
                self._composers[name] = self._paired(role)
            except InputError:
                if role in self.use or self.is_shipped(NETWORKS[role]):
                    raise
                self._composers[name] = None
        return self._composers[name]

    def _paired(self, role: str) -> Composer:
        source, space_role = self.source(role), NETWORKS[role]
        network, space = load_network(source), self.space(space_role)
        form = self.record(role).get("settings", {}).get("form")
        wanted = role.removeprefix("rae-nlm-") if role.startswith("rae-nlm-") else "plain"
        if isinstance(network, MVRNN) != (role == "mvrnn") or form not in (None, wanted):
            raise InputError(f"{source} is not the kind of network that {role} takes")
        if is_foreign(source) and self.is_shipped(space_role):
            raise InputError(f"{source} needs the vectors that it was trained on, as {space_role}")
        if not self.is_shipped(role, space_role):
            space = vectors_for(source, space)
        dim = len(network.layers[-1][1] if isinstance(network, RAE) else network.vector_weights)
        if space_role == "sds" and (counts := self.counts()):
            space = counts.space(dim)
        if space.dim != dim:
            raise InputError(f"{role} takes {dim} dimensions, but {space_role} has {space.dim}")
        return Composer(space, network)

    def narrow(self, role: str) -> Space:
        """The vectors for a new network: of an SDS's counts, the paper takes 100 contexts."""
        return (
            counts.space(100) if role == "sds" and (counts := self.counts()) else self.space(role)
        )

    def is_left_out(self, role: str) -> bool:
        """Whether the role is a network that the user's vectors lack."""
        is_on_own_vectors = role in NETWORKS and NETWORKS[role] in self.use
        return is_on_own_vectors and self.composer(role) is None

    def experiment2(self) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        """Rankings of Gershman & Tenenbaum's Experiment 2: all, and those that the plan keeps."""
        return self._people

    def shortfall(self, task: str, phrases: Iterable[str], role: str) -> str:
        """Why the user's vectors have too few of a task's words, if they do."""
        if role not in self.use:
            return ""
        least, uncounted = LEAST_COVERAGE[task]
        words, phrases = Composer(self.space(role), "sum", uncounted), list(phrases)
        missing = pd.Series(words.missing_words(phrases)).value_counts().index.tolist()
        coverage = words.coverage(phrases)
        has = f"Your {role} has {coverage:.1%} of the words of the {task} task"
        too_few = f"{has}, and a test needs {least:.0%}." if coverage < least else ""
        if missing:
            named = ", ".join(missing[:5]) + ", …" * (len(missing) > 5)
            self.note(f"{too_few or has + '.'} It lacks: {named}")
        return too_few

    def covers(self, task: str, phrases: Iterable[str], *roles: str) -> bool:
        """Whether these vectors all have enough of a task's words. If not, it goes untested."""
        phrases = list(phrases)
        for role in roles:
            if too_few := self.shortfall(task, phrases, role):
                self._uncovered.setdefault(task, too_few)
        return task not in self._uncovered

    def lack(self, tasks: Iterable[str], roles: Iterable[str]) -> str:
        """Why a claim about these tasks and models cannot be tested, if it cannot."""
        if too_few := [self._uncovered[task] for task in tasks if task in self._uncovered]:
            return too_few[0]
        if networks := list(filter(self.is_left_out, roles)):
            return f"It needs {', '.join(networks)} for your vectors, which `--train` makes."
        return ""

    def describe(self, roles: Iterable[str]) -> str:
        """What filled these roles, from the files themselves."""
        parts = [f"{role}: {self._description(role)}" for role in roles]
        return "; ".join(parts) + "." if parts else ""

    def _description(self, role: str) -> str:
        if self.is_left_out(role):
            return "left out"
        name = "ours"
        if role in self.use:
            given = self.use[role]
            name = (
                Path(given).name if isinstance(given, str | Path) else f"a {type(given).__name__}"
            )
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
