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
    names, faults = list(conditions.values()), dict[int, str]()
    for is_bad, message in _rank_checks(rows, conditions) + _item_checks(rows, stimuli):
        for row in rows[is_bad].drop_duplicates("trial").to_dict("records"):
            text = (_WHERE + message).format(**row, all=", ".join(names), names=names)
            faults.setdefault(row["trial"], text)
    return dict(sorted(faults.items()))


def _rank_checks(rows: pd.DataFrame, conditions: dict[str, str]) -> list[Check]:
    size = len(conditions)
    repeated = rows.duplicated(["trial", "code"])
    has = [rows["trial"].isin(rows["trial"][rows["code"] == code]) for code in conditions]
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
            repeated & (rows.groupby("trial")["row"].transform("size") >= 2 * size),
            "it was ranked twice: delete one ranking, or if two people share the ID, rename one "
            "or tell them apart as in --columns participant=section+participant",
        ),
        (repeated, "condition {condition} is repeated"),
        (rows.duplicated(["trial", "rank"]), "rank {written} is repeated"),
        *((~ranked, f"the rank of {{names[{at}]}} is missing") for at, ranked in enumerate(has)),
    ]


def _item_checks(rows: pd.DataFrame, stimuli: pd.DataFrame | None) -> list[Check]:
    """An item's number must stand for the same phrases everywhere."""
    checks, due = [], "the one that others saw"
    if stimuli is not None:
        items = [to_label(str(item)) for item in stimuli["item"]]
        due = f"in the stimuli; {GIVE_STIMULI}"
        message = "the stimuli have no item {item}; name it as they do, or " + GIVE_STIMULI
        checks.append((~rows["item"].isin(items), message))
        phrases = stimuli["phrase"].map(normal_name).set_axis([items, stimuli["condition"]])
    for column in ("base", "phrase"):
        if (recorded := rows[rows[column] != ""]).empty:
            continue
        shown = map_distinct(recorded[column], normal_name)
        conditions = recorded["condition"] if column == "phrase" else [BASE] * len(recorded)
        keys = pd.MultiIndex.from_arrays([recorded["item"], conditions])
        if stimuli is None:
            phrases = shown.set_axis(keys).groupby(level=[0, 1]).agg(lambda same: same.mode()[0])
        differs = shown != phrases.reindex(keys).to_numpy()
        message = f"the phrase {{{column}!r}} is not {due}"
        checks.append((differs.reindex(rows.index, fill_value=False), message))
    return checks
