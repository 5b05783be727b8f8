"""How many tokens is this text?"""

from collections.abc import Sequence

from axibench.model.result import Result, View, table
from axibench.tokenizers.base import Tokenizer, labels, provenance


def count(texts: Sequence[tuple[str, str]], tokenizers: Sequence[Tokenizer], about: dict[str, str]) -> Result:
    counts = {each.name: each.count_all([text for _, text in texts]) for each in tokenizers}
    rows = [
        (source, name, tokens[index], len(text))
        for index, (source, text) in enumerate(texts)
        for name, tokens in counts.items()
    ]
    return Result(
        "count",
        {"tokenizers": provenance(tokenizers)},
        {"counts": table("source tokenizer tokens:int characters:int", rows)},
        {**about, "tokenizer": labels(tokenizers)},
        [View("counts", ("source", "tokenizer", "tokens"), bar="tokens" if rows[1:] else "")],
        {f"total_{name}": sum(tokens) for name, tokens in counts.items()} if texts[1:] else {},
    )
