"""The requests of a quiz: their order, their prices, their sending, and what their replies are worth."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from axibench.analyses.answers import mark
from axibench.analyses.cost import Prices
from axibench.analyses.prices import Terms, prices_for
from axibench.analyses.quiz.plan import Unsent
from axibench.api.quiz_sheet import Page, Pages
from axibench.execution.endpoints import Endpoint, Target
from axibench.generators.dice import Dice
from axibench.model.chat import EndpointError, Message, Role, Stop
from axibench.model.findings.quiz import Attempt, Grade, Sheet
from axibench.model.questions import Mark, Question, prompt
from axibench.model.runs import Fact, Job, Outcome, Remedy, digest
from axibench.tokenizers.base import Tokenizer

_FRAMING = 8  # tokens that a provider puts around one message
_GRADES = {Mark.RIGHT: Grade.CORRECT, Mark.WRONG: Grade.WRONG, Mark.UNPARSED: Grade.UNPARSED}


class Reader(NamedTuple):
    """The model that is quizzed."""

    target: Target | None  # None if no model was named
    reply_limit: int  # tokens
    own_prices: Prices | None  # in place of the model's

    def prices(self, context: int = 0) -> Prices | None:
        if self.own_prices or self.target is None:
            return self.own_prices
        return prices_for(Terms(self.target.model), context)

    @property
    def identity(self) -> list[str]:
        return [self.target.provider, self.target.address, self.target.model] if self.target else []


class Request(NamedTuple):
    key: str
    number: int
    question: Question
    page: Page
    cost: Unsent


def requests_of(sheet: Sheet, pages: Pages, reader: Reader, tokenizer: Tokenizer, seed: int) -> list[Request]:
    """Shuffled, but with each question's formats together, so that a run that stops early has pairs."""
    dice, prices = Dice(seed, "order"), cache(reader.prices)
    requests = []
    for number, question in dice.shuffled(list(enumerate(sheet.questions, start=1))):
        wording = prompt("", question)
        around = tokenizer.count(wording) + _FRAMING
        for name, page in dice.shuffled(list(pages[question.version].items())):
            key = digest(reader.identity, reader.reply_limit, page.digest, wording)
            size = page.tokens + around
            requests.append(Request(key, number, question, page, Unsent(name, size, prices(size))))
    return requests


def jobs_of(requests: Sequence[Request], reader: Reader, endpoint: Endpoint) -> list[Job]:
    ask = partial(_ask, endpoint, reader)
    return [Job(each.key, partial(ask, each), each.cost.usd(reader.reply_limit) or 0.0) for each in requests]


def _ask(endpoint: Endpoint, reader: Reader, request: Request) -> Outcome:
    facts: dict[str, Fact] = {"format": request.cost.format, "number": request.number}
    message = Message(Role.USER, prompt(request.page.text, request.question))
    try:
        reply = endpoint.ask([message], max_tokens=reader.reply_limit)
    except EndpointError as error:
        return Outcome(facts, error=f"{error.cause}. {error.fix}".rstrip(". "), remedy=_remedy(error))
    facts |= {"reply": reply.text, "stop": reply.stop.value, "model": reply.model}
    if reply.usage is None:
        return Outcome(facts)
    facts |= {"input_tokens": reply.usage.context, "output_tokens": reply.usage.output}
    prices = request.cost.prices
    return Outcome(facts, prices.of(reply.usage) if prices else None)


def _remedy(error: EndpointError) -> Remedy:
    if error.fatal:
        return Remedy.STOP
    return Remedy.RETRY if error.retryable else Remedy.SKIP


def attempts_of(requests: Sequence[Request], outcomes: Mapping[str, Outcome]) -> Iterator[Attempt]:
    """Replies are marked afresh each time, so a corrected answer needs no new request."""
    for request in sorted(requests, key=lambda each: (each.number, each.cost.format)):
        if outcome := outcomes.get(request.key):
            question, reply = request.question, str(outcome.facts.get("reply", ""))
            billed = [outcome.facts.get(name) for name in ("input_tokens", "output_tokens")]
            known = [each for each in billed if isinstance(each, int)]
            yield Attempt(
                format=request.cost.format,
                number=request.number,
                kind=question.kind.value,
                reply=outcome.error or reply,
                grade=_grade(question, outcome, reply),
                billed_tokens=sum(known) if known == billed else None,
                usd=outcome.usd,
            )


def _grade(question: Question, outcome: Outcome, reply: str) -> Grade:
    if outcome.error is not None:
        return Grade.ERROR
    if outcome.facts.get("stop") == Stop.CUT_OFF:
        return Grade.CUT_OFF
    if outcome.facts.get("stop") == Stop.REFUSED:
        return Grade.UNPARSED
    return _GRADES[mark(reply, question.answer, question.text)]
