"""The edits that a server's author could make. Each rewrites a draft, and returns how many places it changed."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from axibench.analyses.disclosure.trim import repeats
from axibench.analyses.disclosure.trim.definitions import Node, Tool, nodes_of, sentences
from axibench.formats.compact import compact
from axibench.model.findings.trim import Trim
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer

_LONGEST = 10  # descriptions or enums: as many as an author would rewrite in one sitting
_LONG_DESCRIPTION = 30  # tokens; a shorter one is a sentence or two already
_LONG_ENUM = 6  # values; a shorter list costs less than one wrong guess at it


class Draft(NamedTuple):
    tools: list[Tool]
    instructions: list[str]  # lines to add to the server's own

    @classmethod
    def of(cls, surface: Surface) -> "Draft":
        server_of = {tool: server.name for server in surface.servers for tool in server.tools}
        tools = [
            Tool(each.name, server_of.get(each.name, ""), json.loads(each.page or "")) for each in surface.commands
        ]
        return cls(tools, [])

    def count(self, tokenizer: Tokenizer) -> int:
        definitions = compact([tool.definition for tool in self.tools])
        return sum(tokenizer.count_all([definitions, "\n".join(self.instructions)]))


class Long(NamedTuple):
    node: Node
    tokens: int


def longest_descriptions(draft: Draft, tokenizer: Tokenizer) -> list[Long]:
    described = [node for node in nodes_of(draft.tools) if node.description]
    longest = _longest(described, [node.description for node in described], tokenizer)
    return [each for each in longest if each.tokens >= _LONG_DESCRIPTION]


def longest_enums(draft: Draft, tokenizer: Tokenizer) -> list[Long]:
    listing = [node for node in nodes_of(draft.tools) if isinstance(node.keywords.get("enum"), list)]
    long = [node for node in listing if len(node.keywords["enum"]) >= _LONG_ENUM]
    return _longest(long, [compact(node.keywords["enum"]) for node in long], tokenizer)


def _longest(nodes: Sequence[Node], texts: Sequence[str], tokenizer: Tokenizer) -> list[Long]:
    return sorted(map(Long, nodes, tokenizer.count_all(texts)), key=lambda each: -each.tokens)[:_LONGEST]


def _drop_labels(draft: Draft, tokenizer: Tokenizer) -> int:
    places = 0
    for node in nodes_of(draft.tools):
        for keyword in node.keywords.keys() & {"$schema", "title"}:
            del node.keywords[keyword]
            places += 1
    return places


def _say_repeats_once(draft: Draft, tokenizer: Tokenizer) -> int:
    found = repeats.repeats_in(draft.tools, tokenizer)
    repeats.take_out(draft.tools, found)
    draft.instructions.extend(repeat.sentence.standing_alone for repeat in found)
    return sum(repeat.copies for repeat in found)


def _cut_descriptions(draft: Draft, tokenizer: Tokenizer) -> int:
    places = 0
    for long in longest_descriptions(draft, tokenizer):
        written = sentences(long.node.description.strip())
        if len(written) > 1:
            long.node.keywords["description"] = written[0].strip()
            places += 1
    return places


def _drop_enums(draft: Draft, tokenizer: Tokenizer) -> int:
    longest = longest_enums(draft, tokenizer)
    for long in longest:
        del long.node.keywords["enum"]
    return len(longest)


# In the order in which they are made together. Repeats go last, so that no sentence is moved that a cut would drop.
EDITS: dict[Trim, Callable[[Draft, Tokenizer], int]] = {
    Trim.LABELS: _drop_labels,
    Trim.DESCRIPTIONS: _cut_descriptions,
    Trim.ENUMS: _drop_enums,
    Trim.REPEATS: _say_repeats_once,
}
