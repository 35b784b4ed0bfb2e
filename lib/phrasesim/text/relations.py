"""Which relations say the same thing, read forwards or backwards."""

from phrasesim.text.tokens import word_set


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

_OPPOSITES = (
    ("on", "under"),
    ("above", "under"),
    ("in front of", "behind"),
    ("in", "around"),
    ("in", "outside"),
    ("left of", "right of"),
    ("north of", "south of"),
    ("east of", "west of"),
    *(
        (f"{more} than", f"{less} than")
        for more, less in map(
            str.split,
            ("tall short", "long short", "big small", "large small", "old young", "fast slow"),
        )
    ),
)
_SYMMETRIC = ("beside", "near", "opposite", "far from", "against", "and")
_CONVERSES = {*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES), *((s, s) for s in _SYMMETRIC)}

#: A verb, its converse, and the roles that its own roles have there.
CONVERSE_VERBS = {
    **{
        verb: (converse, {"agent": "recipient", "from": "agent"})
        for verb, converse in (("buy", "sell"), ("receive", "give"), ("borrow", "lend"))
    },
    "precede": ("follow", {"agent": "patient", "patient": "agent"}),
    "belong": ("own", {"agent": "patient", "to": "agent"}),
}

#: Verbs whose object, or whose "with", could as well be the subject.
MUTUAL_VERBS = word_set(
    "meet marry resemble equal match agree disagree argue quarrel fight compete collide",
    "collaborate cooperate negotiate chat converse talk speak dance",
)
#: Nouns that only count or sort what follows, as in "millions of children".
QUANTITIES = word_set(
    "lot number kind sort type variety range group couple pair dozen hundred thousand million",
    "billion proportion majority amount plenty bunch some many most all one each several",
)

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
    pair = SPATIAL.get(first, first), SPATIAL.get(second, second)
    return pair in _CONVERSES if turned else pair[0] == pair[1]
