"""Whether a scenario ran as it should. One that did not is not measured, so no update can accept it."""

import re
from collections.abc import Iterator
from typing import Any

from axibench.model.config import Scenario, ScenarioKind
from axibench.model.findings.check import Cause, Fact, Killed, NotRun, TextMissing, WrongExit
from axibench.model.run import Run
from axibench.model.shape import is_error
from axibench.model.text import without_colour
from axibench.model.traces import has_trace, opens_with_trace

_FAILURE = r"(?i)error|fail|fatal|not found|no such|unknown|invalid|missing|required|usage"
_MAY_BE_SILENT = (ScenarioKind.EMPTY, ScenarioKind.MUTATION)


def problem(scenario: Scenario, run: Run, value: Any) -> Cause | None:
    """`value` is what it printed, or None if that is plain text."""
    if run.stopped:
        return NotRun(run.stopped.message)
    if run.exit_code < 0:
        return Killed(-run.exit_code)
    if scenario.kind is ScenarioKind.ERROR and scenario.exit_code is None:
        if scenario.command and run.exit_code == 0 and run.output.strip() and not re.search(_FAILURE, run.output):
            return Fact.NO_ERROR
    elif run.exit_code != (scenario.exit_code or 0):
        return WrongExit(run.exit_code, scenario.exit_code or 0)
    if not scenario.allow_trace and crashed(run, value):
        return Fact.CRASHED
    if not run.output.strip() and scenario.kind not in _MAY_BE_SILENT:
        return Fact.NO_OUTPUT
    if scenario.kind is ScenarioKind.LIST and not run.stdout.strip():
        return Fact.NO_STANDARD_OUTPUT
    shown = without_colour(run.output).replace("\r\n", "\n")
    missing = tuple(text for text in scenario.must_contain if text not in shown)
    return TextMissing(missing) if missing else None


def crashed(run: Run, value: Any) -> bool:
    """Whether it printed a stack trace of its own. One inside a log or a field that it reports is data."""
    if has_trace(run.stderr) or opens_with_trace(run.stdout):
        return True
    if run.exit_code == 0:
        return False
    if is_error(value):
        return has_trace(run.stdout) or any(map(has_trace, _strings(value)))
    return has_trace(run.stdout) and not any(map(has_trace, _strings(value)))


def _strings(value: Any) -> Iterator[str]:
    """Values only: YAML can read the first line of a trace as a key."""
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, str):
            yield each
        elif isinstance(each, dict):
            waiting += each.values()
        elif isinstance(each, list):
            waiting += each
