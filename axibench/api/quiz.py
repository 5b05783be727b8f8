"""axibench.quiz"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from axibench.analyses.quiz.plan import plan
from axibench.analyses.quiz.scores import score
from axibench.api import options, quiz_sheet, sources
from axibench.api.datasets import Recipe
from axibench.api.quiz_requests import Reader, Request, attempts_of, jobs_of, requests_of
from axibench.api.report import Report
from axibench.api.runs import Runs, default_path, dollars
from axibench.execution.endpoints import Endpoint, choose, output_limit
from axibench.formats import FormatSpec
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.findings.quiz import Grade, Plan, Sheet
from axibench.model.runs import Ending, Limits, RunSummary
from axibench.model.secrets import mask_text
from axibench.readers.questions import read_questions
from axibench.reports.kinds.quiz import Setting, present, present_plan, refusal
from axibench.tokenizers.base import Tokenizer, provenance
from axibench.tokenizers.registry import for_family, for_model, is_built_in

BUDGET = 1.0  # dollars
CONCURRENCY = 8
UNPRICED_REQUESTS = 1000  # that may be sent unasked to a model whose price is unknown
_MOST_CONCURRENCY = 512  # each is a thread and a connection
_REQUEST_TIMEOUT = 120.0  # seconds
_ANSWER_LIMIT = 400  # tokens: a list of long values, or a few lines of working before the answer
_RETRIES = 1  # after the SDK's own, which do not cover a reply that arrives broken


def quiz(
    data: Any = None,
    *,
    model: str | None = None,
    provider: str | None = None,
    base_url: str | None = None,
    key_env: str | None = None,
    dry_run: bool = False,
    budget: float = BUDGET,
    max_requests: int | None = None,
    prices: options.PriceList = None,
    runs: str | os.PathLike[str] | None = None,
    questions: int = quiz_sheet.QUESTIONS,
    questions_file: str | os.PathLike[str] | None = None,
    concurrency: int = CONCURRENCY,
    max_tokens: int | None = None,
    formats: FormatSpec | Sequence[FormatSpec] | None = None,
    baseline: FormatSpec = "json",
    tokenizers: options.Tokenizers = None,
    text: str | None = None,
    command: sources.Command = None,
    read_as: str | None = None,
    part: str | None = None,
    mcp: bool | str | os.PathLike[str] = False,
    call: str | None = None,
    arguments: str | Mapping[str, Any] | None = None,
    header: str | Sequence[str] | Mapping[str, str] | None = None,
    server: str | None = None,
    dataset: str | None = None,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Whether a model still answers correctly from the cheaper format. The payload is sent to that model.

    Args:
        data: A file (`str` or `Path`), or a value (dict, list, DataFrame).
        model: The model to ask. Without one, nothing is sent.
        provider: The protocol, `openai` or `anthropic`. The default follows from the model's name.
        base_url: A compatible server, in place of the provider.
        key_env: The environment variable that holds that server's key.
        dry_run: Send nothing, and give the requests, tokens, dollars and the smallest detectable difference.
        budget: The most dollars to spend. A run whose estimate is higher does not start.
        max_requests: Stop after so many requests. Without it, a model with no known price gets at most 1,000.
        prices: Dollars per million tokens, in place of the model's.
        runs: The file that keeps each reply, so that it is asked for once. The default is in a private folder.
        questions: How many questions to generate.
        questions_file: A file of your own questions and answers, which are added to those.
        concurrency: The requests in flight at once.
        max_tokens: The longest reply. The default is short, with room for a model that reasons.
        formats: Names, or functions from a value to text. `as-given` is the input's own text.
        baseline: The format that differences are against. It is always asked.
        tokenizers: The one tokenizer to count with. The default is the model's, else o200k.
        text: Text to read, in place of a file.
        command: A program to run without a shell, as a list of words or one string. Its output is the source.
        read_as: The format to read the source in, such as `table`, in place of a guess.
        part: Of an MCP tool result, `content` or `structuredContent`.
        mcp: True if the source or `command` is an MCP server, or else its URL or a client's configuration.
        call: The tool to call on that server. Its result is the source.
        arguments: The call's arguments, as a dict or as JSON.
        header: HTTP headers for an MCP server's URL.
        server: The MCP server to use, where a configuration has several.
        dataset: The name of a built-in dataset, in place of your own data.
        select: A JMESPath expression that picks the part of the payload to use.
        fields: The only fields to keep in each row.
        truncate: The most characters to keep of each string.
        limit: The most rows to keep.
        rows: The dataset's size.
        seed: The seed of the questions, their order and the dataset. The default is 0.
        domain: What the dataset's rows are about, such as `pods`.
        language: The language of the dataset's prose, such as `ja`.
        text_length: The length of the dataset's long text, in characters.
        timeout: The seconds that `command` may take (default 30), and each request (default 120).
        progress: Called with the requests done and the requests in all.
    """
    if model is None and (provider or base_url or key_env):
        raise UsageError("a server was named, but no model", "Add --model NAME")
    target = None if model is None else choose(model, provider=provider, base_url=base_url, key_env=key_env)
    reply_limit = output_limit(target, _ANSWER_LIMIT) if target else _ANSWER_LIMIT
    if max_tokens is not None:
        reply_limit = options.whole("max-tokens", max_tokens, 1)
    reader = Reader(target, reply_limit, options.resolve_prices(prices))
    limits = Limits(
        concurrency=options.whole("concurrency", concurrency, 1, _MOST_CONCURRENCY),
        usd=dollars(budget),
        requests=None if max_requests is None else options.whole("max-requests", max_requests, 1),
        retries=_RETRIES,
    )
    seconds = None if timeout is None else options.seconds(timeout)
    tokenizer, lineup = _tokenizer(tokenizers, model), quiz_sheet.lineup_of(formats, baseline)
    cuts = options.resolve_cuts(fields, truncate, limit)
    own_files = [] if questions_file is None else [os.path.expanduser(questions_file)]
    wanted = quiz_sheet.Wanted(
        generated=options.whole("questions", questions, 0, quiz_sheet.MOST_QUESTIONS),
        seed=options.whole("seed", seed or 0),
        own=[question for path in own_files for question in read_questions(path)],
    )

    recipe = Recipe(None if dataset is None else seed, domain, language, text_length)
    request = sources.Request(mcp, call, arguments, header, server)
    source = sources.Source([data], text, command, dataset, seconds or options.TIMEOUT, read_as, part, request)
    gathered = source.gather(recipe, rows, prose="fallback")
    if not gathered.payloads:
        raise sources.missing_source("quiz --dataset list")
    if len(gathered.payloads) > 1:
        raise UsageError("quiz takes one source", "Run it once for each")
    sheet, pages = quiz_sheet.prepare(sources.narrowed(gathered.payloads[0], select), cuts, lineup, wanted, tokenizer)
    requests = requests_of(sheet, pages, reader, tokenizer, wanted.seed)

    is_live = target is not None and not dry_run and bool(requests)
    inputs = [*gathered.paths, *own_files]
    path = default_path("quiz", reader.identity, is_live) if runs is None else os.path.expanduser(runs)
    saved = Runs(path, "quiz", inputs)
    planned = _plan(sheet, requests, saved, reader)
    setting = Setting(
        origin=gathered.origin,
        model=model,
        address=target.address if target and not target.is_provider else None,
        has_own_prices=reader.own_prices is not None,
        tokenizer=tokenizer.label,
        cuts=[name for name, _ in cuts.steps()],
        runs=path,
        budget=dollars(budget),
        reply_limit=reply_limit,
        secrets=gathered.secrets,
    )
    counted_with = {"tokenizers": provenance([tokenizer])}
    if is_live:
        summary = _send(requests, saved, reader, _approved(planned, limits), seconds, progress)
        findings = score(list(attempts_of(requests, saved.outcomes)), sheet.tokens, sheet.baseline)
        has_no_answer = all(each.grade is Grade.ERROR for each in findings.attempts)
        if summary.error and has_no_answer and summary.ending is not Ending.INTERRUPTED:
            raise AxibenchError(f"no request was answered: {summary.error}", "Run it again once that is put right")
        result = present(sheet, findings, planned, summary, setting, counted_with)
    else:
        result = present_plan(sheet, planned, setting, counted_with)
    stated = options.stated(
        model=model,
        max_tokens=reply_limit,
        questions=wanted.generated,
        read_as=read_as,
        select=select and mask_text(select),
        dataset=dataset,
        rows=rows,
        **cuts._asdict(),
        **recipe._replace(seed=wanted.seed)._asdict(),
    )
    kept = [*inputs, *filter(None, [path])]
    return Report(result, kept, formats=list(sheet.tokens), baseline=sheet.baseline, **stated)


