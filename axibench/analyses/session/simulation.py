"""What hints cost on a generated trace, where it is known which of them would fail."""

from collections.abc import Iterator, Sequence

from axibench.model.findings.session import HintStrategy, SimulatedHints
from axibench.model.session import Offer, Session
from axibench.tokenizers.base import Tokenizer

_SHOWN = 2  # hints under each result: fewer than a task offers, so that the choice matters
_FOLLOW_RATES = (0, 10, 25, 50, 75, 100)  # percentages


def simulate_hints(session: Session, tokenizer: Tokenizer, round_trip: int) -> list[SimulatedHints]:
    """An agent follows one of the hints shown, each as likely, at the given rate. A failure wastes a round trip."""
    offers = [call.offers for call in session.calls if call.offers]
    if not offers:
        return []
    rows = [row for strategy in HintStrategy for row in _simulate(strategy, offers, tokenizer, round_trip)]
    return sorted(rows, key=lambda row: row.follow_rate)


def _simulate(
    strategy: HintStrategy, offers: Sequence[Sequence[Offer]], tokenizer: Tokenizer, round_trip: int
) -> Iterator[SimulatedHints]:
    shown = [_chosen(strategy, each) for each in offers]
    blocks = ["\n  ".join([f"help[{len(each)}]:", *(offer.hint for offer in each)]) for each in shown]
    tokens = sum(tokenizer.count_all(blocks))
    failures_if_always_followed = sum(sum(not offer.would_succeed for offer in each) / len(each) for each in shown)
    for rate in _FOLLOW_RATES:
        failed = failures_if_always_followed * rate / 100
        yield SimulatedHints(rate, strategy, tokens, round(failed, 2), round(tokens + failed * round_trip))


def _chosen(strategy: HintStrategy, offers: Sequence[Offer]) -> Sequence[Offer]:
    if strategy is HintStrategy.PRUNED:
        offers = [offer for offer in offers if offer.would_succeed]
    return offers[:_SHOWN]
