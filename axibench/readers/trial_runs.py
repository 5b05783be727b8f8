"""Anyone's JSON Lines of a trial's runs -> each run once."""

import json
from collections.abc import Iterable
from contextlib import suppress
from math import isnan
from typing import Any, NamedTuple
from unicodedata import normalize

from axibench.model.errors import AxibenchError
from axibench.model.runs import RUNS_SCHEMA
from axibench.model.trial import COUNTED, CUT_SHORT, Halt, TrialRun
from axibench.readers.files import check_schema, read_text, reading
from axibench.readers.runs import Line, json_lines

_FORM = (
    'Write one run a line, such as {"task": "a", "condition": "old", "repeat": 1, "success": true, "usd": 0.05, '
    '"turns": 3, "seconds": 12.5}'
)
_LARGEST = 1e12  # no run takes so much of anything, and far larger figures overflow a variance
_QUOTED = 40  # characters of a wrong value


class SavedRuns(NamedTuple):
    runs: list[TrialRun]
    copies: int  # lines that say again what an earlier one said
    replaced: int  # graded runs of axibench's that were run again after the configuration changed
    baseline: str | None  # of the configuration that axibench last ran
    models: list[str]  # that the runs name


class _Slot(NamedTuple):
    """What makes two lines the same run."""

    task: str
    condition: str
    repeat: int
    line: int | None  # for a run that names no repeat, and so is like no other


class _Entry(NamedTuple):
    line: Line
    run: TrialRun


def read_trial_runs(path: str) -> SavedRuns:
    with reading(path):
        lines = [line for line in json_lines(read_text(path), _FORM) if _is_of_a_trial(line)]
        if not lines:
            raise AxibenchError("it holds no runs of a trial", _FORM)
        return _each_once(_Entry(line, _run(line)) for line in lines)


def run_of(values: dict[str, Any]) -> TrialRun:
    """From the members of one line, which is already read."""
    return _run(Line(0, values))


def _is_of_a_trial(line: Line) -> bool:
    """One runs file can also hold a quiz, and what was paid for runs that were stopped half-way."""
    if not _is_ours(line):
        return True
    check_schema(line.values, RUNS_SCHEMA)
    return bool(line.values["axibench"] == "trial") and not line.values.get(CUT_SHORT)


def _is_ours(line: Line) -> bool:
    return "axibench" in line.values and "key" in line.values


def _each_once(entries: Iterable[_Entry]) -> SavedRuns:
    kept: dict[_Slot, _Entry] = {}
    copies = replaced = 0
    baseline = None
    for entry in entries:
        line, run = entry
        if _is_ours(line):
            baseline = line.values.get("baseline", baseline)
        unnumbered = line.number if _number(line, "repeat") is None else None
        slot = _Slot(run.task, run.condition, run.repeat, unnumbered)
        earlier = kept.get(slot)
        if earlier is None or earlier.run.success is None:
            kept[slot] = entry
            continue
        are_ours = _is_ours(line) and _is_ours(earlier.line)
        if are_ours and line.values["key"] != earlier.line.values["key"]:
            kept[slot] = entry
            replaced += 1
        elif are_ours or run == earlier.run:  # the first answer stands, as it does when a trial resumes
            copies += 1
        elif run.success is not None:
            raise AxibenchError(
                f"lines {earlier.line.number} and {line.number} give different results for repeat {run.repeat} of "
                f"task '{run.task}' under '{run.condition}'",
                "Remove one, or give each its own repeat",
            )
    models = (entry.line.values.get("model") for entry in kept.values())
    return SavedRuns(
        runs=[entry.run for entry in kept.values()],
        copies=copies,
        replaced=replaced,
        baseline=baseline if isinstance(baseline, str) else None,
        models=list(dict.fromkeys(model for model in models if isinstance(model, str))),
    )


def _run(line: Line) -> TrialRun:
    error = line.values.get("error")
    halt = line.values.get("halt")
    return TrialRun(
        task=_name(line, "task"),
        condition=_name(line, "condition"),
        repeat=_whole(line, "repeat") or 0,
        success=None if error else _success(line),
        usd=_number(line, "usd"),
        turns=_whole(line, "turns"),
        seconds=_number(line, "seconds"),
        halt=Halt(halt) if halt in list(Halt) else None,
        counters={
            field.removeprefix(COUNTED): count
            for field in line.values
            if field.startswith(COUNTED) and (count := _whole(line, field)) is not None
        },
        error=str(error) if error else None,
    )


def _name(line: Line, field: str) -> str:
    value = _required(line, field)
    if type(value) not in (str, int) or not str(value).strip():
        raise _wrong(line, field, "a name")
    return normalize("NFC", " ".join(str(value).split()))  # names that read the same are the same


def _success(line: Line) -> bool | None:
    value = _unquoted(_required(line, "success"))
    if value is None:
        return None
    if value not in (0, 1):
        raise _wrong(line, "success", "true, false, 1 or 0")
    return bool(value)


def _whole(line: Line, field: str) -> int | None:
    number = _number(line, field)
    if number is None:
        return None
    if not number.is_integer():
        raise _wrong(line, field, "a whole number")
    return int(number)


def _number(line: Line, field: str) -> float | None:
    value = _unquoted(line.values.get(field))
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST:
        raise _wrong(line, field, f"a number from 0 to {_LARGEST:.0e}")
    return float(value)


def _unquoted(value: Any) -> Any:
    """Lines made from a table quote their values, and have "" or NaN for an empty cell."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.strip().lower() or "null")
    if isinstance(value, float) and isnan(value):
        return None
    return value


def _required(line: Line, field: str) -> Any:
    if field not in line.values:
        raise AxibenchError(f"line {line.number} has no '{field}'", _FORM)
    return line.values[field]


def _wrong(line: Line, field: str, wanted: str) -> AxibenchError:
    given = json.dumps(line.values[field], ensure_ascii=False)[:_QUOTED]
    return AxibenchError(f"line {line.number}: '{field}' is {given}", f"Make it {wanted}")
