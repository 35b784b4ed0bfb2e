"""What can be wrong with a trial: one person's ranking of one item's phrases."""

from collections import Counter, defaultdict

import pandas as pd

from phrasesim.datasets.stimuli import BASE, CONDITIONS
from phrasesim.io.doubts import are_missing
from phrasesim.io.slots import GIVE_STIMULI
from phrasesim.io.tables import is_rounded, map_distinct, normal_name, to_label

#: Which rows are at fault, and a message whose gaps are filled from such a row.
Check = tuple[pd.Series, str]

_WHERE = "{file}, row {row}, participant {participant}, item {item}: "


def usual_conditions(rows: pd.DataFrame) -> set[str]:
    """The commonest set among the trials, so that a typing slip is a fault and no condition."""
    trials = defaultdict(set)
    for trial, code in zip(rows["trial"].tolist(), rows["code"].tolist(), strict=True):
        trials[trial].add(code)
    designs = Counter(frozenset(codes - {""}) for codes in trials.values())
    paper = frozenset(CONDITIONS)
    usual = max(designs, key=lambda design: (designs[design], design == paper, len(design)))
    return set(usual if len(usual) > 1 else paper)


def find_faults(
    rows: pd.DataFrame, conditions: dict[str, str], stimuli: pd.DataFrame | None
) -> dict[int, str]:
    """A message for the first fault of each faulty trial. `conditions` has each code's name."""
    found: dict[int, tuple[dict, str]] = {}
    for is_bad, message in _rank_checks(rows, conditions) + _item_checks(rows, stimuli):
        for row in rows[is_bad].drop_duplicates("trial").to_dict("records"):
            found.setdefault(row["trial"], (row, message))
    faulty = rows[rows["trial"].isin(found)]
    present = set(zip(faulty["trial"], faulty["code"], strict=True))
    faults = {}
    for trial, (row, message) in sorted(found.items()):
        absent = [name for code, name in conditions.items() if (trial, code) not in present]
        gaps = {"absent": ", ".join(absent), "all": ", ".join(conditions.values())}
        faults[trial] = (_WHERE + message).format(**row, **gaps)
    return faults


def _rank_checks(rows: pd.DataFrame, conditions: dict[str, str]) -> list[Check]:
    size = len(conditions)
    repeated = rows.duplicated(["trial", "code"])
    ranks = rows.groupby("trial")["row"].transform("size")
    typed = rows["participant"].where(rows["run"] == "", "known by the run")
    # People whose IDs were rounded alike show up only where everyone ranked the same items.
    is_even = rows.groupby("participant")["item"].nunique().min() == rows["item"].nunique()
    merged = filter(is_rounded, (typed[repeated] if is_even else typed).unique())
    return [
        (typed == "", "the participant is missing"),
        (
            typed.isin(list(merged)),
            "a spreadsheet rounded the IDs, so that several people may share this one: "
            "go back to the original file, and import its IDs as text",
        ),
        (are_missing(rows["item"]), "the item is missing"),
        (rows["code"] == "", "the condition is missing"),
        (~rows["code"].isin(conditions), "condition {code!r} is none of {all}"),
        (rows["written"] == "", "the rank of {condition} is missing"),
        (
            ~rows["rank"].isin(range(1, size + 1)),
            f"rank {{written!r}} is out of range: it must be a whole number from 1 to {size}",
        ),
        (
            repeated & (ranks >= 2 * size),
            "it was ranked twice: delete one ranking, or if two people share the ID, rename one "
            "or tell them apart as in --columns participant=section+participant",
        ),
        (repeated, "condition {condition} is repeated"),
        (rows.duplicated(["trial", "rank"]), "rank {written} is repeated"),
        (ranks < size, "the rank of {absent} is missing"),
    ]


def _item_checks(rows: pd.DataFrame, stimuli: pd.DataFrame | None) -> list[Check]:
    """An item's number must stand for the same phrases everywhere."""
    checks = []
    if stimuli is not None:
        items = [to_label(str(item)) for item in stimuli["item"]]
        message = "the stimuli have no item {item}; name it as they do, or " + GIVE_STIMULI
        checks.append((~rows["item"].isin(items), message))
        phrases = stimuli["phrase"].map(normal_name).set_axis([items, stimuli["condition"]])
    for column in ("base", "phrase"):
        recorded = rows[rows[column] != ""]
        if recorded.empty:
            continue
        shown = map_distinct(recorded[column], normal_name)
        conditions = recorded["condition"] if column == "phrase" else [BASE] * len(recorded)
        keys = pd.MultiIndex.from_arrays([recorded["item"], conditions])
        if stimuli is None:
            expected = shown.set_axis(keys).groupby(level=[0, 1]).agg(lambda same: same.mode()[0])
            message = f"the phrase {{{column}!r}} is not the one that others saw"
        else:
            expected = phrases
            message = f"the phrase {{{column}!r}} is not in the stimuli; {GIVE_STIMULI}"
        differs = shown != expected.reindex(keys).to_numpy()
        checks.append((differs.reindex(rows.index, fill_value=False), message))
    return checks
