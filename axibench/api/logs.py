"""Gathers the tallies of agent logs, a file at a time, in other processes where that pays."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from typing import NamedTuple

from axibench import formats, tokenizers
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.tally import Tally, tally
from axibench.analyses.session.through import Through
from axibench.api import options
from axibench.api.conditions import Place
from axibench.cuts import Cuts
from axibench.execution import workers
from axibench.model.findings.logs import Fault, Skipped
from axibench.model.session import Session
from axibench.readers.files import STDIN
from axibench.reports.kinds.session.unread import refusal

Progress = Callable[[int, int], None]
_PARALLEL_FROM = 4 * 2**20  # bytes of logs; fewer are read before workers would have started
_NO_SIGN_OF_A_LOG = (Fault.EMPTY, Fault.NOT_JSON, Fault.NOT_A_LOG)


class Settings(NamedTuple):
    """All that a worker needs. Names travel to another machine; a callable must be one that can be pickled."""

    formats: tuple[formats.FormatSpec, ...]
    cuts: Cuts
    tokenizer: tokenizers.TokenizerSpec | None
    model: str | None
    selection: Selection
    cap: int | None = None
    through: Through | None = None

    def policies(self) -> Policies:
        return Policies(options.distinct(map(formats.resolve, self.formats)), self.cuts, self.cap, self.through)

    def tally(self, sessions: Sequence[Session]) -> list[Tally]:
        chosen = tokenizers.resolve(self.tokenizer) if self.tokenizer else None
        policies = self.policies()
        return [tally(each, policies, self.selection, chosen, self.model or "") for each in sessions]


class FileTally(NamedTuple):
    tallies: list[Tally]  # none if the file could not be measured
    skipped: Skipped


class Gathered(NamedTuple):
    conditions: dict[str, list[Tally]]
    files: list[str]
    skipped: Skipped


def gather(
    places: Sequence[Place], settings: Settings, executor: Executor | None, progress: Progress | None
) -> Gathered:
    # The readers load a shell parser, which a trace has no use for.
    from axibench.readers.transcripts.locations import logs_at
    from axibench.readers.transcripts.rows import read_rows

    files_at = {place.path: logs_at(place.path) for place in places if not place.rows}
    files = list(dict.fromkeys(file for listed in files_at.values() for file in listed))
    read = dict(_each_file(partial(tally_file, settings), files, executor, progress))

    conditions: dict[str, list[Tally]] = {}
    for place in places:
        if place.rows:
            tallies = settings.tally(read_rows(place.rows))
        else:
            tallies = [each for file in files_at[place.path] for each in read[file].tallies]
        if tallies:
            conditions.setdefault(place.condition, []).extend(tallies)
        elif not place.is_local:
            unread = [each for file in files_at[place.path] for each in read[file].skipped.files]
            raise refusal("stdin" if place.path == STDIN else place.path, unread, os.path.isdir(place.path))

    in_named_folders = (files_at[place.path] for place in places if os.path.isdir(place.path) and not place.is_local)
    skipped = _skipped({file: read[file] for file in files}, set(chain.from_iterable(in_named_folders)))
    if not conditions:
        raise refusal("the harnesses' own folders", skipped.files, is_folder=True)
    return Gathered(conditions, files, skipped)


def tally_file(settings: Settings, path: str) -> FileTally:
    """One task for a worker."""
    from axibench.readers.transcripts.log import read_or_name

    with workers.collector_paused():
        log = read_or_name(path)
        tallies = settings.tally(log.sessions)
    if log.unpaired and log.unpaired.calls is None:
        tallies = [each._replace(misses_calls=True) for each in tallies]
    unread = [log.unread] if log.unread else []
    unpaired = [log.unpaired] if log.unpaired else []
    return FileTally(tallies, Skipped(log.skipped_lines, log.undecodable_lines, unread, unpaired))


def _skipped(read: Mapping[str, FileTally], asked_for: set[str]) -> Skipped:
    """A harness keeps settings and caches among its logs. They are named only in a folder that was asked for."""
    return Skipped(
        corrupt_lines=sum(each.skipped.corrupt_lines for each in read.values()),
        undecodable_lines=sum(each.skipped.undecodable_lines for each in read.values()),
        files=[
            unread
            for file, each in read.items()
            for unread in each.skipped.files
            if file in asked_for or unread.fault not in _NO_SIGN_OF_A_LOG
        ],
        unpaired=[log for each in read.values() for log in each.skipped.unpaired],
    )


def _each_file(
    task: Callable[[str], FileTally], files: Sequence[str], executor: Executor | None, progress: Progress | None
) -> Iterator[tuple[str, FileTally]]:
    sizes = {}
    for file in files:
        if os.path.isfile(file) and (size := os.path.getsize(file)):
            sizes[file] = size
        else:
            yield file, task(file)  # a pipe can be read only from this process
    largest_first = sorted(sizes, key=lambda file: -sizes[file])  # so that the last tasks are short
    done, total = 0, sum(sizes.values())
    with _pool(executor, len(sizes), total) as pool:
        outcomes: Iterator[FileTally] = map(task, largest_first)
        if pool:
            futures = [pool.submit(task, file) for file in largest_first]
            outcomes = (future.result() for future in futures)
        for file, outcome in zip(largest_first, outcomes, strict=True):
            yield file, outcome
            done += sizes[file]
            if progress:
                progress(done, total)


def _pool(given: Executor | None, files: int, size: int) -> AbstractContextManager[Executor | None]:
    if given is None and files > 1 and size >= _PARALLEL_FROM:
        return workers.pool()
    return nullcontext(given)
