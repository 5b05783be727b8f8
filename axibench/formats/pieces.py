"""A large value as a series of small ones, for encoders and decoders that build a tree of their own."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

PIECE = 10_000  # nodes; ryaml and rtoml then hold a few megabytes


class Piece(NamedTuple):
    """Some neighbours from one list or object, inside the lists and objects that lead to them."""

    value: Any
    shared: int | None  # the depth of the innermost container that an earlier piece began; None for the first piece


def pieces(value: Any) -> Iterator[Piece]:
    """In the order of the text. Each scalar and each empty container is in exactly one."""
    if type(value) not in (dict, list) or not value:
        yield Piece(value, None)
        return
    keys = list(value) if type(value) is dict else None
    items = value if keys is None else list(value.values())

    def holding(start: int, run: list[Any]) -> Any:
        return run if keys is None else dict(zip(keys[start : start + len(run)], run, strict=True))

    start, length = 0, 1
    while start < len(items):
        run = items[start : start + length]
        nodes = _nodes(run)
        if nodes > PIECE and len(run) > 1:
            length = len(run) // 2
            continue
        here = 0 if start else None
        if nodes > PIECE:
            for inner in pieces(run[0]):
                yield Piece(holding(start, [inner.value]), here if inner.shared is None else inner.shared + 1)
        else:
            yield Piece(holding(start, run), here)
        start += len(run)
        length = max(1, len(run) * PIECE // (2 * nodes))  # aims at half a piece, so that few runs are tried twice


def _nodes(level: list[Any]) -> int:
    """How many nodes these values hold. It stops counting once they are more than a piece."""
    nodes = len(level)
    while not {dict, list}.isdisjoint(map(type, level)):
        children = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        nodes += sum(map(len, children))
        if nodes > PIECE:
            break
        level = list(chain.from_iterable(children))
    return nodes


class Continuation(NamedTuple):
    """In an indented format, what a piece adds to the text is the text of `whole` less the text of `lead`."""

    lead: Any  # the containers that are already open, with a stand-in for what was written in them
    whole: Any  # the same, followed by the piece


def continuation(value: Any, shared: int) -> Continuation:
    if shared == 0:
        if type(value) is list:
            return Continuation([0], [0, *value])
        stand_in = "k"
        while stand_in in value:
            stand_in += "k"
        return Continuation({stand_in: 0}, {stand_in: 0, **value})
    if type(value) is list:
        inner = continuation(value[0], shared - 1)
        return Continuation([inner.lead], [inner.whole])
    ((key, item),) = value.items()
    inner = continuation(item, shared - 1)
    return Continuation({key: inner.lead}, {key: inner.whole})
