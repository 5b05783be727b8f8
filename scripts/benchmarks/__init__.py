"""The sections of scripts/bench.py. Each has `rows(folder)`, which yields the rows of its table."""
