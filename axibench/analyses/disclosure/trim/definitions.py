"""Finds the schemas, keywords and descriptions in a tool's definition."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Definition = dict[str, Any]

SCHEMA_KEYS = ("inputSchema", "input_schema")
# JSON Schema's keywords that hold schemas, from draft 7 to 2020-12. Any other keyword, such as `default`, holds data.
_BY_NAME = frozenset({"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"})
_IN_PLACE = frozenset(
    "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties "
    "propertyNames allOf anyOf oneOf not if then else contentSchema".split()
)
# After a line, or after a full stop that a capital follows and that does not end an abbreviation such as "e.g.".
_SENTENCE_END = re.compile(r"(?<=\n)|(?<=[.!?] )(?<!\.\w\. )(?<!\b\d\. )(?=[A-Z])|(?<=[。！？])")


class Tool(NamedTuple):
    name: str  # as the report has it: among several servers, with its server's
    server: str  # empty unless it comes from a configuration
    definition: Definition


class Node(NamedTuple):
    """A tool's definition or one of its schemas: an object that can have a description."""

    tool: Tool
    parameter: str  # the nearest name above it; empty for the definition and the outermost schema
    keywords: dict[str, Any]

    @property
    def description(self) -> str:
        text = self.keywords.get("description")
        return text if isinstance(text, str) else ""


def schemas_in(tool: Tool) -> Iterator[Node]:
    """Each schema, parents first. The keys of `properties` are names, so one called `title` is no keyword."""
    definition = tool.definition
    waiting = [Node(tool, "", definition[key]) for key in SCHEMA_KEYS if isinstance(definition.get(key), dict)]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(list(_children(node))))


def _children(node: Node) -> Iterator[Node]:
    for keyword, value in node.keywords.items():
        if keyword in _BY_NAME and isinstance(value, dict):
            yield from (Node(node.tool, name, each) for name, each in value.items() if isinstance(each, dict))
        elif keyword in _IN_PLACE:
            held = value if isinstance(value, list) else [value]
            yield from (node._replace(keywords=each) for each in held if isinstance(each, dict))


def holds_schemas(keyword: str) -> bool:
    return keyword in _BY_NAME or keyword in _IN_PLACE


def nodes_of(tools: Sequence[Tool]) -> Iterator[Node]:
    for tool in tools:
        yield Node(tool, "", tool.definition)
        yield from schemas_in(tool)


def sentences(text: str) -> list[str]:
    """Each with the white space after it, so that they join to give the text."""
    return [each for each in _SENTENCE_END.split(text) if each]
