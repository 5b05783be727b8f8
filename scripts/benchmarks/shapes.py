"""Payloads of a given size in the shapes that take the most memory."""

import json
import random
from collections.abc import Callable, Iterator
from itertools import count


def _filled(size: int, opening: str, items: Iterator[str], closing: str, between: str = ",") -> str:
    """As many items as fit in `size` bytes."""
    kept = []
    room = size - len(opening) - len(closing)
    for item in items:
        room -= len(item.encode()) + len(between)
        if room < 0:
            break
        kept.append(item)
    return opening + between.join(kept) + closing


def _repeated(item: str) -> Callable[[int], str]:
    return lambda size: _filled(size, "[", (item for _ in count()), "]")


def _polygon(size: int) -> str:
    draw = random.Random(0).randrange
    points = (f"[{draw(100)},{draw(100)}]" for _ in count())
    return _filled(size, '{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[', points, "]]}}")


def _deep(size: int) -> str:
    return _filled(size, '{"a":' * 60 + "[", (str(n % 10) for n in count()), "]" + "}" * 60)


def _map(size: int) -> str:
    return _filled(size, "{", (f'"k{n:x}":{{"v":{n % 10}}}' for n in count()), "}")


def _prose(size: int) -> str:
    words = random.Random(0).choices(["naïve", "日本語", "🙂", "tokens", "the", "of", "\\n"], k=size // 4)
    return _filled(size, '{"body":"', iter(words), '"}', " ")


def _rows(size: int) -> str:
    rows = (json.dumps({"id": n, "title": f"Task {n} 🙂", "done": n % 3 == 0}, ensure_ascii=False) for n in count())
    return _filled(size, "[", rows, "]")


# By file name, whose ending gives the syntax.
SHAPES: dict[str, Callable[[int], str]] = {
    "polygon.json": _polygon,
    "deep.json": _deep,
    "chains.json": _repeated("[" * 60 + "]" * 60),
    "zeros.json": _repeated("0"),
    "empty-lists.json": _repeated("[]"),
    "empty-objects.json": _repeated("{}"),
    "small-objects.json": _repeated('{"a":{}}'),
    "map.json": _map,
    "prose.json": _prose,
    "one-word.json": lambda size: json.dumps("a" * (size - 2)),
    "rows.json": _rows,
    "zeros.yaml": lambda size: _filled(size, "", ("- 0" for _ in count()), "", "\n"),
    "digits.csv": lambda size: _filled(size, "a,b\n", (f"{n % 10},{n % 7}" for n in count()), "", "\n"),
}
