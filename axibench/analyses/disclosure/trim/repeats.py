"""The sentences that several tools' descriptions share, and the edit that says each of them once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.disclosure.trim.definitions import Tool, nodes_of, sentences
from axibench.tokenizers.base import Tokenizer

_LEAST_WORDS = 2  # one word alone, such as "Example:", is a heading and means nothing elsewhere


class Sentence(NamedTuple):
    server: str  # one server's instructions cannot speak for another's tools
    parameter: str  # that it describes; the same words about another parameter are another fact
    text: str

    @property
    def standing_alone(self) -> str:
        return f"{self.parameter}: {self.text}" if self.parameter else self.text


class Repeat(NamedTuple):
    sentence: Sentence
    tools: int
    copies: int
    repeated: int  # the tokens of every copy after the first


def repeats_in(tools: Sequence[Tool], tokenizer: Tokenizer) -> list[Repeat]:
    """The most repeated first."""
    copies: dict[Sentence, Counter[str]] = defaultdict(Counter)
    for node in nodes_of(tools):
        for text in sentences(node.description):
            copies[Sentence(node.tool.server, node.parameter, text.strip())][node.tool.name] += 1
    shared = [each for each, by_tool in copies.items() if len(by_tool) > 1 and _says_something(each.text)]
    found = []
    for sentence, tokens in zip(shared, tokenizer.count_all([each.text for each in shared]), strict=True):
        by_tool = copies[sentence]
        found.append(Repeat(sentence, len(by_tool), by_tool.total(), tokens * (by_tool.total() - 1)))
    return sorted(found, key=lambda repeat: -repeat.repeated)


def _says_something(text: str) -> bool:
    may_have_no_spaces = not text.isascii()
    return may_have_no_spaces or len(text.split()) >= _LEAST_WORDS


def take_out(tools: Sequence[Tool], repeats: Sequence[Repeat]) -> None:
    moved = {repeat.sentence for repeat in repeats}
    for node in nodes_of(tools):
        written = sentences(node.description)
        kept = [text for text in written if Sentence(node.tool.server, node.parameter, text.strip()) not in moved]
        if kept == written:
            continue
        if rest := "".join(kept).strip():
            node.keywords["description"] = rest
        else:
            del node.keywords["description"]
