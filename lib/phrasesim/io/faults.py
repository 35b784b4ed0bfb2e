"""What can be wrong with rankings: a faulty trial, a second copy, or one ID for two people."""

from collections import Counter, defaultdict

import pandas as pd

from phrasesim.datasets.stimuli import BASE, CONDITIONS
from phrasesim.errors import InputError
from phrasesim.io.doubts import MISSING, are_missing
from phrasesim.io.slots import GIVE_STIMULI
from phrasesim.io.tables import is_rounded, map_distinct, normal_name, to_label

#: Which rows are at fault, and a message whose gaps are filled from such a row.
Check = tuple[pd.Series, str]
#: One person's go at the task, as far as one file shows it. Only the survey records a `run`.
SITTING = ["file", "participant", "run"]

#: IDs such as 1 and p01, which every group may count afresh, or such as a spreadsheet rounded.
_REUSABLE = r"\D*\d{1,3}|.*e\+\d+"
_NOBODY = ("anon", "anonymous", "unknown", "missing")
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


def participant_labels(typed: list[str], runs: list[str]) -> list[str]:
    """One file's IDs. 007 is 7, as a spreadsheet would make it, unless the file has both."""
    names = {name for name, run in zip(typed, runs, strict=True) if not run}
    ways = Counter(to_label(way) for way in {to_label(name, keep_zeros=True) for name in names})
    labels = {name: to_label(name, keep_zeros=ways[to_label(name)] > 1) for name in names}
    labels |= {name: "" for name in names if MISSING.fullmatch(name) or to_label(name) in _NOBODY}
    return [name if run else labels[name] for name, run in zip(typed, runs, strict=True)]


def without_copies(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that were pasted twice count once. Of a run in several files, the latest is kept."""
    twice = rows.duplicated(["trial", "code", "rank", "cells"])
    # Where any cell differs or the ID was rounded, these may be two people: a fault.
    conflict = rows.duplicated(["trial", "code"]) & ~twice
    rounded = map_distinct(rows["participant"], is_rounded) & (rows["run"] == "")
    rows = rows[~twice | rows["trial"].isin(rows["trial"][conflict | rounded])]

    # Correcting an answer adds to the time, so of two full copies the longer is the later.
    runs = rows[rows["run"] != ""]
    times = runs.groupby(["run", "file"])["time_ms"]
    runs = runs.assign(size=times.transform("size"), time=times.transform("sum"))
    runs = runs.sort_values(["size", "time"], ascending=False, kind="stable")
    latest = runs.groupby("run")[["file", "size", "time"]].transform("first")
    tied = runs[(runs["size"] == latest["size"]) & (runs["time"] == latest["time"])]
    tied = tied.assign(kept=latest["file"]).drop_duplicates(["run", "item", "code", "rank"])
    for kept, file in tied[tied["file"] != tied["kept"]][["kept", "file"]].to_numpy():
        raise InputError(f"{kept} and {file} are copies of one run that differ: take one out")
    return rows.drop(runs.index[runs["file"] != latest["file"]])


def name_people(rows: pd.DataFrame, ids: str | None) -> tuple[pd.DataFrame, str]:
    """Numbers a second person of one name, as in "ann (2)", and marks both as `shared_id`.

    The message, if any, says why they may be one person, and how to settle it.
    """
    rows = rows.assign(name=rows["participant"].str.casefold())
    rows = rows[~rows["file"].isin(_copied_files(rows, ids)) | (rows["fault"] != "")]
    valid = rows[rows["fault"] == ""]
    sittings = valid.drop_duplicates(SITTING)
    sittings = sittings[sittings["name"].duplicated(keep=False)]
    answers = valid[valid["name"].isin(sittings["name"])]
    answers = answers.drop_duplicates(["name", "item", "code", "rank"])
    at_odds = set(answers["name"][answers.duplicated(["name", "item", "code"])])
    in_doubt = sittings["name"].str.fullmatch(_REUSABLE) | (sittings["run"] != "")
    is_two = sittings["name"].isin(at_odds) | (in_doubt & (ids is None)) | (ids == "per-file")
    namesakes = sittings[is_two]

    numbers = namesakes.set_index(SITTING).groupby("name").cumcount() + 1
    suffixes = {sitting: f" ({n})" for sitting, n in numbers.items() if n > 1}
    names = [key[1] + suffixes.get(tuple(key), "") for key in rows[SITTING].to_numpy().tolist()]
    rows = rows.assign(participant=names, shared_id=rows["name"].isin(namesakes["name"]))
    if ids == "per-file" or namesakes.empty:
        return rows, ""
    name = min(at_odds or namesakes["name"])
    one, other, *_ = namesakes["file"][namesakes["name"] == name]
    return rows, (
        f"the participant {name} is in {one} and again in {other}"
        f"{', with other answers' if at_odds else ''}: if these are two people, give --ids "
        "per-file (ids= in Python); if they are one, "
        f"{'take out the answers that are not to count' if at_odds else 'give --ids shared'}"
    )


def _copied_files(rows: pd.DataFrame, ids: str | None) -> list[str]:
    """Those whose every answer is in another. With IDs per file, it takes a whole group's."""
    typed = rows[(rows["run"] == "") & (rows["fault"] == "")]
    shared = typed["file"][typed.duplicated(["name", "item", "code", "rank"], keep=False)]
    files = typed[typed["file"].isin(shared)].groupby("file")[["name", "item", "code", "rank"]]
    answers = {str(file): set(own.itertuples(index=False)) for file, own in files}
    order = sorted(answers, key=lambda file: -len(answers[file]))

    def is_copy(file: str, other: str) -> bool:
        if ids == "per-file":
            return answers[file] == answers[other] and len({a[0] for a in answers[file]}) > 1
        return answers[file] <= answers[other]

    return [file for at, file in enumerate(order) if any(is_copy(file, o) for o in order[:at])]
