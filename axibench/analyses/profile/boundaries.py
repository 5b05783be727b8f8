"""Where one token ends and the next begins."""

from axibench.model.errors import UsageError
from axibench.model.findings.profile import Piece
from axibench.tokenizers.base import Tokenizer

_CONTINUATION_BYTES = range(0x80, 0xC0)  # in UTF-8, these never start a character


def pieces_of(text: str, tokenizer: Tokenizer) -> list[Piece]:
    if tokenizer.sizes is None:
        raise UsageError(
            f"{tokenizer.name} does not know its token boundaries", "Use --show-tokens with o200k or cl100k"
        )
    data = text.encode()
    pieces = []
    start = end = tokens = 0
    for size in tokenizer.sizes(text):
        end += size
        tokens += 1
        if end == len(data) or data[end] not in _CONTINUATION_BYTES:
            pieces.append(Piece(data[start:end].decode(), tokens))
            start, tokens = end, 0
    return pieces
