"""axibench.session"""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from axibench import formats as registry
from axibench import tokenizers as counters
from axibench.analyses import cost
from axibench.analyses import session as analysis
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.simulation import simulate_hints
from axibench.analyses.session.tally import Tally, tally
from axibench.api import options, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.report import Report
from axibench.cuts import Cuts
from axibench.execution import workers
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.model.errors import UsageError, unknown
from axibench.model.session import Session
from axibench.model.text import plural
from axibench.readers.files import STDIN

_PARALLEL_FROM = 4 * 2**20  # bytes of logs
_POLICIES = (*registry.DEFAULTS[:-1], "hybrid")


class Settings(NamedTuple):
    """All that a worker needs. Names travel to another machine; a callable must be one that can be pickled."""

    formats: tuple[FormatSpec, ...]
    cuts: Cuts
    tokenizer: counters.TokenizerSpec | None
    model: str | None

    def policies(self) -> Policies:
        return Policies(options.distinct(map(registry.resolve, self.formats)), self.cuts)

    def tally(self, sessions: Sequence[Session]) -> list[Tally]:
        chosen, policies = counters.resolve(self.tokenizer) if self.tokenizer else None, self.policies()
        return [tally(each, policies, chosen, self.model) for each in sessions]


def session(
    *logs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    dataset: str | None = None,
    local: bool = False,
    group: bool = False,
    since: str | date | None = None,
    command: options.Names = None,
    calls: bool = False,
    formats: FormatSpec | Sequence[FormatSpec] | None = None,
    baseline: str = AS_GIVEN,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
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
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """What tool output cost over whole sessions, and what a change would have saved.

    `logs` are files or folders. With none, a generated trace is used. Each file is read by a task of `executor`, and
    `progress` is told the bytes done and the bytes in all.
    """
    paths = sources.flatten([each for log in logs for each in (log if isinstance(log, list | tuple) else [log])])
    if not all(map(sources.is_path, paths)):
        raise UsageError("session reads logs from files", "Save the messages as JSON, and give that path")
    if not paths and not local and any(log is not None for log in logs):
        raise UsageError("the list of logs is empty", "Check the pattern that made it")
    recipe = Recipe(seed, None, language, text_length)
    refuse_beside_sources(
        [tuple(paths), local or None], dataset=dataset, length=length, mix=mix, rows=rows, **recipe._asdict()
    )
    if group and len(paths) < 2:
        raise UsageError("--group needs a path for each condition", "Give two or more, such as logs/gh logs/gh-axi")
    if tokenizers is not None:
        options.one_tokenizer(tokenizers)
    chosen = tuple(spec for spec in options.listed("formats", formats) or _POLICIES if spec != AS_GIVEN)
    settings = Settings(
        chosen,
        options.resolve_cuts(fields, truncate, limit),
        next(iter(options.listed("tokenizers", tokenizers)), None),
        model,
    )
    names = settings.policies().names
    if baseline not in (AS_GIVEN, *names):
        raise unknown("baseline", baseline, (AS_GIVEN, *names))
    trip = None if round_trip is None else options.whole("round-trip", round_trip)
    scope = analysis.Scope(
        names, baseline, options.resolve_prices(prices), _since(since), options.listed("command", command), trip, calls
    )
    stated = options.stated(
        since=scope.since,
        command=scope.commands,
        model=model,
        prices=scope.prices and list(scope.prices),
        round_trip=trip,
        **settings.cuts._asdict(),
    )
    about = options.stated(since=scope.since, command=", ".join(scope.commands))
    if paths or local:
        conditions, files, skipped = _read(paths, local, group, settings, executor, progress)
        return Report(analysis.session(conditions, scope, about | skipped), files, baseline=baseline, **stated)
    if dataset not in (None, "trace"):
        raise unknown("session dataset", dataset or "", ["trace"])
    trace, tokenizer = recipe.trace(length, mix, rows), options.one_tokenizer(tokenizers, model)
    tallies = settings._replace(tokenizer=tokenizer, model=model or cost.DEFAULT_MODEL).tally([trace])
    about = recipe.describe(f"trace of {len(trace.calls):,} calls printing compact JSON") | about
    about["prices"] = (
        "as given" if scope.prices else f"{model or cost.DEFAULT_MODEL}, from {cost.CONTEXT:,} tokens of context"
    )
    simulation = simulate_hints(trace, tokenizer, cost.ASSUMED_ROUND_TRIP if trip is None else trip)
    stated |= options.stated(dataset="trace", length=length, mix=mix, rows=rows, **recipe._asdict())
    return Report(analysis.session({"trace": tallies}, scope, about, simulation), baseline=baseline, **stated)


def tally_file(settings: Settings, path: str) -> tuple[list[Tally], int]:
    """One task: a file's tallies, and how many of its lines were skipped."""
    from axibench.readers import transcripts

    with workers.collector_paused():
        log = transcripts.read(path)
        return settings.tally(log.sessions), log.skipped_lines


def _read(
    paths: list[str],
    local: bool,
    group: bool,
    settings: Settings,
    executor: Executor | None,
    progress: Callable[[int, int], None] | None,
) -> tuple[dict[str, list[Tally]], list[str], dict[str, str]]:
    from axibench.readers import transcripts

    paths = [*paths, *(transcripts.local_folders() if local else ())]
    found = {
        path: [
            each if each == STDIN or not os.path.isfile(each) else os.path.realpath(each)
            for each in transcripts.logs_at(path)
        ]
        for path in paths
    }
    files = list(dict.fromkeys(file for listed in found.values() for file in listed))
    outcomes = dict(_run(partial(tally_file, settings), files, executor, progress))
    conditions: dict[str, list[Tally]] = {}
    for path, listed in found.items():
        if not any(outcomes[file][0] for file in (files if local else listed)):
            raise transcripts.not_a_log(path)
        name = _label(path, conditions) if group else ""
        conditions.setdefault(name, []).extend(each for file in listed for each in outcomes[file][0])
    lines, others = (
        sum(skipped for tallies, skipped in outcomes.values() if tallies),
        sum(not tallies for tallies, _ in outcomes.values()),
    )
    skipped = [f"{plural(lines, 'line')} (cut off, corrupt, or not UTF-8 but perhaps Windows-1252)"] * bool(lines)
    skipped += [f"{plural(others, 'file')} with no log in it"] * bool(others)
    return conditions, files, {"skipped": "; ".join(skipped)} if skipped else {}


def _run(
    task: Callable[[str], Any], files: list[str], executor: Executor | None, progress: Callable[[int, int], None] | None
) -> Iterator[tuple[str, Any]]:
    sizes = {file: os.path.getsize(file) if os.path.isfile(file) else 0 for file in files}
    order = sorted(filter(sizes.__getitem__, files), key=lambda file: -sizes[file])  # so that the last tasks are short
    yield from ((file, task(file)) for file in files if not sizes[file])  # a pipe can be read only from here
    total, done = sum(sizes.values()), 0
    with nullcontext(executor) if executor or total < _PARALLEL_FROM or not order[1:] else workers.pool() as pool:
        futures = [pool.submit(task, file) for file in order] if pool else []
        for file, outcome in zip(order, (each.result() for each in futures) if pool else map(task, order), strict=True):
            yield file, outcome
            if progress:
                progress(done := done + sizes[file], total)


def _label(path: str, taken: Mapping[str, Any]) -> str:
    """Claude Code names a project's folder after its whole path, of which only the end is kept."""
    name = os.path.basename(os.path.abspath(path))
    name = name.rpartition("-")[2] if name.startswith("-") else name
    return f"{name} ({len(taken) + 1})" if name in taken else name


def _since(given: str | date | None) -> str:
    if given is None:
        return ""
    if ago := re.fullmatch(r"(\d{1,4})([hdw])", str(given)):
        moment = datetime.now(UTC) - timedelta(hours=int(ago[1]) * {"h": 1, "d": 24, "w": 168}[ago[2]])
    else:
        try:
            moment = datetime.fromisoformat(str(given))
        except ValueError:
            raise UsageError(
                f"--since cannot be {given}", "Give a date such as 2027-01-31, or an age such as 7d"
            ) from None
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()[:19]
