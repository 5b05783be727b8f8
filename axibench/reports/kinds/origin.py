"""The opening lines that say what was measured."""

from typing import Any

from axibench.model.findings.origin import Generated, Given, Origin


def opening_lines(origin: Origin) -> dict[str, Any]:
    if isinstance(origin, Generated):
        return generated_lines(origin, origin.dataset or "the standard suite")
    return _given_lines(origin)


def generated_lines(origin: Generated, what: str) -> dict[str, Any]:
    """`what` names the data, for a report that has more to say of it than the dataset's name."""
    if origin.draws == 1:
        seeds = f"seed {origin.seed}"
    else:
        seeds = f"mean of seeds {origin.seed} to {origin.seed + origin.draws - 1}"
    details = filter(None, [what, origin.domain, origin.language, seeds])
    return {"source": f"built-in generated data ({', '.join(details)})"}


def _given_lines(origin: Given) -> dict[str, Any]:
    lines: dict[str, Any]
    if len(origin.sources) == 1:
        (only,) = origin.sources
        lines = {"payload": only.name}
        if only.syntax:
            lines["read_as"] = only.syntax
        notes = list(only.notes)
    else:
        lines = {"payloads": len(origin.sources)}
        notes = [f"{each.name}: {note}" for each in origin.sources for note in each.notes]
    if notes:
        lines["notes"] = notes
    if origin.skipped:
        lines["skipped"] = [f"{name}: {cause}" for name, cause in origin.skipped.items()]
    return lines
