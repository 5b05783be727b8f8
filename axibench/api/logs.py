"""Gathers the tallies of agent logs, a file at a time, in other processes where that pays."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

from axibench import formats, tokenizers
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.tally import Tally, tally
from axibench.api import options
from axibench.cuts import Cuts
from axibench.execution import workers
from axibench.model.findings.session import Skipped
from axibench.model.session import Session

Progress = Callable[[int, int], None]
_PARALLEL_FROM = 4 * 2**20  # bytes of logs; fewer are read before workers would have started


class Settings(NamedTuple):
    """All that a worker needs. Names travel to another machine; a callable must be one that can be pickled."""

    formats: tuple[formats.FormatSpec, ...]
    cuts: Cuts
    tokenizer: tokenizers.TokenizerSpec | None
    model: str | None
    selection: Selection

    def policies(self) -> Policies:
        return Policies(options.distinct(map(formats.resolve, self.formats)), self.cuts)

    def tally(self, sessions: Sequence[Session]) -> list[Tally]:
        chosen = tokenizers.resolve(self.tokenizer) if self.tokenizer else None
        policies = self.policies()
        return [tally(each, policies, self.selection, chosen, self.model or "") for each in sessions]


class Places(NamedTuple):
    """Where to look for logs."""

    paths: Sequence[str]
    local: bool  # in the harnesses' own folders too
    group: bool  # each path is a condition


class FileTally(NamedTuple):
    tallies: list[Tally]  # none if the file is not a log
    skipped_lines: int


class Gathered(NamedTuple):
    conditions: dict[str, list[Tally]]
    files: list[str]
    skipped: Skipped


def gather(places: Places, settings: Settings, executor: Executor | None, progress: Progress | None) -> Gathered:
    from axibench.readers.transcripts import locations  # the readers load a shell parser, which a trace has no use for

    paths = list(places.paths)
    if places.local:
        paths += locations.local_folders()
    files_at = {path: locations.logs_at(path) for path in paths}
    files = list(dict.fromkeys(file for listed in files_at.values() for file in listed))
    read = dict(_each_file(partial(tally_file, settings), files, executor, progress))
    logs = [each for each in read.values() if each.tallies]

    conditions: dict[str, list[Tally]] = {}
    for path, listed in files_at.items():
        tallies = [each for file in listed for each in read[file].tallies]
        may_be_empty = places.local and logs  # as is the folder of a harness that was never used
        if not tallies and not may_be_empty:
            raise locations.not_a_log(path)
        name = _condition_name(path, conditions) if places.group else ""
        conditions.setdefault(name, []).extend(tallies)
    skipped = Skipped(lines=sum(each.skipped_lines for each in logs), files=len(read) - len(logs))
    return Gathered(conditions, files, skipped)


def tally_file(settings: Settings, path: str) -> FileTally:
    """One task for a worker."""
    from axibench.readers.transcripts.log import read_log

    with workers.collector_paused():
        log = read_log(path)
        return FileTally(settings.tally(log.sessions), log.skipped_lines)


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


def _condition_name(path: str, taken: Mapping[str, object]) -> str:
    name = os.path.basename(os.path.abspath(path))
    if name.startswith("-"):  # Claude Code names a project's folder after its whole path, which is not to be shown
        name = name.rpartition("-")[2]
    return f"{name} ({len(taken) + 1})" if name in taken else name
