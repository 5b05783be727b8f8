"""Tallies -> the books of each set of logs that overlap: from the cache, or priced in workers where that pays."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from axibench.analyses import prices
from axibench.analyses.session import scaling
from axibench.analyses.session.books import Books, books_of
from axibench.analyses.session.coverage import Extent
from axibench.analyses.session.links import linked
from axibench.analyses.session.scope import Scope
from axibench.api.cache.entries import Cache
from axibench.api.log_tally import Settings
from axibench.api.logs import Log
from axibench.api.tasks import outcomes
from axibench.execution import workers
from axibench.model import engines

if TYPE_CHECKING:
    from concurrent.futures import Executor

_PARALLEL_FROM = 5_000  # requests and calls; fewer are priced before workers would have started
_PRICES = "prices"  # the key of their entry


class _Job(NamedTuple):
    """All that decides some books."""

    logs: list[Log]
    scope: Scope
    pooled: dict[str, float]  # the scales that these logs borrow

    @property
    def size(self) -> int:
        return sum(len(log.tally.marks) for log in self.logs)

    def stamp(self) -> bytes:
        """The same for two periods that cover these logs alike."""
        selection = self.scope.selection
        logs = [(log.tally.digest, log.tally.times.covered_by(selection)) for log in self.logs]
        return sha256(ascii((logs, self.pooled)).encode()).digest()


class _Priced(NamedTuple):
    stamp: bytes
    books: Books
    priced_with: set[engines.Use]


class _Done(NamedTuple):
    priced: _Priced
    looked_up: prices.LookUps


def books_for(
    logs: Sequence[Log], settings: Settings, scope: Scope, cache: Cache, executor: "Executor | None"
) -> list[Books]:
    """In the order of the logs. The engines that made them are noted as having run, now or when they were cached."""
    jobs = _jobs(logs, scope)
    keys = [_key(job, settings) for job in jobs]
    priced: dict[int, _Priced] = {}
    for index, (job, key) in enumerate(zip(jobs, keys, strict=True)):
        found = cache.get(key, _Priced) if key else None
        if found and found.stamp == job.stamp():
            priced[index] = found

    if waiting := sorted(set(range(len(jobs))).difference(priced), key=lambda index: -jobs[index].size):
        known = cache.get(_PRICES, prices.LookUps) or prices.LookUps({}, {})
        prices.learn(known)
        tasks = (partial(_price, jobs[index], known) for index in waiting)
        is_large = len(waiting) > 1 and sum(jobs[index].size for index in waiting) >= _PARALLEL_FROM
        with closing(outcomes(tasks, executor if is_large else None, is_large)) as results:
            for index, done in zip(waiting, results, strict=True):
                priced[index] = done.priced
                prices.learn(done.looked_up)
                if keys[index]:
                    cache.put(keys[index], done.priced)
        if prices.looked_up() != known:
            cache.put(_PRICES, prices.looked_up())

    for log in logs:
        engines.ran_all(log.tally.read_with)
        if _is_counted(log, scope):
            engines.ran_all(log.tally.counted_with)
    for each in priced.values():
        engines.ran_all(each.priced_with)
    return [priced[index].books for index in range(len(jobs))]


def _jobs(logs: Sequence[Log], scope: Scope) -> list[_Job]:
    pooled = scaling.pooled(log.tally.measures for log in logs if _is_counted(log, scope))
    jobs = []
    for indexes in linked([log.tally.marks for log in logs]):
        own = [logs[index] for index in indexes]
        if scope.session and not any(scope.session in log.tally.sessions for log in own):
            continue
        lacking = {model for log in own if _is_counted(log, scope) for model in log.tally.measures.lacking}
        is_whole = all(log.tally.times.covered_by(scope.selection).extent is Extent.WHOLE for log in own)
        own_scope = scope._replace(selection=scope.selection.undated()) if is_whole else scope
        jobs.append(_Job(own, own_scope, {model: pooled[model] for model in sorted(lacking & pooled.keys())}))
    return jobs


def _is_counted(log: Log, scope: Scope) -> bool:
    """A log outside the period may come from the cache with counts, which a fresh run would not have made."""
    return log.tally.times.covered_by(scope.selection).extent is not Extent.NONE


def _key(job: _Job, settings: Settings) -> object:
    """None for books that are not cached. Those for a period replace the ones for an earlier period."""
    paths = [log.path for log in job.logs]
    if None in paths:
        return None
    undated = job.scope.selection.undated()
    return (
        paths,
        settings._replace(selection=undated),
        job.scope._replace(selection=undated),
        job.scope.selection.is_dated,
    )


def _price(job: _Job, known: prices.LookUps) -> _Done:
    """One task for a worker."""
    prices.learn(known)
    with workers.collector_paused(), engines.captured() as uses:
        books = books_of([tally for log in job.logs for tally in log.tally.tallies()], job.scope, job.pooled)
    return _Done(_Priced(job.stamp(), books, uses), prices.looked_up())