def _tokenizer(given: options.Tokenizers, model: str | None) -> Tokenizer:
    """Any model can be asked, so one whose tokenizer is unknown is counted with the default."""
    is_known = model is not None and is_built_in(model) and (for_model(model) or for_family(model))
    return options.one_tokenizer(given, model if is_known else None)


def _plan(sheet: Sheet, requests: Sequence[Request], saved: Runs, reader: Reader) -> Plan:
    distinct = {each.key: each.cost for each in requests}  # formats that write the same text share their requests
    unsent = [cost for key, cost in distinct.items() if not saved.answered(key)]
    is_priced = reader.prices() is not None
    return plan(unsent, len(distinct) - len(unsent), sheet.tokens, len(sheet.questions), reader.reply_limit, is_priced)


def _approved(planned: Plan, limits: Limits) -> Limits:
    """The limits to run under, unless the plan is already past them."""
    if planned.usd is not None:
        if limits.usd is not None and planned.usd > limits.usd:
            raise refusal.over_budget(planned.requests, planned.usd, limits.usd)
        return limits
    if limits.requests is None and planned.requests > UNPRICED_REQUESTS:
        raise refusal.too_many(planned.requests, UNPRICED_REQUESTS)
    return limits._replace(usd=None)


def _send(
    requests: Sequence[Request],
    saved: Runs,
    reader: Reader,
    limits: Limits,
    timeout: float | None,
    progress: Callable[[int, int], None] | None,
) -> RunSummary:
    if reader.target is None or all(saved.answered(each.key) for each in requests):  # so no key or SDK is needed
        return RunSummary(Ending.FINISHED, answered=0, failed=0, left=0, requests=0, usd=0.0, error=None)
    with Endpoint(reader.target, concurrency=limits.concurrency, timeout=timeout or _REQUEST_TIMEOUT) as endpoint:
        return saved.run(jobs_of(requests, reader, endpoint), limits, progress)
