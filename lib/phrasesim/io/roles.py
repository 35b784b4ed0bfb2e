"""Which column plays which role. Where a second one fits, the file is refused."""

import re
from collections.abc import Mapping, Sequence
from itertools import product

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.io.doubts import AmbiguityError, are_ids, are_missing
from phrasesim.io.tables import RowTest, Table, has_columns, keyword, normal_name, to_numbers

#: What `--columns` takes: "score=mean,phrase1=2", the same as a mapping, or "A,B,SCORE".
Choice = str | Sequence[str | int] | Mapping[str, str | int] | None
Chosen = dict[str, str]

PAIR = ("phrase1", "phrase2", "score")

_STEMS = ("phrase", "sentence", "text", "word", "sent", "term", "question", "s", "w")
#: The names under which each role's column is found, best first.
NAMES = {
    "phrase1": (*(stem + end for stem in _STEMS for end in "1a"), "1string"),
    "phrase2": (*(stem + end for stem in _STEMS for end in "2b"), "2string"),
    "score": (
        *("score", "similarity", "rating", "similarityscore", "relatednessscore", "relatedness"),
        *("sim", "simlex999", "humanmean", "goldscore", "gold", "quality", "isduplicate", "label"),
    ),
    "participant": (
        *("participant", "participantid", "subject", "subjectid", "student", "studentid"),
        *("prolificpid", "prolificid", "workerid", "id"),
        *("respondent", "respondentid", "responseid", "pid", "name"),
    ),
    "item": ("item", "itemid", "itemnumber", "itemno", "set"),
    "condition": ("condition", "type", "variant"),
    "rank": ("rank", "ranking"),
}
#: Names that are never taken unasked, but which the user may have meant.
_LIKELY = {
    "participant": r"(participant|subject|student|user|person|full|your)(id|name|number|no|code)?"
    r"|e?mail(address)?",
    "rank": r".*rank.*",
    "score": r".*(score|rating|sim|related|human|gold|label|judge?ment|mean|average|avg|median"
    r"|truth|people|response).*",
}
#: Numbers that describe a pair or its ratings, and are no rating themselves.
NO_SCORE = re.compile(
    r"(?i)(?<![a-z])(sd|std|stdev|se|sem|var|variance|n|num|count|freq|frequency|len|length|id"
    r"|idx|index|unnamed|year|time|rt|simassoc)(?![a-z])"
)


def chosen_columns(columns: Choice) -> Chosen:
    """The user's column for each role. In A,B,C the third is a `number`: a score or a distance."""
    if isinstance(columns, Mapping):
        columns = [f"{role}={column}" for role, column in columns.items()]
    given = columns.split(",") if isinstance(columns, str) else list(map(str, columns or ()))
    roles, chosen = [*NAMES, "distance"], {}
    for at, text in enumerate(given):
        role, _, column = (part.strip() for part in text.rpartition("="))
        if role.lower() in roles or (len(given) == 3 and not role):
            chosen[role.lower() or ("phrase1", "phrase2", "number")[at]] = column
    if len(set(chosen.values()) - {"", "0"}) < len(given) or {"score", "distance"} <= set(chosen):
        raise InputError(
            "--columns (columns= in Python) takes three different names, or numbers from 1, as "
            f"A,B,SCORE; or ROLE=COLUMN for any of {', '.join(roles)}; not {','.join(given)}"
        )
    return chosen


def has_roles(chosen: Chosen, *roles: str) -> RowTest:
    """A test for the header. A column that was chosen by its number may have any name."""
    named = [part for role in roles for part in chosen.get(role, "").split("+")]
    needed = [[normal_name(name)] for name in named if name and not name.isdecimal()]
    needed += [list(NAMES[role]) for role in roles if role not in chosen]
    return has_columns(*(needed or [list(NAMES[role]) for role in roles]))


def take(table: Table, chosen: Chosen, *roles: str, **defaults: str) -> dict[str, pd.Series]:
    """Each role's column. `defaults` are a layout's own names, which come before the usual ones."""
    taken = {role: _column(table, role, (defaults | chosen).get(role)) for role in roles}
    free = table.cells.drop(columns=[cells.name for cells in taken.values()], errors="ignore")
    for role, (_, other) in product(roles, free.items()):
        if role not in chosen and _is_rival(other, role, taken):
            raise AmbiguityError(
                f"{table.path}: the {role} may be in {taken[role].name!r} or in {other.name!r}, "
                f"which differ: choose with {option(role, other)} or {option(role, taken[role])} "
                "(columns= in Python)"
            )
    return taken


def option(role: str, column: pd.Series) -> str:
    name = re.sub(r"\W+", "_", str(column.name)).strip("_")
    return f"--columns {role}={name}"


def described(taken: Mapping[str, pd.Series]) -> str:
    return ", ".join(f"{role}={cells.name}" for role, cells in taken.items())


def _column(table: Table, role: str, name: str | None) -> pd.Series:
    if name and "+" in name:
        first, rest = (_column(table, role, part) for part in name.split("+", 1))
        return (first + " " + rest).mask(are_missing(first) | are_missing(rest), "").rename(name)
    if name and name.isdecimal() and int(name) <= len(table.header):
        return table.cells.iloc[:, int(name) - 1]
    if (column := table.column(*([normal_name(name)] if name else NAMES[role]))) is None:
        raise InputError(f"{table.path} has {len(table.header)} columns, and no column {name}")
    return column


def _is_rival(other: pd.Series, role: str, taken: dict[str, pd.Series]) -> bool:
    """Whether a second column could play the role, and would give another result."""
    name, cells = normal_name(other.name), taken[role]
    if name == "id" or not (name in NAMES[role] or re.fullmatch(_LIKELY.get(role, "(?!)"), name)):
        return False
    if role == "score":
        order, ours = to_numbers(other).rank(), to_numbers(cells).rank()
        return order.nunique() > 1 and not order.equals(ours) and not NO_SCORE.search(other.name)
    if role in PAIR:
        return not are_ids(other) and not other.equals(cells)

    is_filled = ~are_missing(other) & (other != "Anonymous")
    ours, theirs = cells[is_filled].map(keyword), other[is_filled].map(keyword)
    is_renaming = len(set(zip(ours, theirs, strict=True))) == ours.nunique() == theirs.nunique()
    if list(ours) == list(theirs) or (is_renaming and set(ours) != set(theirs)):
        return False
    if role == "rank":
        return set(theirs) <= set(ours) | set("1234")
    # An ID may number the trials or the sittings. Else a rival must not put two ranks in one place.
    places = pd.DataFrame(taken).drop(columns="rank", errors="ignore")[is_filled]
    is_sound = places.assign(**{role: other}).duplicated().sum() <= places.duplicated().sum()
    return is_sound or normal_name(cells.name) in ("id", "responseid")
