"""Corpus in, model file out. Only the command line imports this package."""

import os

from phrasesim.datasets.sources import cache_folder

# numba would otherwise keep its compiled kernels inside the installed package.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
