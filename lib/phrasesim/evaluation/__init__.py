"""Any model through any benchmark.

`catalog` finds a model, `intake` calls and checks it, `tasks` declares the benchmarks and
`selection` loads those asked for. `scoring` tests one model, and `comparison` several.
"""

from phrasesim.evaluation.comparison import compare
from phrasesim.evaluation.scoring import COLUMNS, ITEM_COLUMNS, evaluate
from phrasesim.evaluation.selection import load_tasks
from phrasesim.evaluation.tasks import DEFAULT_TASKS

__all__ = ["COLUMNS", "DEFAULT_TASKS", "ITEM_COLUMNS", "compare", "evaluate", "load_tasks"]
