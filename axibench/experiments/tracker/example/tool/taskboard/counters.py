"""Counts events for the trial: a line for each, in the file that AXIBENCH_COUNTERS names."""

import os
from enum import StrEnum


class Counter(StrEnum):
    HELP_LOOKUPS = "help_lookups"
    FAILED_CHANGES = "failed_changes"


def count(counter: Counter) -> None:
    if path := os.environ.get("AXIBENCH_COUNTERS"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(f"{counter}\n")
