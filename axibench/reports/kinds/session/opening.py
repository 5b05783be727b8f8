"""The opening lines of a session report: what was measured, and with what."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.model.findings.logs import Skipped
from axibench.model.findings.origin import Generated
from axibench.model.findings.session import PriceSource, SessionFindings, SimulatedHints, TokenizerUse
from axibench.reports.kinds.origin import generated_lines
from axibench.reports.kinds.session.unread import skipped_line, unpaired_line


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


class Narrowing(NamedTuple):
    """What the analysis was narrowed to."""

    since: str
    until: str
    commands: Sequence[str]
    session: str  # its id, or the start of that


def opening_lines(findings: SessionFindings, source: Logs | Trace, narrowing: Narrowing) -> dict[str, Any]:
    lines: dict[str, Any] = {}
    if isinstance(source, Trace):
        lines |= generated_lines(source.origin, f"trace of {source.calls:,} calls printing compact JSON")
    if narrowing.since:
        lines["since"] = narrowing.since
    if narrowing.until:
        lines["until"] = narrowing.until
    if narrowing.session:
        lines["session"] = next((row.session for row in findings.spend.sessions), narrowing.session)
    if narrowing.commands:
        lines["command"] = ", ".join(narrowing.commands)
    if isinstance(source, Trace):
        lines["prices"] = _prices(source, findings.price_source)
    else:
        if skipped := skipped_line(source.skipped):
            lines["skipped"] = skipped
        if source.skipped.unpaired:
            lines["unpaired"] = unpaired_line(source.skipped.unpaired)
    lines["sessions"] = ", ".join(f"{number:,} {harness}" for harness, number in findings.harnesses.items())
    if findings.tokenizers:  # none counted, if the period leaves out every request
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
