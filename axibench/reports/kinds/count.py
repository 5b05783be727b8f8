"""Token counts, as a table."""

from collections.abc import Sequence

from axibench.model.findings.count import Count, Counts
from axibench.model.findings.origin import Generated
from axibench.model.result import Result, View, table_of
from axibench.reports.kinds.origin import generated_lines
from axibench.tokenizers.base import Tokenizer, labels, provenance


def present(
    found: Counts, tokenizers: Sequence[Tokenizer], generated: Generated | None = None, notes: Sequence[str] = ()
) -> Result:
    """`generated` describes the text if it is built in. `notes` are the reader's, on how a command ended."""
    about = generated_lines(generated, f"{generated.dataset} as compact JSON") if generated else {}
    if notes:
        about["note"] = "; ".join(notes)
    return Result(
        kind="count",
        provenance={"tokenizers": provenance(tokenizers)},
        tables={"counts": table_of(Count, found.rows)},
        about={**about, "tokenizer": labels(tokenizers)},
        views=[View("counts", ("source", "tokenizer", "tokens"), bar="tokens" if len(found.rows) > 1 else "")],
        findings={f"total_{name}": tokens for name, tokens in found.totals.items()},
    )
