"""A file of spans -> sessions: one for each conversation, or for each trace that names none."""

from collections import defaultdict

from axibench.model.errors import UnreadableLog
from axibench.model.session import Charge, Request, Session, SessionTotal, Usage
from axibench.model.usage import count_of, split_prompt
from axibench.readers.transcripts.base import Reader, Record, loaded, moment
from axibench.readers.transcripts.opentelemetry.content import Message, received, sent
from axibench.readers.transcripts.opentelemetry.conversation import Conversation
from axibench.readers.transcripts.opentelemetry.spans import Span, holds_spans, spans_in
from axibench.readers.transcripts.opentelemetry.steps import Kind, Place, Step, has_usage, steps_of

# Each under `gen_ai.usage.`: the conventions' names, then those that instrumentations used before there were any.
_INPUT = ("input_tokens", "prompt_tokens")
_OUTPUT = ("output_tokens", "completion_tokens")
_CACHE_READ = ("cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached")
_CACHE_WRITE = (
    "cache_write.input_tokens",
    "cache_creation.input_tokens",
    "cache_creation_input_tokens",
    "input_tokens.cache_write",
)
_REASONING = ("reasoning.output_tokens", "reasoning_tokens", "output_tokens.reasoning")

# The conventions' names of providers, where the price tables have others.
_PROVIDERS = {
    "aws.bedrock": "aws",
    "az.ai.inference": "azure",
    "az.ai.openai": "azure",
    "azure.ai.inference": "azure",
    "azure.ai.openai": "azure",
    "gcp.gemini": "google",
    "gcp.gen_ai": "google",
    "gcp.vertex_ai": "google",
    "mistral_ai": "mistral",
    "x_ai": "x-ai",
}


class OpenTelemetry(Reader):
    name = "OpenTelemetry"

    @staticmethod
    def recognises(record: Record) -> bool:
        return holds_spans(record)

    def __init__(self) -> None:
        self._spans: dict[str, Span] = {}  # an exporter that retries writes a span twice

    def feed(self, record: Record) -> None:
        self._spans.update((span.id, span) for span in spans_in(record))

    def sessions(self, digest: str) -> list[Session]:
        steps = steps_of(self._spans.values())
        if not steps:
            raise UnreadableLog(self.name, "none of its spans is a request or a tool call with gen_ai attributes")
        trace = _Trace()
        for step in steps:
            try:
                trace.add(step)
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
                why = f"span {step.span.id} has a token count or a message that does not follow the GenAI conventions"
                raise UnreadableLog(self.name, why) from error
        return trace.sessions()


class _Trace:
    def __init__(self) -> None:
        self._conversations: dict[Place, Conversation] = defaultdict(Conversation)
        self._totals: dict[str, list[Charge]] = defaultdict(list)  # by session
        self._uncounted: set[Place] = set()  # where one request stands for an agent's whole turn
        self._callers: dict[str, Place] = {}  # where each call id was last given out

    def add(self, step: Step) -> None:
        kind, span, place = step.kind, step.span, step.place
        if kind is Kind.TOOL:
            self._conversations[place].tool(span)
            return
        request, messages = _request(span), sent(span)
        if kind is Kind.AGENT:
            self._totals[place.session].append(Charge(request.model, request.usage or Usage(), request.provider))
            if step.shows_requests:
                return
            self._uncounted.add(place)
            request = request._replace(usage=None)
        elif place.session == span.trace and place not in self._conversations:
            place = self._continued(messages) or place
        conversation = self._conversations[place]
        conversation.request(request, messages, received(span))
        self._callers.update(dict.fromkeys(conversation.awaits(), place))

    def _continued(self, messages: list[Message]) -> Place | None:
        """With no span around them, each request is a trace of its own. The results that it sends tell whose it is."""
        ids = (result.id for message in messages for result in message.results)
        return next((self._callers[id] for id in ids if id in self._callers), None)

    def sessions(self) -> list[Session]:
        sessions = []
        for place, conversation in self._conversations.items():
            charges = self._totals.pop(place.session, None)
            total = SessionTotal(tuple(charges)) if charges else None
            session = conversation.context.session(place.session, OpenTelemetry.name)
            sessions.append(session._replace(total=total, knows_requests=place not in self._uncounted))
        return sessions


def _request(span: Span) -> Request:
    provider = span.text("gen_ai.provider.name", "gen_ai.system").lower()
    request = Request(
        id=span.id,
        model=span.text("gen_ai.response.model", "gen_ai.request.model"),
        time=moment(span.seconds) if span.start else "",
        provider=_PROVIDERS.get(provider, provider),
        service_tier=span.text("openai.response.service_tier", "gen_ai.openai.response.service_tier"),
    )
    if not has_usage(span):
        return request
    counts = {
        name.removeprefix("gen_ai.usage."): loaded(value)  # some exporters write every value as a string
        for name, value in span.attributes.items()
        if name.startswith("gen_ai.usage.")
    }
    if any(counts.get(name, 0) is None for name in (*_INPUT, *_OUTPUT)):
        return request
    usage = split_prompt(
        prompt=count_of(counts, *_INPUT),
        cache_write=count_of(counts, *_CACHE_WRITE),
        cache_read=count_of(counts, *_CACHE_READ),
        output=count_of(counts, *_OUTPUT),
    )
    reasoning = None if counts.keys().isdisjoint(_REASONING) else count_of(counts, *_REASONING)
    return request._replace(usage=usage, reasoning=reasoning)
