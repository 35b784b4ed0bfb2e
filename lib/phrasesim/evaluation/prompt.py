"""The question that a language model is asked about a pair, and the answers that it may give."""

import re
from dataclasses import dataclass
from pathlib import Path

from phrasesim.errors import InputError
from phrasesim.io.tables import read_text

#: Written before any model was run with them. The first is the default.
PROMPTS = ("same", "similar", "scale")

_FOLDER = Path(__file__).with_name("prompts")


@dataclass(frozen=True)
class Prompt:
    """`text` has `{first}` and `{second}`. `answers` run from the least similar to the most."""

    text: str
    answers: tuple[str, ...] = ("no", "yes")
    name: str = "own"

    def __post_init__(self) -> None:
        if "{first}" not in self.text or "{second}" not in self.text:
            raise InputError(f"the prompt {self.name} must say where {{first}} and {{second}} go")
        if len(self.answers) < 2 or len(set(self.answers)) < len(self.answers):
            raise InputError(f"the prompt {self.name} needs two or more different answers")

    def fill(self, first: str, second: str) -> str:
        # Not str.format: other braces, in the prompt or in a phrase, are text.
        phrases = {"{first}": first, "{second}": second}
        return re.sub(r"\{first\}|\{second\}", lambda slot: phrases[slot[0]], self.text)


def load_prompt(source: str | Path = PROMPTS[0]) -> Prompt:
    """One of `PROMPTS`, or a text file, whose first line may be like `answers: 1 2 3 4 5`."""
    path = _FOLDER / f"{source}.txt" if source in PROMPTS else Path(source)
    if not path.is_file():
        raise InputError(f"the prompt {source} is neither a file nor one of {', '.join(PROMPTS)}")
    text = re.sub(r"\r\n?", "\n", read_text(path)).strip()
    opening, _, rest = text.partition("\n")
    if not opening.lower().startswith("answers:"):
        return Prompt(text, name=path.stem)
    answers = opening.partition(":")[2].replace(",", " ").split()
    return Prompt(rest.strip(), tuple(answers), path.stem)
