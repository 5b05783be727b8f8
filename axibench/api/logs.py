"""Gathers the tallies of agent logs: from the cache, or a file at a time, in other processes where that pays."""

import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from axibench.api.cache.entries import Cache
from axibench.api.cache.tallies import TallyCache
from axibench.api.conditions import Place
from axibench.api.log_tally import LogTally, Progress, Settings, tally_file, tally_sessions
from axibench.api.tasks import outcomes
from axibench.model.findings.logs import Fault, Skipped
from axibench.readers.files import STDIN
from axibench.readers.transcripts.locations import logs_at
from axibench.readers.transcripts.rows import read_rows
from axibench.reports.kinds.session.unread import refusal

if TYPE_CHECKING:
    from concurrent.futures import Executor

_PARALLEL_FROM = 4 * 2**20  # bytes of logs; fewer are read before workers would have started
_NO_SIGN_OF_A_LOG = (Fault.EMPTY, Fault.NOT_JSON, Fault.NOT_A_LOG)


class Log(NamedTuple):
    path: str | None  # None for what is no file, such as a pipe or rows
    tally: LogTally


class Gathered(NamedTuple):
    conditions: dict[str, list[Log]]
    files: list[str]
    skipped: Skipped


def gather(
    places: Sequence[Place], settings: Settings, cache: Cache, executor: "Executor | None", progress: Progress | None
) -> Gathered:
    files_at = {place.path: logs_at(place.path) for place in places if not place.rows}
    files = list(dict.fromkeys(file for listed in files_at.values() for file in listed))
    sizes = {file: size for file in files if file != STDIN and os.path.isfile(file) and (size := os.path.getsize(file))}
    # A pipe can be read only from this process.
    read = {file: Log(None, tally_file(settings, file, None).log) for file in files if file not in sizes}
    done, total = 0, sum(sizes.values())
    with closing(_each_file(sizes, settings, TallyCache(cache, settings), executor)) as logs:
        for file, tally in logs:
            read[file] = Log(file, tally)
            done += sizes[file]
            if progress:
                progress(done, total)

    conditions: dict[str, list[Log]] = {}
    for place in places:
        if place.rows:
            found = [Log(None, tally_sessions(settings, read_rows(place.rows)))]
        else:
            found = [read[file] for file in files_at[place.path]]
        if measured := [log for log in found if log.tally.sessions]:
            conditions.setdefault(place.condition, []).extend(measured)
        elif not place.is_local:
            unread = [each for log in found for each in log.tally.skipped.files]
            raise refusal("stdin" if place.path == STDIN else place.path, unread, os.path.isdir(place.path))

    in_named_folders = (files_at[place.path] for place in places if os.path.isdir(place.path) and not place.is_local)
    skipped = _skipped({file: read[file].tally.skipped for file in files}, set(chain.from_iterable(in_named_folders)))
    if not conditions:
        raise refusal("the harnesses' own folders", skipped.files, is_folder=True)
    return Gathered(conditions, files, skipped)


def _each_file(
    sizes: Mapping[str, int], settings: Settings, cache: TallyCache, executor: "Executor | None"
) -> Generator[tuple[str, LogTally], None, None]:
    unknown = []
    for file in sizes:
        if found := cache.find(file):
            yield file, found
        else:
            unknown.append(file)
    unknown.sort(key=lambda file: -sizes[file])  # so that the last tasks are short
    tasks = (partial(tally_file, settings, file, cache.counts(file, sizes[file])) for file in unknown)
    is_large = len(unknown) > 1 and sum(sizes[file] for file in unknown) >= _PARALLEL_FROM
    # A user's filter has threads of its own, and may be a function that cannot be sent.
    with closing(outcomes(tasks, executor, is_large and settings.through is None)) as results:
        for file, counted in zip(unknown, results, strict=True):
            cache.keep(file, counted)
            yield file, counted.log


def _skipped(read: Mapping[str, Skipped], asked_for: set[str]) -> Skipped:
    """A harness keeps settings and caches among its logs. They are named only in a folder that was asked for."""
    return Skipped(
        corrupt_lines=sum(each.corrupt_lines for each in read.values()),
        undecodable_lines=sum(each.undecodable_lines for each in read.values()),
        files=[
            unread
            for file, each in read.items()
            for unread in each.files
            if file in asked_for or unread.fault not in _NO_SIGN_OF_A_LOG
        ],
        unpaired=[log for each in read.values() for log in each.unpaired],
    )
