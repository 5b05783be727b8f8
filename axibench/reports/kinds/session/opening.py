"""The opening lines of a session report: what was measured, and with what."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.model.findings.origin import Generated
from axibench.model.findings.session import PriceSource, SessionFindings, SimulatedHints, Skipped, TokenizerUse
from axibench.model.text import plural
from axibench.reports.kinds.origin import generated_lines


class Logs(NamedTuple):
    """The sessions were read from logs."""

    skipped: Skipped


class Trace(NamedTuple):
    """The session was generated."""

    origin: Generated
    calls: int
    model: str  # whose prices apply
    context: int  # tokens before the first call
    simulation: Sequence[SimulatedHints]


def opening_lines(
    findings: SessionFindings, source: Logs | Trace, since: str, commands: Sequence[str]
) -> dict[str, Any]:
    lines: dict[str, Any] = {}
    if isinstance(source, Trace):
        lines |= generated_lines(source.origin, f"trace of {source.calls:,} calls printing compact JSON")
    if since:
        lines["since"] = since
    if commands:
        lines["command"] = ", ".join(commands)
    if isinstance(source, Trace):
        lines["prices"] = _prices(source, findings.price_source)
    elif skipped := _skipped(source.skipped):
        lines["skipped"] = skipped
    lines["sessions"] = ", ".join(f"{number:,} {harness}" for harness, number in findings.harnesses.items())
    lines["tokenizer"] = ", ".join(f"{use.name} ({_accuracy(use)})" for use in _in_order(findings))
    return lines


def provenance(findings: SessionFindings) -> dict[str, Any]:
    return {"tokenizers": {use.name: {"accuracy": _accuracy(use), "source": use.source} for use in _in_order(findings)}}


def _in_order(findings: SessionFindings) -> list[TokenizerUse]:
    return sorted(findings.tokenizers, key=lambda use: (use.name, _accuracy(use), use.source))


def _accuracy(use: TokenizerUse) -> str:
    if use.is_scaled:
        return "an estimate for a model whose tokenizer we lack, scaled to any billed context growth"
    return f"{use.accuracy}; assumed, as the model is not in our tables" if use.is_assumed else use.accuracy


def _prices(trace: Trace, source: PriceSource) -> str:
    if source is PriceSource.GIVEN:
        return "as given"
    return f"{trace.model}, from {trace.context:,} tokens of context"


def _skipped(skipped: Skipped) -> str:
    parts = []
    if skipped.lines:
        parts.append(f"{plural(skipped.lines, 'line')} (cut off, corrupt, or not UTF-8 but perhaps Windows-1252)")
    if skipped.files:
        parts.append(f"{plural(skipped.files, 'file')} with no log in it")
    return "; ".join(parts)
