"""Which relations say the same thing, read forwards or backwards."""


def _sides(side: str) -> str:
    return f"{side} of, to the {side} of, on the {side} of, at the {side} of"


#: Ways to say one relation, under the first of them.
_WORDINGS = (
    "on, on top of, upon, atop",
    "above, over",
    "under, below, beneath, underneath",
    "in front of, ahead of, before",
    "behind, in back of, after",
    "in, inside, inside of, within",
    "outside, outside of",
    "around, surrounding",
    "beside, next to, alongside, adjacent to, by",
    "near, close to, near to",
    "opposite, across from, opposite to",
    "far from, away from",
    *map(_sides, ("left", "right", "north", "south", "east", "west")),
    *("against", "at", "among", "beyond", "across", "along", "between", "in the middle of"),
)
SPATIAL = {name: group.split(", ")[0] for group in _WORDINGS for name in group.split(", ")}

#: "x on y" says what "y under x" does. A variant uses the first partner that a relation has here.
_OPPOSITES = [
    ("on", "under"),
    ("above", "below"),
    ("over", "under"),
    ("on top of", "under"),
    ("on", "beneath"),
    ("on", "underneath"),
    ("in front of", "behind"),
    ("before", "after"),
    ("left of", "right of"),
    ("to the left of", "to the right of"),
    ("north of", "south of"),
    ("east of", "west of"),
]
_OPPOSITES += [(second, first) for first, second in _OPPOSITES]
CONVERSES = dict(reversed(_OPPOSITES))

#: These too can be turned round, but would make no sound variant.
_TURNABLE = [
    ("in", "around"),
    ("in", "outside"),
    ("tall than", "short than"),
    ("long than", "short than"),
    ("big than", "small than"),
    ("large than", "small than"),
    ("old than", "young than"),
    ("fast than", "slow than"),
    *((same, same) for same in ("beside", "near", "opposite", "far from", "against", "and")),
]
_TURNED = {frozenset(SPATIAL.get(name, name) for name in pair) for pair in _OPPOSITES + _TURNABLE}

_LONGEST_FIRST = sorted(map(str.split, SPATIAL), key=len, reverse=True)


def spatial_at(words: list[str], start: int) -> list[str]:
    """The longest spatial preposition that begins at `start`, or no words."""
    found = (name for name in _LONGEST_FIRST if words[start : start + len(name)] == name)
    return next(found, [])


def same_relation(first: str, second: str, turned: bool) -> bool:
    """Whether "x `first` y" says what "x `second` y" does; or, if `turned`, "y `second` x".

    >>> same_relation("on top of", "beneath", turned=True), same_relation("on", "on", turned=True)
    (True, False)
    """
    first, second = SPATIAL.get(first, first), SPATIAL.get(second, second)
    return {first, second} in _TURNED if turned else first == second
