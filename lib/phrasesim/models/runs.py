"""Which files make up each independent training of the models. Run 0 is the shipped one."""

RUNS = 5
#: A language model takes half an hour or more, so the runs take turns at three of each.
EMBEDDING_RUNS = 3

EMBEDDINGS = ("nlm-50", "nlm-100")
#: Each network, and the space that it composes.
NETWORKS = {
    "rae-sds-forms": "sds-forms",
    "rae-dm": "dm",
    "rae-nlm": "nlm-100",
    "rae-nlm-unfolding": "nlm-100",
    "rae-nlm-hidden": "nlm-100",
    "mvrnn": "nlm-100",
}


def seed_of(model: str, run: int) -> int:
    """A count is the same in every run.

    >>> [[seed_of(model, run) for run in range(RUNS)] for model in ("dm", "nlm-50", "mvrnn")]
    [[0, 0, 0, 0, 0], [0, 1, 2, 0, 1], [0, 1, 2, 3, 4]]
    """
    if model in EMBEDDINGS:
        return run % EMBEDDING_RUNS
    return run if model in NETWORKS else 0


def name_in_run(model: str, run: int) -> str:
    seed = seed_of(model, run)
    return f"runs/{model}-{seed}" if seed else model
