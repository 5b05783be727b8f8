"""Agent logs -> what `session` finds in them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from axibench.analyses import prices
from axibench.analyses.session.analysis import analyse
from axibench.analyses.session.choice import chosen_session
from axibench.analyses.session.scope import Scope
from axibench.api.cache.entries import Cache, users_cache
from axibench.api.conditions import Place
from axibench.api.log_books import books_for
from axibench.api.log_tally import Progress, Settings
from axibench.api.logs import gather
from axibench.execution import workers
from axibench.model.findings.logs import Skipped
from axibench.model.findings.session import SessionFindings

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Found(NamedTuple):
    findings: SessionFindings
    files: list[str]
    skipped: Skipped


def findings_in(
    places: Sequence[Place],
    settings: Settings,
    scope: Scope,
    use_cache: bool,
    executor: "Executor | None",
    progress: Progress | None,
) -> Found:
    cache = users_cache() if use_cache and settings.is_cacheable and prices.are_bundled() else Cache(None)
    try:
        with workers.collector_paused():
            gathered = gather(places, settings, cache, executor, progress)
            logs = [log for own in gathered.conditions.values() for log in own]
            if scope.session:
                ids = (id for log in logs for id in log.tally.sessions)
                scope = scope._replace(session=chosen_session(scope.session, ids))
            books = books_for(logs, settings, scope, cache, executor)
            compared = {}
            if len(gathered.conditions) > 1 and not scope.session:
                conditions = gathered.conditions.items()
                compared = {name: books_for(own, settings, scope, cache, executor) for name, own in conditions}
            return Found(analyse(books, compared, settings.policies(), scope), gathered.files, gathered.skipped)
    finally:
        cache.trim()
