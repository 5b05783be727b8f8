"""Spans in any order -> the requests and tool runs among them, each once and in its context, by time."""

from collections import defaultdict
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from axibench.readers.transcripts.opentelemetry.spans import Span

_INPUT_TOKENS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
_CONVERSATION = "gen_ai.conversation.id"


class Kind(Enum):
    REQUEST = auto()
    SIDE_REQUEST = auto()  # billed, but no part of a conversation
    TOOL = auto()
    AGENT = auto()  # as a step: one that has the total usage of requests that do not give their own
    OTHER = auto()


_OPERATIONS = {
    "chat": Kind.REQUEST,
    "generate_content": Kind.REQUEST,
    "text_completion": Kind.REQUEST,
    "embeddings": Kind.SIDE_REQUEST,
    "execute_tool": Kind.TOOL,
    "invoke_agent": Kind.AGENT,
    "invoke_workflow": Kind.AGENT,
    "create_agent": Kind.OTHER,
}


class Place(NamedTuple):
    session: str
    context: str


class Step(NamedTuple):
    kind: Kind
    span: Span
    place: Place
    shows_requests: bool  # whether any are in spans inside it


class _Visit(NamedTuple):
    span: Span
    place: Place
    within: "_Visit | None"  # the nearest GenAI span around it


def steps_of(spans: Collection[Span]) -> list[Step]:
    """A span around others may repeat their usage, or add it up. Only the innermost that has it is counted."""
    visits = _from_the_roots(spans)
    holds_usage: set[str] = set()
    holds_requests: set[str] = set()
    steps = []
    for span, place, within in reversed(visits):
        kind = _kind(span)
        if kind is Kind.TOOL:
            counts = not (within and _is_same_tool(span, within.span))
        elif has_usage(span):
            counts = kind is not Kind.OTHER and span.id not in holds_usage
        else:
            described_outside = within and _kind(within.span) is Kind.REQUEST and has_usage(within.span)
            counts = kind is Kind.REQUEST and not (span.failed or described_outside or span.id in holds_requests)
        if counts:
            if within and kind is Kind.REQUEST and _kind(within.span) is Kind.REQUEST:
                span = span._replace(attributes=_without_usage(within.span) | span.attributes)
            steps.append(Step(kind, span, place, span.id in holds_requests))
        if kind is not Kind.SIDE_REQUEST and (span.id in holds_usage or (counts and has_usage(span))):
            holds_usage.add(span.parent)
        if span.id in holds_requests or (counts and kind is Kind.REQUEST):
            holds_requests.add(span.parent)
    return sorted(steps, key=lambda step: (step.span.start, step.kind is Kind.TOOL, step.span.id))


def _from_the_roots(spans: Collection[Span]) -> list[_Visit]:
    """Every span, after its parent."""
    children: dict[str, list[Span]] = defaultdict(list)
    conversations: dict[str, str] = {}
    by_time = sorted(spans, key=lambda span: (span.start, span.id))
    for span in by_time:
        children[span.parent].append(span)
        if conversation := span.text(_CONVERSATION):
            conversations.setdefault(span.trace, conversation)
    ids = {span.id for span in spans}
    visits: dict[str, _Visit] = {}
    for root in sorted(by_time, key=lambda span: span.parent in ids):  # the true roots, then any in a damaged loop
        waiting = [_Visit(root, Place(conversations.get(root.trace, root.trace), ""), None)]
        while waiting:
            visit = waiting.pop()
            if visit.span.id not in visits:
                visit = visits[visit.span.id] = visit._replace(place=_place(visit))
                within = visit.within if _kind(visit.span) is Kind.OTHER else visit
                waiting += (_Visit(child, visit.place, within) for child in children[visit.span.id])
    return list(visits.values())


def _place(visit: _Visit) -> Place:
    """An agent keeps its context from turn to turn. One that is started by another, or by a tool, has a new one."""
    span, place, within = visit
    kind = _kind(span)
    if within is None:
        place = place._replace(session=span.text(_CONVERSATION) or place.session)
        if kind is Kind.AGENT:
            return place._replace(context=span.text("gen_ai.agent.name", "gen_ai.agent.id"))
    elif kind is Kind.AGENT:
        return place._replace(context=span.id)
    elif kind is Kind.REQUEST and _kind(within.span) is Kind.TOOL:
        return place._replace(context=within.span.id)
    return place._replace(context=span.id) if kind is Kind.SIDE_REQUEST else place


def _kind(span: Span) -> Kind:
    if kind := _OPERATIONS.get(span.text("gen_ai.operation.name")):
        return kind
    if span.text("gen_ai.tool.name"):
        return Kind.TOOL
    return Kind.REQUEST if has_usage(span) or span.text("gen_ai.response.model") else Kind.OTHER


def _is_same_tool(span: Span, outer: Span) -> bool:
    """An MCP client and its server may each add a span inside the agent's own."""
    return _kind(outer) is Kind.TOOL and span.text("gen_ai.tool.call.id") in ("", outer.text("gen_ai.tool.call.id"))


def has_usage(span: Span) -> bool:
    return any(name in span.attributes for name in _INPUT_TOKENS)


def _without_usage(span: Span) -> dict[str, object]:
    """A framework's span may have the messages that the span of the SDK inside it lacks."""
    billing = ("gen_ai.usage.", "gen_ai.response.id")
    return {name: value for name, value in span.attributes.items() if not name.startswith(billing)}
