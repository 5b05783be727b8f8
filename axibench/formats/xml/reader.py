"""The value of an XML document. All the elements at one path are read together, so that they get one shape."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

from axibench.formats.delimited.cells import typed
from axibench.formats.reading import Parsed
from axibench.formats.xml.names import ATTRIBUTE, CONTENT, ITEM, LIST_ROOT, TEXT, VALUE_ROOT, key_for
from axibench.formats.xml.tree import tree_of
from axibench.model.payload import MAX_DEPTH, too_deep

_SPACE = " \t\r\n"  # all that XML counts as white space
Columns = dict[str, Iterator[Any]]  # for each name, its values in the order of the document


def read(text: str) -> Parsed:
    tree = tree_of(text)
    return Parsed(_value_of_root(tree.root), "xml", has_comments=tree.has_comments)


def _value_of_root(root: Element) -> Any:
    if root.tag == LIST_ROOT and _holds_only_items(root):
        return _values(list(root), depth=1)
    [value] = _values([root], depth=1)
    return value if root.tag == VALUE_ROOT else {key_for(root.tag): value}


def _holds_only_items(element: Element) -> bool:
    return not element.attrib and not _has_text(element) and all(child.tag == ITEM for child in element)


def _values(elements: list[Element], depth: int) -> list[Any]:
    """The value of each of the elements, which share a path."""
    if depth > MAX_DEPTH + 1:  # the innermost element is a scalar, and adds no level
        raise too_deep()
    if not elements:
        return []
    if not any(element.attrib or len(element) for element in elements):
        return _typed(elements[0].tag, [element.text or "" for element in elements])
    objects = _attributes(elements)
    children = _child_columns(elements, depth)
    if any(map(_order_matters, elements)):
        for element, members in zip(elements, objects, strict=True):
            if content := list(_content(element, children)):
                members[CONTENT] = content
    else:
        _add_children(elements, objects, children)
        _add_texts(elements, objects)
    return objects


def _attributes(elements: list[Element]) -> list[dict[str, Any]]:
    texts: dict[str, list[str]] = defaultdict(list)
    for element in elements:
        for name, text in element.items():
            texts[name].append(text)
    keys = {name: ATTRIBUTE + key_for(name) for name in texts}
    if len(set(keys.values())) < len(keys):  # two spellings of one name, which only their escapes tell apart
        keys = {name: ATTRIBUTE + name for name in texts}
    columns = {name: iter(_typed(name, column)) for name, column in texts.items()}
    return [{keys[name]: next(columns[name]) for name in element.attrib} for element in elements]


def _child_columns(elements: list[Element], depth: int) -> Columns:
    by_key: dict[str, list[Element]] = defaultdict(list)
    for element in elements:
        for child in element:
            by_key[key_for(child.tag)].append(child)
    return {key: iter(_values(children, depth + 1)) for key, children in by_key.items()}


def _add_children(elements: list[Element], objects: list[dict[str, Any]], columns: Columns) -> None:
    """A child that is repeated in any of the elements is a list in all of them."""
    repeated = {key for element in elements for key, count in _runs(element) if count > 1}
    for element, members in zip(elements, objects, strict=True):
        for child in element:
            key = key_for(child.tag)
            if key in repeated:
                members.setdefault(key, []).append(next(columns[key]))
            else:
                members[key] = next(columns[key])


def _add_texts(elements: list[Element], objects: list[dict[str, Any]]) -> None:
    texts = {at: element.text or "" for at, element in enumerate(elements) if _is_text(element.text)}
    if texts:
        for at, value in zip(texts, _typed(elements[0].tag, list(texts.values())), strict=True):
            objects[at][TEXT] = value


def _content(element: Element, columns: Columns) -> Iterator[Any]:
    """Among words, the space between two children is text too. Elsewhere it is indentation."""
    has_text = _has_text(element)
    if has_text and element.text:
        yield element.text
    for child in element:
        key = key_for(child.tag)
        yield {key: next(columns[key])}
        if has_text and child.tail:
            yield child.tail


def _order_matters(element: Element) -> bool:
    """Whether an object would lose something: text stands among the children, or their names alternate."""
    if len(element) == 0:
        return False
    keys = [key for key, _ in _runs(element)]
    distinct = set(keys)
    takes_a_reserved_key = TEXT in distinct or any(ATTRIBUTE + key_for(name) in distinct for name in element.attrib)
    return len(distinct) < len(keys) or takes_a_reserved_key or _has_text(element)


def _runs(element: Element) -> Iterator[tuple[str, int]]:
    """The key and the length of each run of children that share a name."""
    for key, run in groupby(key_for(child.tag) for child in element):
        yield key, len(list(run))


def _has_text(element: Element) -> bool:
    return _is_text(element.text) or any(_is_text(child.tail) for child in element)


def _is_text(text: str | None) -> bool:
    return bool(text and text.strip(_SPACE))


def _typed(name: str, texts: list[str]) -> list[Any]:
    """Numbers or booleans, if each gives back its own text. The version 1.0 is a label, and not the number 1."""
    if re.search("(?i)version", name) and any("." in text for text in texts):
        return texts
    values = typed(texts)
    if type(values[0]) is str or any(text in ("nan", "inf", "-inf") for text in texts):
        return texts
    return values if [str(value).lower() for value in values] == texts else texts
