"""One log -> its tallies. This is the task that a worker is given for each file."""

import re
import zlib
from array import array
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import NamedTuple

from axibench import formats, tokenizers
from axibench.analyses.session.coverage import Coverage, Times, times_of, uncounted, without_unread_results
from axibench.analyses.session.links import marks_of
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.scaling import Measures, measures
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.tally import Tally, tally
from axibench.analyses.session.through import Through
from axibench.api import options
from axibench.api.cache.packing import pack, unpack
from axibench.cuts import Cuts
from axibench.execution import workers
from axibench.model import engines
from axibench.model.findings.logs import Skipped
from axibench.model.session import Charge, Request, Session
from axibench.tokenizers.memory import remembering

Progress = Callable[[int, int], None]
_FOLDERS = re.compile(r"\A(?:[/\\~.]|[A-Za-z]:[/\\])(?:.*[/\\])?", re.DOTALL)  # of a path; `openai/gpt-5` is none
_QUICKEST = 1  # of zlib's levels
_EQUAL_ENGINES = ("gigatoken", "tiktoken")  # which of them counts a text depends on what its process counted before
_THEIR_TOKENIZERS = ("o200k", "cl100k")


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
        policies, model = self.policies(), _without_folders(self.model or "")
        tallies = []
        for session in map(_without_paths, sessions):
            if self.selection.leaves_out(session.requests):
                tallies.append(uncounted(session))
            else:
                read = without_unread_results(session, self.selection)
                tallies.append(tally(read, policies, self.selection, chosen, model))
        return tallies

    @property
    def is_cacheable(self) -> bool:
        """What a user's own function, command or tokenizer file does can change while its name stays the same."""
        is_built_in = self.tokenizer is None or tokenizers.is_built_in(self.tokenizer)
        return is_built_in and self.through is None and all(isinstance(each, str) for each in self.formats)


class LogTally(NamedTuple):
    """A log's tallies, which stay packed until they are priced, and all that is needed of it before then."""

    packed: bytes
    digest: bytes  # of `packed`
    sessions: list[str]  # their ids; none if the log could not be measured
    marks: "array[int]"
    times: Times
    coverage: Coverage  # by the period that it was counted for
    measures: Measures
    counted_with: set[engines.Use]
    read_with: set[engines.Use]
    skipped: Skipped

    def tallies(self) -> list[Tally]:
        tallies: list[Tally] = unpack(zlib.decompress(self.packed))
        return tallies


class Counted(NamedTuple):
    log: LogTally
    counts: bytes  # by a digest of each long text; packed, since only a worker reads them, and empty if there are none


@workers.collected_between()
def tally_file(settings: Settings, path: str, earlier: bytes | None) -> Counted:
    """`earlier` has the counts that were made when this log was last read. With None, none are remembered."""
    from axibench.readers.transcripts.log import read_or_name

    with engines.captured() as read_with:
        log = read_or_name(path)
    misses_calls = log.unpaired is not None and log.unpaired.calls is None
    known = unpack(earlier) if earlier else {}
    with remembering(None if earlier is None else known) as counts:
        tallied = tally_sessions(settings, log.sessions, misses_calls)
    unread = [log.unread] if log.unread else []
    unpaired = [log.unpaired] if log.unpaired else []
    skipped = Skipped(log.skipped_lines, log.undecodable_lines, unread, unpaired)
    return Counted(tallied._replace(read_with=read_with, skipped=skipped), pack(counts) if counts else b"")


def tally_sessions(settings: Settings, sessions: Sequence[Session], misses_calls: bool = False) -> LogTally:
    with engines.captured() as uses:
        tallies = [each._replace(misses_calls=misses_calls) for each in settings.tally(sessions)]
    packed = zlib.compress(pack(tallies), _QUICKEST)
    times = times_of(sessions)
    return LogTally(
        packed=packed,
        digest=sha256(packed).digest(),
        sessions=list(dict.fromkeys(each.id for each in tallies)),
        marks=marks_of(sessions),
        times=times,
        coverage=times.covered_by(settings.selection),
        measures=measures(tallies),
        counted_with=_whichever_ran(uses, tallies),
        read_with=set(),
        skipped=Skipped(),
    )


def _whichever_ran(uses: set[engines.Use], tallies: Sequence[Tally]) -> set[engines.Use]:
    """Names both of two equal engines, so that a log's provenance does not depend on the logs read before it."""
    names = {use.name for each in tallies for use in each.tokenizers if use.name in _THEIR_TOKENIZERS}
    either = {engines.Use(library, name, is_alternative=True) for library in _EQUAL_ENGINES for name in names}
    return either | {use for use in uses if use.library not in _EQUAL_ENGINES}


def _without_paths(session: Session) -> Session:
    """A local model is named by its path."""

    def cleaned(charges: Sequence[Charge]) -> tuple[Charge, ...]:
        return tuple(each._replace(model=_without_folders(each.model)) for each in charges)

    def without_paths(request: Request) -> Request:
        model = _without_folders(request.model)
        if model == request.model and not request.extras:
            return request
        return request._replace(model=model, extras=cleaned(request.extras))

    requests = list(map(without_paths, session.requests))
    total = session.total._replace(charges=cleaned(session.total.charges)) if session.total else None
    return session._replace(requests=requests, total=total)


def _without_folders(model: str) -> str:
    return _FOLDERS.sub("", model)
