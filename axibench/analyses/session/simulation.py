"""Hints ranked by relevance against hints pruned to those that would succeed. A simulation, on generated traces."""

from axibench.model.result import Table, table
from axibench.model.session import Session
from axibench.tokenizers.base import Tokenizer

SHOWN = 2
FOLLOW_RATES = (0, 10, 25, 50, 75, 100)


def simulate_hints(session: Session, tokenizer: Tokenizer, round_trip: int) -> Table:
    """An agent follows one of the hints shown, each as likely, at the given rate. A failure wastes a round trip."""
    offers = [call.offers for call in session.calls if call.offers]
    strategies = {
        "ranked": [each[:SHOWN] for each in offers],
        "pruned": [tuple(one for one in each if one[1])[:SHOWN] for each in offers],
    }
    rows = []
    for name, shown in strategies.items():
        blocks = ["\n  ".join([f"help[{len(hints)}]:", *(hint for hint, _ in hints)]) for hints in shown]
        tokens = sum(tokenizer.count_all(blocks))
        failing = sum(sum(not valid for _, valid in hints) / len(hints) for hints in shown)
        for rate in FOLLOW_RATES if offers else ():
            failed = failing * rate / 100
            rows.append((rate, name, tokens, round(failed, 2), round(tokens + failed * round_trip)))
    return table(
        "follow_rate:share hints hint_tokens:int failed_calls:float tokens:int", sorted(rows, key=lambda row: row[0])
    )
