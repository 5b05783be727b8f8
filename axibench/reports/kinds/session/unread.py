"""Names the files that could not be read, or not in full, and says why."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from axibench.model.errors import AxibenchError
from axibench.model.findings.logs import Fault, Skipped, Unpaired, Unread
from axibench.model.text import plural

_NAMES_SHOWN = 10  # for each cause, so that a large folder does not push the figures off the screen
_CAUSES = {
    Fault.EMPTY: "empty",
    Fault.NOT_JSON: "not JSON, or cut off",
    Fault.ENCODING: "not UTF-8, but perhaps Windows-1252",
    Fault.NOT_A_LOG: "JSON of an unknown kind",
    Fault.UNKNOWN_KIND: "a log of an unknown kind",
    Fault.MISSHAPEN: "no record is in a shape that can be read",
    Fault.UNPAIRED: "no tool call could be paired with its result",
}
_OTHER_HARNESS = (
    "docs/harnesses.md lists the logs that can be read. For any other, write JSON Lines of command and output"
)


def skipped_line(skipped: Skipped) -> str:
    parts = []
    if skipped.corrupt_lines:
        parts.append(f"{plural(skipped.corrupt_lines, 'line')} (cut off, corrupt or of the wrong shape)")
    if skipped.undecodable_lines:
        parts.append(f"{plural(skipped.undecodable_lines, 'line')} ({_CAUSES[Fault.ENCODING]})")
    return "; ".join([*parts, *_by_cause(skipped.files)])


def unpaired_line(logs: Sequence[Unpaired]) -> str:
    parts = []
    if counted := [log for log in logs if log.calls]:
        calls = plural(sum(log.calls or 0 for log in counted), "tool call")
        parts.append(f"{calls} with the call or its result missing, in {_names(log.file for log in counted)}")
    if unseen := [log.file for log in logs if log.calls is None]:
        parts.append(f"tool calls in an unknown form, and not counted, in {_names(unseen)}")
    return "; ".join(parts)


def refusal(place: str, files: Sequence[Unread], is_folder: bool) -> AxibenchError:
    """For a place that gave no session at all."""
    if not files:
        cause = "no file of a kind that holds logs"
    elif is_folder:
        cause = "; ".join(_by_cause(files))
    else:
        cause = _cause(files[0])
    if {file.fault for file in files} == {Fault.ENCODING}:
        return AxibenchError(f"{place}: {cause}", "Save it as UTF-8")
    return AxibenchError(f"{place}: no agent log that can be measured: {cause}", _OTHER_HARNESS)


def _by_cause(files: Sequence[Unread]) -> list[str]:
    names = defaultdict(list)
    for file in files:
        names[_cause(file)].append(file.file)
    return [f"{_names(listed)} ({cause})" for cause, listed in names.items()]


def _cause(file: Unread) -> str:
    cause = file.why if file.fault is Fault.REFUSED else _CAUSES[file.fault]
    return f"{file.harness}: {cause}" if file.harness else cause


def _names(files: Iterable[str]) -> str:
    """Some harnesses give every log the same name."""
    counts = Counter(files)
    shown = sorted(counts)[:_NAMES_SHOWN]
    text = ", ".join(name if counts[name] == 1 else f"{counts[name]:,} files named {name}" for name in shown)
    if others := counts.total() - sum(counts[name] for name in shown):
        text += f" and {others:,} more"
    return text
