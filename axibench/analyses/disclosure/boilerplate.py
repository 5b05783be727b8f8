"""The text that a tool repeats from one help page to the next."""

from collections import defaultdict
from collections.abc import Sequence

from axibench.model.columns import share
from axibench.model.findings.disclosure import RepeatedBlock
from axibench.model.secrets import excerpt
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer

_LEAST_TOKENS = 8  # below which a repeated line is only a heading
_EXCERPT = 60  # characters: enough to find the line again


def repeated_blocks(surface: Surface, tokenizer: Tokenizer, total: int, argv: Sequence[str]) -> list[RepeatedBlock]:
    """Lines that stand on exactly the same pages make one block. Every copy after the first is repeated."""
    shared = _shared_lines(surface)
    counts = tokenizer.count_all(["".join(lines) for lines in shared.values()])
    blocks = []
    for (pages, lines), tokens in zip(shared.items(), counts, strict=True):
        if tokens < _LEAST_TOKENS:
            continue
        longest = excerpt(" ".join(max(lines, key=len).split()), _EXCERPT, argv)
        repeated = tokens * (len(pages) - 1)
        blocks.append(RepeatedBlock(longest, len(lines), len(pages), tokens, repeated, share(repeated, total)))
    return sorted(blocks, key=lambda block: -block.repeated)


def _shared_lines(surface: Surface) -> dict[tuple[int, ...], list[str]]:
    """The lines that stand on several pages, by the numbers of those pages."""
    pages_with: dict[str, list[int]] = defaultdict(list)
    for number, command in enumerate(surface.commands):
        for line in dict.fromkeys((command.page or "").splitlines(keepends=True)):
            pages_with[line].append(number)
    shared: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for line, pages in pages_with.items():
        if len(pages) > 1 and line.strip():
            shared[tuple(pages)].append(line)
    return shared
