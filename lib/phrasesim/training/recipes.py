"""Which file each `phrasesim train` step writes, with which settings, and from which others."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from phrasesim.errors import InputError
from phrasesim.files import check_writable
from phrasesim.io.models import is_foreign, load_space
from phrasesim.models.runs import EMBEDDINGS, NETWORKS, RUNS, name_in_run, seed_of
from phrasesim.spaces import Space
from phrasesim.spaces.dm import load_lookup
from phrasesim.spaces.modelfile import write_record_beside
from phrasesim.spaces.sds import load_cooccurrences
from phrasesim.text.lemmas import Lemmas
from phrasesim.training import vocabulary
from phrasesim.training.dm import DmSettings, train_dm
from phrasesim.training.forest import parse_paraphrases
from phrasesim.training.nlm import NlmSettings, search_nlm, train_nlm
from phrasesim.training.runs import TASKS, cut_down
from phrasesim.training.sds import SdsSettings, train_sds
from phrasesim.training.static import StaticSettings, train_static
from phrasesim.training.weights import fit_hybrid, fit_scene
from phrasesim.training.workspace import Workspace

Settings = TypeVar("Settings")

ALL = ("dm", "sds", "nlm", "rae", "forms", "mvrnn", "grid", "checks", "syntax")
CHECKED = ("phrases", "wordsim353", "simlex999")
PAPER_UPDATES = {50: 1_510_000_000, 100: 790_000_000}
GRID = [(50, 2), (50, 3), (50, 4), (100, 4), (200, 4)]
GRID_UPDATES = 40_000_000
CURVE_MILLIONS = (1, 3, 10, 30)
DM_CURVE_MILLIONS = (10, 20, 40)

log = logging.getLogger(__name__)


@dataclass
class Recipes:
    """`options` holds what the user set; a step takes those that its settings have."""

    workspace: Workspace
    out: Path
    options: dict[str, Any]
    keep_finished: bool = False

    def run(self, step: str) -> None:
        _ = self.workspace.digests  # a missing corpus should be the first thing that is said
        self.keep_finished = step in ("all", "runs")
        for name in ALL if step == "all" else [step]:
            getattr(self, name)()

    def sds(self) -> None:
        lemmas = {} if self.options.get("forms") else self._lemmas()
        self._count("sds", self._settings(SdsSettings()), lemmas)

    def forms(self) -> None:
        self._count("sds-forms", self._settings(SdsSettings()), {})
        self.network("rae-sds-forms", self._space("sds-forms"))

    def dm(self) -> None:
        self._make("dm", train_dm, self.workspace, self._settings(DmSettings()))

    def nlm(self) -> None:
        for dim in PAPER_UPDATES if self.keep_finished else [self.options.get("dim", 50)]:
            self._embeddings(f"nlm-{dim}", dim)

    def rae(self) -> None:
        if "vectors" in self.options and "space" not in self.options:
            raise InputError("--vectors needs --space, which says whose place they take")
        for name in [self.options["space"]] if "space" in self.options else ["sds", "dm", "nlm"]:
            forms = ["plain", "unfolding", "hidden"] if name == "nlm" else ["plain"]
            for form in [self.options["form"]] if "form" in self.options else forms:
                file = f"rae-{name}" if form == "plain" else f"rae-{name}-{form}"
                self.network(file, self._space("nlm-100" if name == "nlm" else name))

    def mvrnn(self) -> None:
        self.network("mvrnn", self._space("nlm-100"))

    def runs(self) -> None:
        """Train every model again from other seeds. The whole models stay in `whole/`."""
        vocabulary.require(TASKS)
        for run in range(1, RUNS):
            for model in (*EMBEDDINGS, *NETWORKS):
                if seed_of(model, run) == run:
                    self._again(model, run)

    def _again(self, model: str, run: int) -> None:
        name = name_in_run(model, run)
        if model in EMBEDDINGS:
            self._embeddings(f"whole/{name}", int(model.removeprefix("nlm-")), seed=run)
        else:
            space = name_in_run(NETWORKS[model], run)
            file = space if space == NETWORKS[model] else f"whole/{space}"
            self.network(f"whole/{name}", self._space(file), seed=run)
        cut_down(self.out / f"whole/{name}.npz", self.out / f"{name}.npz")

    def _count(self, name: str, settings: SdsSettings, lemmas: dict[str, str]) -> None:
        self._make(name, train_sds, self.workspace, settings, lemmas)

    def _embeddings(self, name: str, dim: int, **changes: int) -> None:
        paper = NlmSettings(dim, PAPER_UPDATES.get(dim, PAPER_UPDATES[100]), **changes)
        self._make(name, train_nlm, self.workspace, self._settings(paper))

    def network(self, name: str, space: Space, **changes: int) -> None:
        """The `name` says which network it is: the MV-RNN, or an RAE of some form."""
        from phrasesim.training.networks import NetworkSettings, train_mvrnn, train_rae

        if "mvrnn" in name:
            # A node costs two matrix products, so batches are smaller and constituents shorter.
            settings = self._settings(NetworkSettings(steps=4_000, batch=32, longest=8, **changes))
            self._make(name, train_mvrnn, self.workspace, space, settings)
        else:
            form = next((form for form in ("unfolding", "hidden") if form in name), "plain")
            settings = self._settings(NetworkSettings(**changes))
            self._make(name, train_rae, self.workspace, space, form, settings)

    def static(self) -> None:
        counts = load_cooccurrences(self._made_or_shipped("sds"))
        self._make("static", train_static, counts, self._settings(StaticSettings()))

    def scene(self) -> None:
        self._make("scene", fit_scene, load_space(self._made_or_shipped("static")))

    def hybrid(self) -> None:
        self._make("hybrid", fit_hybrid)

    def syntax(self) -> None:
        self._make("msrpc-syntax", parse_paraphrases)

    def checks(self) -> None:
        """Spaces with rows for the benchmark words alone: on less text, and on word forms."""
        vocabulary.require(CHECKED)
        bare = DmSettings(dim=0, fibre_cells=0, benchmarks=("phrases",))
        for millions in DM_CURVE_MILLIONS:
            few = replace(bare, max_words=millions * 10**6)
            self._make(f"checks/dm-{millions}m", train_dm, self.workspace, few)
        small, lemmas = SdsSettings(words=0, benchmarks=CHECKED), self._lemmas()
        for millions in CURVE_MILLIONS:
            settings = replace(small, max_words=millions * 10**6)
            self._count(f"checks/sds-{millions}m", settings, lemmas)
        self._count("checks/sds-forms", small, {})

    def grid(self) -> None:
        base = self._settings(NlmSettings())
        updates = min(base.updates, GRID_UPDATES)
        grid = [replace(base, dim=dim, window=window, updates=updates) for dim, window in GRID]
        self._make("checks/nlm-grid", search_nlm, self.workspace, grid)

    def _settings(self, defaults: Settings) -> Settings:
        return replace(defaults, **{k: v for k, v in self.options.items() if hasattr(defaults, k)})  # type: ignore[type-var]

    def _make(self, name: str, train: Callable[..., None], *inputs: object) -> None:
        path = self.out / f"{name}.npz"
        # A step with many models marks each one done, and goes on from there when run again.
        marks = self.workspace.step("all", **self.options) if self.keep_finished else None
        mark = marks / f"0-{path.stem}" if marks else None
        if mark and mark.exists() and path.exists():
            log.info("kept %s, which an earlier run finished", path)
            return
        check_writable(path)
        train(*inputs, path)
        write_record_beside(path)
        if mark:
            mark.touch()
        log.info("wrote %s", path)

    def _made_or_shipped(self, name: str) -> str | Path:
        if (path := self.out / f"{name}.npz").exists():
            return path
        log.info("there is no %s, so the shipped %s is used", path, name)
        return name

    def _space(self, name: str) -> Space:
        source = self.options.get("vectors") or self._made_or_shipped(name)
        is_counts = name.startswith("sds") and not is_foreign(source)
        return load_space(source, 100 if is_counts else None)

    def _lemmas(self) -> dict[str, str]:
        return Lemmas(load_lookup(self._made_or_shipped("dm"))).commonest()
