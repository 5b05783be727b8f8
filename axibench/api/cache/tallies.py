"""The cached tallies of each log, and the counts that spare work when it has grown."""

from typing import NamedTuple

from axibench.analyses.session.coverage import Extent
from axibench.api.cache.entries import Cache
from axibench.api.cache.identity import Identity, identity
from axibench.api.log_tally import Counted, LogTally, Settings
from axibench.model.findings.logs import Fault
from axibench.readers.files import STDIN
from axibench.readers.transcripts.locations import companions_of
from axibench.readers.transcripts.log import name_of

_REMEMBER_COUNTS_FROM = 2**16  # bytes of a log; a smaller one is counted again in no time


class _Tallied(NamedTuple):
    identity: Identity
    log: LogTally


class _Counts(NamedTuple):
    packed: bytes


class TallyCache:
    """A log has one entry for the whole of it and one for the latest part asked for. Each replaces its forerunner."""

    def __init__(self, cache: Cache, settings: Settings) -> None:
        self._cache = cache
        self._selection = settings.selection
        self._options = settings._replace(selection=settings.selection.undated())
        self._identities: dict[str, Identity] = {}

    def find(self, path: str) -> LogTally | None:
        """Must be called before the log is read, for `keep` to keep it."""
        now = identity(path, companions_of(path)) if self._cache.is_on and path != STDIN else None
        if now is None:
            return None
        self._identities[path] = now
        for is_whole in (True, False):
            entry = self._cache.get((path, self._options, is_whole), _Tallied)
            if entry and entry.identity == now:
                wanted = entry.log.times.covered_by(self._selection)
                if wanted == entry.log.coverage or wanted.extent is Extent.NONE:
                    return _named(entry.log, name_of(path))
        return None

    def counts(self, path: str, size: int) -> bytes | None:
        """Those of the last time that the log was read, or None if its counts will not be kept."""
        if path not in self._identities or size < _REMEMBER_COUNTS_FROM:
            return None
        entry = self._cache.get(path, _Counts)
        return entry.packed if entry else b""

    def keep(self, path: str, counted: Counted) -> None:
        log = counted.log
        is_refused = any(each.fault is Fault.REFUSED for each in log.skipped.files)  # perhaps only for the moment
        if path not in self._identities or is_refused:
            return
        is_whole = log.coverage.extent is Extent.WHOLE
        self._cache.put((path, self._options, is_whole), _Tallied(self._identities[path], _named(log, "")))
        if counted.counts:
            self._cache.put(path, _Counts(counted.counts))


def _named(log: LogTally, name: str) -> LogTally:
    """With this as the file's name, which is not stored."""
    files = [each._replace(file=name) for each in log.skipped.files]
    unpaired = [each._replace(file=name) for each in log.skipped.unpaired]
    return log._replace(skipped=log.skipped._replace(files=files, unpaired=unpaired))
