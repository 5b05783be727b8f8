"""Finds the session that the user named."""

from collections.abc import Iterable

from axibench.model.errors import UsageError

_CANDIDATES_SHOWN = 3


def chosen_session(start: str, ids: Iterable[str]) -> str:
    """The id that is `start`, or else the only one that begins with it."""
    matches = sorted({id for id in ids if id.startswith(start)})
    if start in matches:
        return start
    if not matches:
        raise UsageError(
            f"no session in these logs has an id that starts with {start}",
            "Leave out --session, and add --show sessions to list them",
        )
    if len(matches) > 1:
        raise UsageError(
            f"the ids of {len(matches):,} sessions start with {start}",
            f"Give more of the id, such as {', '.join(matches[:_CANDIDATES_SHOWN])}",
        )
    return matches[0]
