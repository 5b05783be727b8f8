"""Divides a definition's tokens among its name, its description and its schema's keywords.

The parts are taken out one after another, and each is given what the count fell by. So they add up, with any tokenizer.
"""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.disclosure.trim.definitions import SCHEMA_KEYS, Tool, holds_schemas, schemas_in
from axibench.formats.compact import compact
from axibench.model.columns import share
from axibench.model.findings.trim import KeywordSize, PartSize, ToolSize
from axibench.tokenizers.base import Tokenizer

_REST = "(rest)"  # the schema's own key and braces, and any keywords past the limit
_MOST_KEYWORDS = 60  # about as many as JSON Schema has; each costs a count of the definition


class Divided(NamedTuple):
    size: ToolSize
    keywords: list[KeywordSize]


def divide(tool: str, page: str, tokenizer: Tokenizer) -> Divided:
    definition = json.loads(page)
    definition.pop("description", None)
    shrinking = Tool(tool, "", definition)
    keywords = _in_order_of_removal(shrinking)
    stages = [compact(definition)]
    for keyword in keywords:
        for schema in schemas_in(shrinking):
            schema.keywords.pop(keyword, None)
        stages.append(compact(definition))
    stages.append(compact({key: value for key, value in definition.items() if key not in SCHEMA_KEYS}))

    whole, *left = tokenizer.count_all([page, *stages])
    undescribed, name = left[0], left[-1]
    falls = [KeywordSize(tool, each, left[step] - left[step + 1]) for step, each in enumerate([*keywords, _REST])]
    return Divided(
        ToolSize(tool, whole, name, description=whole - undescribed, schema=undescribed - name),
        sorted((each for each in falls if each.tokens), key=lambda each: -each.tokens),
    )


def _in_order_of_removal(tool: Tool) -> list[str]:
    """Keywords that hold schemas go late, and `properties` last, so that little but names is left inside them."""
    uses = Counter(keyword for schema in schemas_in(tool) for keyword in schema.keywords)
    commonest = [keyword for keyword, _ in uses.most_common(_MOST_KEYWORDS)]
    return sorted(commonest, key=lambda keyword: (keyword == "properties", holds_schemas(keyword), keyword))


def over_all_tools(tools: Sequence[ToolSize], keywords: Sequence[KeywordSize]) -> list[PartSize]:
    sums = Counter(name=sum(each.name for each in tools), description=sum(each.description for each in tools))
    for each in keywords:
        sums[f"schema {each.keyword}"] += each.tokens
    return [PartSize(part, tokens, share(tokens, sums.total())) for part, tokens in sums.most_common()]
