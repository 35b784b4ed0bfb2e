"""Stimuli, rankings, benchmarks, downloads and users' tables."""
