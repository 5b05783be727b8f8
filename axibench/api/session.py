"""axibench.session"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.analysis import analyse
from axibench.analyses.session.books import books_of
from axibench.analyses.session.choice import chosen_session
from axibench.analyses.session.scaling import measures, pooled
from axibench.analyses.session.scope import Scope, Selection
from axibench.analyses.session.simulation import simulate_hints
from axibench.api import options
from axibench.api.conditions import LogSource, places_of
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.log_tally import Progress, Settings
from axibench.api.period import period
from axibench.api.report import Report
from axibench.api.through import FilterSpec, resolve_filter
from axibench.formats import AS_GIVEN, DEFAULTS, FormatSpec
from axibench.model.errors import unknown
from axibench.model.findings.actions import ActionKind
from axibench.model.result import Result
from axibench.reports.kinds.session.opening import Logs, Narrowing, Trace
from axibench.reports.kinds.session.result import present
from axibench.reports.kinds.session.views import Display
from axibench.tokenizers.base import Tokenizer

if TYPE_CHECKING:
    from concurrent.futures import Executor

_POLICIES = (*DEFAULTS, "hybrid")
_TRACE = "trace"


class _TraceShape(NamedTuple):
    length: int | None
    mix: str | Mapping[str, int] | None
    rows: int | None


def session(
    *logs: LogSource | Mapping[str, LogSource],
    dataset: str | None = None,
    local: bool = False,
    group: bool = False,
    since: str | date | None = None,
    until: str | date | None = None,
    command: options.Names = None,
    session: str | None = None,
    calls: bool = False,
    show: options.Names = None,
    formats: FormatSpec | Sequence[FormatSpec] | None = None,
    baseline: str = AS_GIVEN,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    compact_at: int | None = None,
    cap: int | None = None,
    through: FilterSpec | None = None,
    timeout: float = options.TIMEOUT,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    prices: options.PriceList = None,
    round_trip: int | None = None,
    length: int | None = None,
    mix: str | Mapping[str, int] | None = None,
    rows: int | None = None,
    seed: int | None = None,
    language: str | None = None,
    text_length: int | None = None,
    cache: bool = True,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> Report:
    """Where an agent's bill went, and what a change would have saved.

    Args:
        *logs: Files or folders of agent logs, or any iterable of them; rows or a DataFrame in the JSON Lines form; or
            one mapping of condition names to any of those. With none, a generated trace is used.
        dataset: "trace", to ask for the generated trace by name.
        local: Also read the folders where the harnesses keep this user's logs.
        group: Treat each path as a condition, and set the conditions side by side.
        since: Only requests from this date (UTC) or age, such as "2027-01-31" or "7d".
        until: Only requests up to this date (UTC) or age. A date with no time includes that day.
        command: Only the calls of these commands, such as "gh" or "kubectl get".
        session: Only the session with this id, or with an id that starts so. The table `sessions` lists them.
        calls: Add the table `calls`, with a row for each call.
        show: The tables to print in place of the first screen, such as "sessions,days". The report holds them all.
        formats: The formats to try as policies.
        baseline: The policy that savings are against.
        fields: What the policy `fields` keeps. By default, what `profile` would suggest.
        truncate: The characters of each string that the policy `truncate` keeps. By default 500.
        limit: Add the policy `limit`, which keeps this many rows.
        compact_at: Replay compaction at this many tokens of context, in place of the best of a few sizes.
        cap: The tokens of each result that the policy `cap` keeps. By default 2,000.
        through: Add the policy `through`, which passes each result through your own filter: a command that reads
            standard input and is run without a shell, or a function from text to text.
        timeout: The seconds that such a command may take for one result.
        tokenizers: One tokenizer to count with, in place of each session's own.
        model: The model of the trace, and of logs that name none.
        prices: Dollars a million tokens of input, cache write, cache read and output, in place of each model's own.
        round_trip: Price a round trip at this many tokens, in place of what was measured.
        length: The number of calls in the trace.
        mix: The proportions of the trace's kinds of call, such as "list=20,detail=15,error=5".
        rows: The rows in each of the trace's lists.
        seed: The seed of the trace.
        language: The language of the trace's text.
        text_length: The characters in each of the trace's long texts.
        cache: Keep each log's figures in the user's cache folder, and use them until the log changes.
        executor: Runs one task for each file that is not in the cache and, for large logs, one to price each session.
            By default, large logs are read in a process for each core.
        progress: Called after each file with the bytes done and the bytes in all.
    """
    places = places_of(logs, local, group)
    recipe, shape = Recipe(seed, None, language, text_length), _TraceShape(length, mix, rows)
    trace_options = shape._asdict() | recipe._asdict()
    refuse_beside_sources([tuple(places)], dataset=dataset, **trace_options)
    if tokenizers is not None:
        options.one_tokenizer(tokenizers)  # refuses a wrong name before any log is read
    within = period(since, until)
    selection = Selection(within.since, options.listed("command", command), within.until)
    own_filter = None if through is None else resolve_filter(through, timeout)
    settings = Settings(
        formats=tuple(spec for spec in options.listed("formats", formats) or _POLICIES if spec != AS_GIVEN),
        cuts=options.resolve_cuts(fields, truncate, limit),
        tokenizer=next(iter(options.listed("tokenizers", tokenizers)), None),
        model=model,
        selection=selection,
        cap=options.resolve_cap(cap),
        through=own_filter.through if own_filter else None,
    )
    baselines = (AS_GIVEN, *settings.policies().names)
    if baseline not in baselines:
        raise unknown("baseline", baseline, baselines)
    trip = None if round_trip is None else options.whole("round-trip", round_trip)
    names_a_format = baseline != AS_GIVEN or any(each is not None for each in (formats, fields, truncate, limit))
    by_action = {ActionKind.CAP: cap, ActionKind.COMPACT_AT: compact_at, ActionKind.THROUGH: through}
    asked_for = [kind for kind, given in by_action.items() if given is not None]
    display = Display(options.listed("show", show), names_a_format, asked_for)
    calls = calls or "calls" in display.tables
    scope = Scope(selection, baseline, options.resolve_prices(prices), trip, list_calls=calls, session=session or "")
    if compact_at is not None:
        scope = scope._replace(compact_at=options.whole("compact-at", compact_at, least=1))
    stated = _stated(scope, settings) | options.stated(through=own_filter.name if own_filter else None)

    if places:
        # The readers load a shell parser, which a trace has no use for.
        from axibench.api.log_findings import findings_in

        found = findings_in(places, settings, scope, cache, executor, progress)
        result = present(found.findings, Logs(found.skipped), _narrowing(scope), display)
        return Report(result, found.files, **stated)
    if dataset not in (None, _TRACE):
        raise unknown("session dataset", dataset or "", [_TRACE])
    result = _of_trace(recipe, shape, options.one_tokenizer(tokenizers, model), settings, scope, display)
    return Report(result, **stated, **options.stated(dataset=_TRACE, **trace_options))


def _of_trace(
    recipe: Recipe, shape: _TraceShape, tokenizer: Tokenizer, settings: Settings, scope: Scope, display: Display
) -> Result:
    trace = recipe.trace(shape.length, shape.mix, shape.rows)
    model = settings.model or cost.DEFAULT_MODEL
    tallies = settings._replace(tokenizer=tokenizer, model=model).tally([trace])
    if scope.session:
        scope = scope._replace(session=chosen_session(scope.session, [trace.id]))
    findings = analyse([books_of(tallies, scope, pooled([measures(tallies)]))], {}, settings.policies(), scope)
    trip = cost.ASSUMED_ROUND_TRIP if scope.round_trip is None else scope.round_trip
    simulation = simulate_hints(trace, tokenizer, trip)
    source = Trace(recipe.origin(_TRACE), len(trace.calls), model, cost.CONTEXT, simulation)
    return present(findings, source, _narrowing(scope), display)


def _narrowing(scope: Scope) -> Narrowing:
    selection = scope.selection
    return Narrowing(selection.since, selection.until, selection.commands, scope.session)


def _stated(scope: Scope, settings: Settings) -> dict[str, Any]:
    return options.stated(
        baseline=scope.baseline,
        since=scope.selection.since,
        until=scope.selection.until,
        command=scope.selection.commands,
        session=scope.session,
        model=settings.model,
        prices=list(scope.prices) if scope.prices else None,
        round_trip=scope.round_trip,
        compact_at=scope.compact_at,
        cap=settings.cap,
        **settings.cuts._asdict(),
    )
