"""The options that say which calls an analysis covers, and how it prices them."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.cost import Prices
from axibench.formats import AS_GIVEN
from axibench.model.session import MCP_PREFIX, Request


class Selection(NamedTuple):
    since: str = ""  # ISO 8601, in UTC
    commands: Sequence[str] = ()  # names, or their first words; none means all
    until: str = ""  # like `since`; both ends are included

    @property
    def is_dated(self) -> bool:
        return bool(self.since or self.until)

    def undated(self) -> "Selection":
        return self._replace(since="", until="")

    def keeps_request(self, request: Request) -> bool:
        if not request.time:
            return True
        return self.since <= request.time and (not self.until or request.time <= self.until)

    def leaves_out(self, requests: Sequence[Request]) -> bool:
        """Whether all of a context's requests lie outside the period."""
        timed = [request for request in requests if request.time]
        return self.is_dated and bool(timed) and not any(map(self.keeps_request, timed))

    def keeps_command(self, command: str) -> bool:
        return not self.commands or any(_names(name, command) for name in self.commands)


class Scope(NamedTuple):
    selection: Selection
    baseline: str = AS_GIVEN  # the policy that savings are against
    prices: Prices | None = None  # in place of each model's own
    round_trip: int | None = None  # tokens, in place of the measured ones
    list_calls: bool = False
    session: str = ""  # the id of the only session to report on, or the start of that id
    compact_at: int | None = None  # tokens of context, in place of the sizes that are tried


def _names(name: str, command: str) -> bool:
    if name.startswith(MCP_PREFIX):  # such a name has no spaces between its parts
        return command.startswith(name)
    return f"{command} ".startswith(f"{name} ")
