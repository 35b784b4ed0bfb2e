from otter.test_files import test_case

from phrasesim import load_stimuli
from phrasesim.course.checks import shipped_space

OK_FORMAT = False
name = "q7"

RELATIONS = ({"on", "under"}, {"in front of", "behind"})
WEIGHT = 0.5


def _passing(my_slots: list[tuple[str, ...]]) -> list[bool]:
    """Whether each item passes, once they are all known to keep the rules."""
    assert isinstance(my_slots, list | tuple), "Run the cell that defines my_slots."
    assert len(my_slots) >= 6, "Write at least six items."
    space, bases = shipped_space("static"), load_stimuli().query("condition == 'base'")["phrase"]
    taken: list[set[str]] = []
    passing = []
    for slots in my_slots:
        assert len(slots) == 6, f"{slots} should be the six arguments of make_item."
        adjective1, noun1, relation, adjective2, noun2, converse = slots
        assert {relation, converse} in RELATIONS, f"'{relation}' does not go with '{converse}'."
        for first, second in ((adjective1, adjective2), (noun1, noun2)):
            for word in (first, second):
                assert word in space, f"'{word}' is not in the space."
            assert space.row(first) != space.row(second), f"'{first}' and '{second}' are one word."
            assert {first, second} not in taken, f"You use '{first}' with '{second}' twice."
            taken.append({first, second})
        in_paper = any({noun1, noun2} <= set(base.split()) for base in bases)
        assert not in_paper, f"The paper has an item with '{noun1}' and '{noun2}'."
        # The nouns scale P and A alike, and N² = P² + A². So only this comparison can go wrong.
        passing.append(1 - space[adjective1] @ space[adjective2] > WEIGHT**2)
    return passing


@test_case(points=0)
def some_pass_and_some_fail(my_slots: list[tuple[str, ...]]) -> None:
    passing = _passing(my_slots)
    assert sum(passing) >= 2, "Fewer than two pass. Try adjectives that have nothing in common."
    assert len(passing) - sum(passing) >= 2, "Fewer than two fail. See the hint."


SEED = 0


@test_case(points=1, hidden=True)
def two_pass(my_slots: list[tuple[str, ...]]) -> None:
    """Two items must pass, which they do if their adjectives have little in common."""
    assert sum(_passing(my_slots)) >= 2


@test_case(points=2, hidden=True)
def two_fail(my_slots: list[tuple[str, ...]]) -> None:
    """Two items must fail, which they do if their adjectives have a cosine of 0.75 or more."""
    assert sum(not passes for passes in _passing(my_slots)) >= 2
