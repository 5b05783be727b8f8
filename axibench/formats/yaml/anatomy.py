"""The scanner for YAML, on PyYAML's parser events."""

import re

import yaml

from axibench.formats.anatomy.marks import COMMENT, KEY, VALUE, gap, plain, scalar
from axibench.formats.base import Stretches
from axibench.formats.yaml.reader import BLOCK_COMMENT, events, key_of, tag_of
from axibench.model.fields import Field

# The tag and anchor before a scalar, with the space and comments that follow each.
_PROPERTIES = re.compile(r"(?:[!&]\S*\s*(?:#.*\s*)*)*")


def scan_yaml(text: str, root: Field) -> Stretches:
    starts = (event for event in events(text) if type(event) is yaml.DocumentStartEvent)
    top = root.element() if "\n---" in text and sum(1 for _ in starts) > 1 else root
    stack: list[tuple[Field, bool]] = []  # each open collection, and whether it is a mapping
    pending: Field | None = None  # the field whose key came last, until its value starts
    at = 0
    for event in events(text):
        kind = type(event)
        if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            field, _ = stack.pop()
            if event.start_mark.index < event.end_mark.index:  # a closing bracket
                yield field, gap(text[at : event.end_mark.index])
                at = event.end_mark.index
        elif isinstance(event, yaml.NodeEvent):
            parent, mapping = stack[-1] if stack else (None, False)
            is_key = mapping and pending is None
            field = pending or (top if parent is None else parent.element())
            if parent and is_key:
                field = parent.member(key_of(event) if kind is yaml.ScalarEvent else "")
            elif tag := tag_of(event):
                field = field.member(tag)
            pending = field if is_key else None
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append((field, kind is yaml.MappingStartEvent))
                continue
            start, end = max(at, event.start_mark.index), max(at, event.end_mark.index)  # type: ignore[union-attr]
            yield field, gap(text[at:start]) + _scalar(text[start:end], KEY if is_key else VALUE)
            at = end
    yield root, gap(text[at:])


def _scalar(written: str, letter: str) -> str:
    properties = _PROPERTIES.match(written) if written.startswith(("!", "&")) else None
    lead, body = (gap(properties[0]), written[properties.end() :]) if properties else ("", written)
    if block := BLOCK_COMMENT.match(body):
        return (
            lead + plain(body[: block.start(1)], letter) + plain(block[1], COMMENT) + plain(body[block.end() :], letter)
        )
    return lead + scalar(body, letter, "\"'")
