"""Reads YAML from PyYAML's parser events, so that values keep their meaning and aliases cannot explode.

Scalars follow YAML 1.2's core schema: `no`, `12:30` and dates are text. So is a number with a leading zero.
"""

import re
from dataclasses import dataclass
from math import inf, nan
from typing import Any, NamedTuple

import yaml

from axibench.formats.base import only_looks_numeric
from axibench.formats.compact import duplicate_key
from axibench.formats.yaml.tags import CORE_PREFIX, short_name
from axibench.model import engines
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.numbers import number_from
from axibench.model.payload import MAX_BYTES, MAX_DEPTH, too_deep, too_large
from axibench.model.tags import Tag, TaggedKey

_MEANINGS = {"null": None, "true": True, "false": False, ".inf": inf, "+.inf": inf, "-.inf": -inf, ".nan": nan}
_WORDS: dict[str, Any] = {"": None, "~": None, ".NaN": nan} | {
    spelling: meaning for word, meaning in _MEANINGS.items() for spelling in (word, word.title(), word.upper())
}
_INDENT = 2  # characters for each level of block YAML
_MOST_WORDS = 4  # in a key; more make a sentence
_NUMBER = re.compile(
    r"(?P<integer>[-+]?(?:0|[1-9][0-9]*)|0x[0-9a-fA-F]+|0o[0-7]+)"
    r"|[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
BLOCK_COMMENT = re.compile(r"[|>][-+0-9]*[ \t]*(#.*)")
_TYPED_TAGS = {CORE_PREFIX + name for name in ("int", "float", "bool", "null")}
# These say no more than the value itself does.
_PLAIN_TAGS = {"!", *_TYPED_TAGS, *(CORE_PREFIX + name for name in ("str", "seq", "map", "merge"))}


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    value: Any
    anchor: str | None
    tag: Tag | None
    size_before: int
    nodes_before: int
    key: str | None = None
    key_line: int = 0
    key_merges: bool = False  # the key is a bare <<; in quotes it is a key like any other
    merges: tuple[Any, ...] = ()


class _Anchored(NamedTuple):
    """What an alias stands for."""

    value: Any
    size: int  # as block YAML at the left margin
    nodes: int


def read(text: str, guessing: bool = False) -> Any:
    """One document, or a list of several. When `guessing`, text that only happens to parse is refused."""
    try:
        documents = _build(text, guessing)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise _broken(f"{where}: {error.problem}", guessing) from None
    except yaml.YAMLError as error:
        raise _broken(": " + " ".join(str(error).split()), guessing) from None
    if text.strip() == "null":
        return None  # any other null document is what a stray --- leaves behind
    documents = [document for document in documents if document is not None]
    if not documents:
        raise _broken(": it holds no value", guessing)
    return documents[0] if len(documents) == 1 else documents


def events(text: str) -> Any:
    engines.ran("pyyaml")
    return yaml.parse(text, yaml.CBaseLoader)


def has_comments(text: str) -> bool:
    """Of a text that is valid YAML: whether a `#` stands between tokens, or after the `|` that opens a block."""
    if "#" not in text:
        return False
    end = 0
    tokens: Any = yaml.scan(text, yaml.CBaseLoader)
    for token in tokens:
        start = token.start_mark.index
        if text.find("#", end, start) >= 0:
            return True
        if getattr(token, "style", None) in ("|", ">") and BLOCK_COMMENT.match(text, start):
            return True
        end = max(end, token.end_mark.index)
    return False


def _broken(detail: str, guessing: bool) -> AxibenchError:
    kind = NotStructured if guessing else AxibenchError
    return kind(f"broken YAML{detail}", "Mend it, or measure it as text with `axibench count`")


def _build(text: str, guessing: bool) -> list[Any]:
    """`size` is of the block YAML that the nodes so far would take, each on a line and indented to its depth.

    Of the node that an event completes, `own` is the size at the left margin, and `held` the number of nodes.
    """
    stack = [_Open([], anchor=None, tag=None, size_before=0, nodes_before=0)]
    anchors: dict[str, _Anchored] = {}
    size = nodes = expansion = 0
    for event in events(text):
        kind, top = type(event), stack[-1]
        is_key = top.key is None and type(top.value) is dict
        if kind is yaml.ScalarEvent:
            value = key_of(event) if is_key else _tagged(_scalar(event, top.key or ""), tag_of(event))
            anchor = event.anchor
            own = len(event.value) + len(event.tag or "") + len("\n")
            held = 1
            if guessing and not event.style and _is_prose(event, is_key, top):
                raise NotStructured("prose")
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) > MAX_DEPTH:
                raise too_deep()
            stack.append(_Open({} if kind is yaml.MappingStartEvent else [], event.anchor, tag_of(event), size, nodes))
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = stack.pop()
            top = stack[-1]
            value = _tagged(_merged(closed), closed.tag)
            anchor = closed.anchor
            inside = nodes - closed.nodes_before
            own = size - closed.size_before - _INDENT * len(stack) * inside + len(closed.tag or "") + len("[]")
            held = inside + 1
            size, nodes = closed.size_before, closed.nodes_before
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise _broken(f" at line {event.start_mark.line + 1}: *{event.anchor} has no finished anchor", guessing)
            aliased = anchors[event.anchor]
            value, own, held = aliased.value, aliased.size, aliased.nodes
            anchor = None
            expansion += own + _INDENT * len(stack) * held
            if len(text) + expansion > MAX_BYTES:
                raise too_large(" once its YAML aliases are expanded")
        else:
            continue
        size += own + _INDENT * len(stack) * held
        nodes += held
        if anchor:
            anchors[anchor] = _Anchored(value, own, held)
        _place(top, value, event, guessing)
    documents: list[Any] = stack[0].value
    return documents


