"""Blocks of `key: value` lines -> an object for each block, with every other line kept beside them."""

import re
from collections import Counter
from typing import Any

from axibench.formats.beside import Beside
from axibench.formats.delimited.cells import typed
from axibench.formats.key_value.layout import BODY, TITLE, Block, Layout, Line, Role, lay_out
from axibench.model.errors import NotStructured

_OPENING = 20_000  # characters that are laid out first, so that a long log is turned down quickly
_LEAST_KEYS = 2  # with a value, in a text that holds nothing but pairs
_LEAST_KEYS_AMID_TEXT = 3
_HEADER_KEYS = 5  # that open a block whose value may then run on at the margin, as a licence does
_DISTINCT = 2 / 3  # the share of pairs whose key is new to their block; a log repeats more
_PAIRS_PER_OTHER = 2  # for each line at the margin that is not a pair with a value
# What opens a line of a log, a help page or a stack trace, and what grep puts before a hit.
_NO_FIELD = re.compile(
    r"(?i:usage|trace|debug|info|notice|warn|warning|error|fatal|hint|caused by|traceback .*)|[EW]"
    r"|\S*\w(?:Error|Exception)|\S*/\S*\.\w+|[\w-]+\.[a-z]{1,3}"
)
# A diff, a Markdown heading or fence, and a line that opens or ends a statement.
_SOURCE_CODE = re.compile(r"diff --git |@@ -\d|#+ |```|(?:class|def|import|from) \w|.*[{};]$")
_YAML_ONLY = re.compile(r"""[\[{"'|>&*!]""")


def read(text: str, guessing: bool) -> Any:
    if guessing and len(text) > _OPENING:
        read(text[:_OPENING].rpartition("\n")[0], guessing)
    layout = lay_out(text)
    if not layout.blocks:
        raise NotStructured("no line is like `key: value`", "" if guessing else "Leave out --read-as")
    if guessing and not _is_convincing(layout):
        raise NotStructured("too few lines are `key: value`")
    beside = Beside()
    for rows_above, lines in enumerate([layout.above, *(block.lines for block in layout.blocks)]):
        for line in lines:
            if line.role is Role.OTHER:
                beside.add(line.text, rows_above)
    rows = _typed(list(map(_members, layout.blocks)))
    value = beside.around(rows)
    return rows[0] if value is rows and len(rows) == 1 else value


def _members(block: Block) -> dict[str, Any]:
    """A key that is repeated holds the list of its values."""
    values: dict[str, list[list[str]]] = {TITLE: [[block.title.text]]} if block.title else {}
    body: list[str] = []
    for line in block.lines:
        if line.found:
            values.setdefault(line.key, []).append([line.found["value"].rstrip()])
        elif line.role is Role.CONTINUATION:
            values[line.key][-1].append(line.text.strip())
        elif line.key == BODY:
            body.append(line.text.strip())
    if body:
        values.setdefault(BODY, []).append(body)
    texts = {key: ["\n".join(lines).lstrip("\n") for lines in each] for key, each in values.items()}
    return {key: each if len(each) > 1 else each[0] for key, each in texts.items()}


def _typed(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A key holds numbers if each of its values gives back the same text, which a version such as 1.10 does not."""
    holders: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        for key in row:
            holders.setdefault(key, []).append(row)
    for key, holding in holders.items():
        cells = [row[key] for row in holding]
        if list in map(type, cells) or "version" in key.lower():
            continue
        values = typed(cells)
        if list(map(str, values)) == cells:
            for row, value in zip(holding, values, strict=True):
                row[key] = value
    return rows


def _is_convincing(layout: Layout) -> bool:
    lines = [*layout.above, *(line for block in layout.blocks for line in block.lines)]
    filled = Counter(line.key for line in lines if line.found and line.found["value"])
    others = [line.text for line in lines if line.role is Role.OTHER]
    pairs = sum(line.role is Role.PAIR for line in lines)
    is_all_pairs = all(line.role in (Role.PAIR, Role.GAP) for line in lines)
    if len(filled) < (_LEAST_KEYS if is_all_pairs or layout.blocks[0].title else _LEAST_KEYS_AMID_TEXT):
        return False
    if any(map(_SOURCE_CODE.match, [lines[0].text, *others])) or "usage" in layout.blocks[0].lines[0].key.lower():
        return False
    doubtful = len(others) + sum(count for key, count in filled.items() if _NO_FIELD.fullmatch(key))
    doubtful += sum(map(_stray_lines, layout.blocks))
    if doubtful * _PAIRS_PER_OTHER > filled.total() or filled.total() * 2 <= pairs:
        return False
    if len(layout.blocks) == 1 and _heads_a_text(layout.blocks[0]):
        return False
    return _are_alike(layout.blocks) and not _is_broken_yaml(lines)


def _stray_lines(block: Block) -> int:
    """Those that go on with a value and yet are not indented with spaces: prose, or the recipe in a Makefile."""
    opening = block.lines[:_HEADER_KEYS]
    if all(line.role is Role.PAIR for line in opening) and len({line.key for line in opening}) == _HEADER_KEYS:
        return 0
    return sum(line.role is Role.CONTINUATION and not line.text.startswith(" ") for line in block.lines)


def _heads_a_text(block: Block) -> bool:
    """Whether a key with no value, such as `Output:`, stands over most of the lines. The pairs are then a preamble."""
    headings = {line.key for line in block.lines if line.found and not line.found["value"]}
    under = sum(line.role is Role.CONTINUATION and line.key in headings for line in block.lines)
    return 2 * under > len(block.lines)


def _are_alike(blocks: list[Block]) -> bool:
    """Records share their keys, and have more than one. Keys that come back in any order are a log's."""
    shared = set.intersection(*(block.keys for block in blocks[:-1] or blocks))  # the last may be cut short
    pairs = sum(line.role is Role.PAIR for block in blocks for line in block.lines)
    return len(shared) >= _LEAST_KEYS and sum(len(block.keys) for block in blocks) >= _DISTINCT * pairs


def _is_broken_yaml(lines: list[Line]) -> bool:
    """Keys as programmers write them, with nesting or quoting: flattening it would hide the fault."""
    pairs = [line.found for line in lines if line.found]
    if not all(re.fullmatch(r"[a-z_][\w.-]*", pair["key"]) for pair in pairs):
        return False
    is_nested = len({pair["indent"] for pair in pairs}) > 1
    has_list = any(line.text.lstrip().startswith("- ") for line in lines)
    return is_nested or has_list or any(_YAML_ONLY.match(pair["value"]) for pair in pairs)
