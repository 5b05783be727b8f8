"""Unquoted `key: value` lines: `plain`, `markdown-kv`, and `hybrid`, which picks between plain and TOON."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from axibench.formats.base import Appetite, Document, Format, Indentation, Losses, Specimen, Stretches
from axibench.formats.compact import compact
from axibench.formats.sheet import cell, spell, uniform_columns
from axibench.formats.toon import TOON
from axibench.model.losses import Loss
from axibench.model.shape import is_error, is_rows, wrapper_key


def _one_line(text: str) -> str:
    return text.replace("\n", "\\n").replace("\r", "\\r") or '""'


@lru_cache(4096)
def _key(key: str) -> str:
    return compact(key) if re.search(r'^$|^[\s"#-]|: |[\n\r]', key) else key


def _inline(value: Any) -> str | None:
    """The value on one line, unless it needs lines of its own."""
    if value and type(value) is list:
        return ", ".join(spell(value, _one_line, "null")) if {dict, list}.isdisjoint(map(type, value)) else None
    return None if value and type(value) is dict else cell(value, _one_line, "null")


def member_lines(members: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for key, value in members.items():
        text = _one_line(value) if type(value) is str else _inline(value)
        if text is None:
            lines += [f"{indent}{_key(key)}:", *_nested(value, indent)]
        else:
            lines.append(f"{indent}{_key(key)}: {text}")
    return lines


def _nested(value: Any, indent: str) -> list[str]:
    if type(value) is dict:
        return member_lines(value, indent + "  ")
    lines = []
    for item in value:
        text = _inline(item)
        if text is not None:
            lines.append(f"{indent}- {text}")
            continue
        first, *others = _nested(item, indent + "  " if type(item) is list else indent)
        lines += [f"{indent}- {first.lstrip()}", *others]
    return lines


def _block(value: Any) -> str:
    """A value at the left margin. Rows are paragraphs."""
    if value and type(value) is dict:
        return "\n".join(member_lines(value))
    if not is_rows(value) or not all(value):
        return _inline(value) or "\n".join(_nested(value, ""))
    columns = uniform_columns(value)
    if columns and all({dict, list}.isdisjoint(map(type, column)) for column in columns.values()):
        paragraph = "\n".join(_key(name).replace("%", "%%") + ": %s" for name in columns)
        cells = zip(*(spell(column, _one_line, "null") for column in columns.values()), strict=True)
        return "\n\n".join(map(paragraph.__mod__, cells))
    return "\n\n".join(map(_block, value))


def _sections(value: dict[str, Any], titled: list[str], heading: Callable[[str], str]) -> str:
    has_title = set(titled)
    loose = member_lines({key: item for key, item in value.items() if key not in has_title})
    return "\n".join([*loose, *(f"{heading(_key(key))}\n{_block(value[key])}" for key in titled)])


def _plain(document: Document) -> str:
    """What the payload is about stands unindented under its name."""
    value, found = document.value, document.collection
    subject = found.at[0] if found and len(found.at) == 1 else wrapper_key(value)
    if subject is None or _inline(value[subject]) is not None:
        return _block(value)
    return _sections(value, [subject], "{}:".format)


def _markdown_kv(document: Document) -> str:
    value = document.value
    if not value or type(value) is not dict:
        return _block(value)
    return _sections(value, [key for key, item in value.items() if _inline(item) is None], "## {}".format)


def stated_losses(document: Document, text: str) -> Losses:
    """With no quotes, 42 and "42" look alike, and so do a list and a text with commas."""
    nested = list in document.census.types and document.census.nodes > 1 and not _only_rows(document)
    return (Loss.TYPES, Loss.NESTING) if nested else (Loss.TYPES,)


def _only_rows(document: Document) -> bool:
    found = document.collection
    columns = found and not found.rest and uniform_columns(found.rows)
    return bool(columns and all({dict, list}.isdisjoint(map(type, column)) for column in columns.values()))


def _hybrid(document: Document) -> Format:
    return TOON if document.collection and document.collection.rows and not is_error(document.value) else _PLAIN


def _hybrid_losses(document: Document, text: str) -> Losses:
    return (_hybrid(document).losses or stated_losses)(document, text)


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.anatomy.lines import scan_lines

    return scan_lines(specimen.text, specimen.root, sections=True)


_APPETITE = Appetite(Indentation.OUTLINE, node_bytes=65)  # each line is kept until all are joined
_PLAIN = Format("plain", _plain, stated_losses, appetite=_APPETITE, scan=_scan)
FORMATS = [
    _PLAIN,
    Format("markdown-kv", _markdown_kv, stated_losses, appetite=_APPETITE, scan=_scan),
    Format(
        "hybrid",
        lambda document: _hybrid(document).encode(document),
        _hybrid_losses,
        states_count=lambda document: _hybrid(document).states_count(document),
        appetite=_APPETITE._replace(indentation=Indentation.HEADED),
        reference=TOON.reference,
        scan=_scan,
    ),
]