def _place(top: _Open, value: Any, event: Any, guessing: bool) -> None:
    if type(top.value) is list:
        top.value.append(value)
    elif top.key is None:
        top.key = value if isinstance(value, str) else str(value)
        top.key_line = event.start_mark.line
        top.key_merges = value == "<<" and not getattr(event, "style", None)
        if type(value) in (dict, list):
            raise _broken(f" at line {top.key_line + 1}: a key must be a scalar", guessing)
        if top.key in top.value:
            error = duplicate_key(top.key, f" at line {top.key_line + 1}")
            raise NotStructured(error.cause, "If this is a log, use `axibench count`") if guessing else error
    else:
        parents = value if type(value) is list else [value]
        if top.key_merges and parents and all(map(_is_untagged_mapping, parents)):
            top.merges += tuple(parents)
        else:
            top.value[top.key] = value
        top.key = None


def _is_untagged_mapping(value: Any) -> bool:
    return type(value) is dict and Tag not in map(type, value)


def _merged(closed: _Open) -> Any:
    if not closed.merges:
        return closed.value
    return {key: item for parent in (*reversed(closed.merges), closed.value) for key, item in parent.items()}


def tag_of(event: Any) -> Tag | None:
    """The node's tag, unless it has none that matters."""
    tag = getattr(event, "tag", None)  # an alias has none
    return None if tag is None or tag in _PLAIN_TAGS else Tag(short_name(tag))


def key_of(event: Any) -> Any:
    tag = event.tag and tag_of(event)
    return TaggedKey(f"{tag} {event.value}") if tag else event.value


def _tagged(value: Any, tag: Tag | None) -> Any:
    return {tag: value} if tag else value


def _scalar(event: Any, key: str) -> Any:
    text = event.value
    is_bare, _ = event.implicit  # with neither quotes nor a tag
    if not (is_bare or event.tag in _TYPED_TAGS):
        return text
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text)
    if number is None:
        return text
    if number["integer"]:
        return int(text, 0)
    return text if is_bare and only_looks_numeric(key, text) else number_from(text)


def _is_prose(event: Any, is_key: bool, top: _Open) -> bool:
    """A sentence before a colon, or a paragraph under a heading, as in a help page."""
    if is_key:
        return bool(event.value.count(" ") >= _MOST_WORDS)
    return bool(type(top.value) is dict and top.key_line < event.start_mark.line < event.end_mark.line)
