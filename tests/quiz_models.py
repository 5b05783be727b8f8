"""Scripts for a model on localhost that is quizzed on a flat list. They use none of axibench's code."""

import csv
import io
import json
import random
import re

import toon
import yaml

from tests.scripted_model import Turn

_FIELD = r"`(\w+)`"


def parts(prompt):
    """The data and the question."""
    found = re.search(r"<data>\n(.*)\n</data>\s+Question: (.*?)\n", prompt.messages[-1].text, re.DOTALL)
    return found[1], found[2]


def format_of(data):
    if data.startswith("[{"):
        return "json"
    if data.startswith("["):
        return "toon"
    return "yaml" if data.startswith("- ") else "csv"


def _from_csv(data):
    rows = csv.DictReader(io.StringIO(data))
    return [{name: int(cell) if cell.isdigit() else cell for name, cell in row.items()} for row in rows]


_DECODERS = {"json": json.loads, "toon": toon.decode, "yaml": yaml.safe_load, "csv": _from_csv}


def _meeting(rows, question):
    found = re.search(rf'{_FIELD} (is|equal to|greater than) ("[^"]*"|\d+)', question)
    if not found:
        return rows
    field, relation, value = found[1], found[2], json.loads(found[3])
    if relation == "greater than":
        return [row for row in rows if row[field] > value]
    return [row for row in rows if row[field] == value]


def solve(data, question):
    rows = _DECODERS[format_of(data)](data)
    if found := re.search(r"had (\d+) rows", question):
        return "yes" if len(rows) < int(found[1]) else "no"
    chosen = _meeting(rows, question)
    if question.startswith("How many"):
        return str(len(chosen))
    if found := re.search(rf"(sum of|highest|lowest) {_FIELD}", question):
        summary = {"sum of": sum, "highest": max, "lowest": min}[found[1]]
        return str(summary(row[found[2]] for row in chosen))
    field = re.search(rf"(?:What is the|Give its|Give the) {_FIELD}", question)[1]
    return ", ".join(str(row[field]) for row in chosen)


def decoding(prompt):
    return Turn(solve(*parts(prompt)))


def guessing(rows):
    """It sees the question alone, and draws from the values that an answer of that type could take."""

    def guess(prompt):
        _, question = parts(prompt)
        dice = random.Random(prompt.messages[-1].text)
        if "cut off" in question:
            return Turn(dice.choice(["yes", "no"]))
        if question.startswith("How many"):
            return Turn(str(dice.randint(1, len(rows))))
        field = re.search(rf"(?:What is the|sum of|highest|lowest|Give its|Give the) {_FIELD}", question)[1]
        return Turn(str(dice.choice(rows)[field]))

    return guess
