"""The shipped stimuli and cohorts, and the downloaded benchmarks."""

#: What participants rank by, in Gershman & Tenenbaum's two experiments.
RANKING_TASKS = ("similarity", "transformation")
