"""Any model through any benchmark.

`catalog` finds a model, `intake` calls and checks it, `tasks` declares the benchmarks and
`selection` loads those asked for. `scoring` tests one model, and `comparison` several.
"""

from phrasesim.evaluation.comparison import compare
from phrasesim.evaluation.scoring import evaluate
from phrasesim.evaluation.selection import load_tasks

__all__ = ["compare", "evaluate", "load_tasks"]
