"""What an audit finds: for each rule, the cases that it judged."""

from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from axibench.model.evidence import Sample

# The limits that both a rule and its words state.
SHORTEST_CUT, LONGEST_CUT = 500, 1500  # characters: the range in which AXI would have long text cut
HOOK_TOKENS = 500  # about a screen, since every session pays for it
AT_ONCE = 2.0  # seconds: time for an interpreter to start on a busy machine, and for little else

Observed = TypeVar("Observed", covariant=True)


class Status(StrEnum):
    """In the order in which findings are shown."""

    FAIL = "fail"
    WAIVED = "waived"
    NOT_CHECKED = "not-checked"
    PASS = "pass"

    @property
    def rank(self) -> int:
        return list(Status).index(self)


class Case(NamedTuple, Generic[Observed]):
    """A rule's verdict on one command."""

    kept: bool
    command: str
    observed: Observed  # the facts behind the verdict: a record from `observations`, or just the Sample
    tokens: int | None = None  # what the fault wastes, each time that it is met
    round_trips: int | None = None  # and the further calls that it forces
    also: tuple[str, ...] = ()  # other commands of which the same is true


class Price(NamedTuple):
    """Of a fault, each time that it is met. A case that was kept has none."""

    tokens: int | None = None
    round_trips: int | None = None
    occupancy: int = 0  # the tokens, with those of the round trips
    usd: float | None = None

    @property
    def rank(self) -> tuple[float, int]:
        """Sorts the dearest first. Occupancy orders the faults that have no price in dollars."""
        return -(self.usd or 0), -self.occupancy


class PricedCase(NamedTuple):
    case: Case[object]
    status: Status
    price: Price


class Finding(NamedTuple):
    principle: int
    rule: str
    status: Status  # unless waived, it fails if any case does, and is not checked if there is none
    cases: tuple[PricedCase, ...]  # the dearest fault first, and those that were kept last
    hindered: tuple[Sample, ...]  # its probes that confinement kept from an answer

    @property
    def faults(self) -> list[PricedCase]:
        return [each for each in self.cases if not each.case.kept]


class AuditFindings(NamedTuple):
    findings: tuple[Finding, ...]  # one a rule, by status and then the dearest first
    did_not_run: tuple[Sample, ...]  # scenarios that did not work
    denied: tuple[Sample, ...]  # probes that were refused something, and gave no answer

    def with_status(self, status: Status) -> list[Finding]:
        return [each for each in self.findings if each.status is status]

    @property
    def failed(self) -> bool:
        return bool(self.with_status(Status.FAIL))
