"""Spans, from OTLP's JSON encoding and from the console exporter of the Python SDK."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from axibench.readers.transcripts.base import Record

_NANOSECONDS = 10**9  # in a second
_ERROR = (2, "STATUS_CODE_ERROR", "ERROR")  # as OTLP, plain protobuf JSON and the console exporter write it


class Event(NamedTuple):
    name: str
    attributes: Record


class Span(NamedTuple):
    trace: str
    id: str  # with its trace's, so that it is unique
    parent: str
    start: int  # nanoseconds since 1970
    failed: bool
    attributes: Record
    events: list[Event]

    @property
    def seconds(self) -> float:
        return self.start / _NANOSECONDS

    def text(self, *names: str) -> str:
        """The first of these attributes that the span has."""
        return next((str(self.attributes[name]) for name in names if self.attributes.get(name)), "")


def holds_spans(record: Record) -> bool:
    return "resourceSpans" in record or _is_otlp_span(record) or _is_console_span(record)


def spans_in(record: Record) -> Iterator[Span]:
    if _is_console_span(record):
        yield _console_span(record)
    elif _is_otlp_span(record):
        yield _otlp_span(record)
    for resource in record.get("resourceSpans", ()):
        for scope in resource.get("scopeSpans", ()):
            yield from map(_otlp_span, scope.get("spans", ()))


def _is_console_span(record: Record) -> bool:
    return type(record.get("context")) is dict and "span_id" in record["context"] and "start_time" in record


def _is_otlp_span(record: Record) -> bool:
    return "spanId" in record and "startTimeUnixNano" in record


def _console_span(span: Record) -> Span:
    trace = str(span["context"]["trace_id"]).removeprefix("0x")
    return Span(
        trace=trace,
        id=f"{trace}/{span['context']['span_id'].removeprefix('0x')}",
        parent=f"{trace}/{(span.get('parent_id') or '').removeprefix('0x')}",
        start=round(datetime.fromisoformat(span["start_time"]).timestamp() * _NANOSECONDS),
        failed=span.get("status", {}).get("status_code") in _ERROR,
        attributes=dict(span.get("attributes") or {}),
        events=[Event(str(each["name"]), dict(each.get("attributes") or {})) for each in span.get("events") or ()],
    )


def _otlp_span(span: Record) -> Span:
    trace = str(span["traceId"]).lower()
    return Span(
        trace=trace,
        id=f"{trace}/{span['spanId'].lower()}",
        parent=f"{trace}/{(span.get('parentSpanId') or '').lower()}",
        start=int(span.get("startTimeUnixNano", 0)),
        failed=span.get("status", {}).get("code") in _ERROR,
        attributes=_members(span.get("attributes")),
        events=[Event(str(each["name"]), _members(each.get("attributes"))) for each in span.get("events") or ()],
    )


def _members(pairs: list[Record] | None) -> Record:
    return {str(pair["key"]): _value(pair.get("value") or {}) for pair in pairs or ()}


def _value(value: Record) -> Any:
    if "intValue" in value:  # written as a string, since it has 64 bits
        return int(value["intValue"])
    if "arrayValue" in value:
        return [_value(each) for each in value["arrayValue"].get("values", ())]
    if "kvlistValue" in value:
        return _members(value["kvlistValue"].get("values"))
    return next(iter(value.values()), None)
