"""From word forms to lemmas, and to the lemma-POS keys of Distributional Memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

FUNCTION_WORD = "x"

_CLASSES = {"NN": "n", "VB": "v", "JJ": "j"}


def word_class(tag: str) -> str:
    """`n`, `v` or `j` for the Penn tag of a noun, verb or adjective; `x` for any other."""
    return _CLASSES.get(tag[:2], FUNCTION_WORD)


class Lemmas:
    """A look-up made from pairs of a form and a key such as `mouse-n`, commonest pair first."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._keys: dict[str, list[str]] = defaultdict(list)
        for form, key in pairs:
            self._keys[form].append(key)

    def candidates(self, word: str, tag: str = "") -> Iterator[str]:
        """Keys for a word, likeliest first. A function word has none."""
        seen = self._keys.get(word, [])
        wanted = word_class(tag) if tag else seen[0][-1] if seen else "n"
        if wanted == FUNCTION_WORD:
            return
        yield from (key for key in seen if key[-1] == wanted)
        yield f"{word}-{wanted}"
        yield from seen
        yield from (f"{word}-{other}" for other in _CLASSES.values())
        yield word

    def commonest(self) -> dict[str, str]:
        """Each inflected form's commonest lemma, for text that has no tags."""
        return {form: keys[0][:-2] for form, keys in self._keys.items() if keys[0][:-2] != form}
