"""The format of an output in a snapshot of schema 1, which names none."""

import json
from collections.abc import Iterator
from contextlib import suppress

from axibench import formats
from axibench.formats.base import Document
from axibench.model.errors import Unsupported
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

_USUAL = ("json", "json-pretty", "jsonl", "yaml", "toon", "csv", "tsv")


def formats_of_size(payload: Payload, tokens: int, tokenizer: Tokenizer) -> list[str]:
    """The formats in which today's value costs exactly this much."""
    return [name for name, text in _written(payload) if tokenizer.count(text) == tokens]


def _written(payload: Payload) -> Iterator[tuple[str, str]]:
    document = Document(payload.value, payload.census)
    for name in _USUAL:
        with suppress(Unsupported):
            yield name, formats.resolve(name).encode(document)
    yield "json", json.dumps(payload.value, default=float)  # with spaces, as Python writes it by default
