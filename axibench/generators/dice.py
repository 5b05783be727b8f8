"""A random stream that is the same on every platform and Python version.

Python promises that only of `Random.random()` with a given seed, so everything here is built on that one method.
"""

import time
from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
NOW = 1_798_761_600  # 2027-01-01, from which every date counts back


class Dice:
    def __init__(self, *name: object) -> None:
        self.random = Random("/".join(map(str, name))).random

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())

    def some(self, items: Sequence[Item], low: int, high: int) -> list[Item]:
        return self.shuffled(items)[: self.between(low, high)]

    def code(self, length: int, alphabet: str = "0123456789abcdef") -> str:
        return "".join(self.pick(alphabet) for _ in range(length))

    def time(self, oldest_days: int = 90, newest_days: int = 0) -> str:
        moment = NOW - self.between(newest_days * 86_400, oldest_days * 86_400)
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))

    def version(self) -> str:
        return f"{self.between(0, 6)}.{self.between(0, 24)}.{self.between(0, 9)}"
