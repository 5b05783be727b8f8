"""The tokens that a provider bills for an image, by the rule for its model."""

import re
from math import ceil, sqrt
from typing import NamedTuple

from axibench.model.session import Image


class _ByArea(NamedTuple):
    pixels: int  # for each token
    longest_edge: int  # a larger image is scaled down to this, and to the next
    most_tokens: int

    def tokens(self, image: Image) -> int:
        area = image.width * image.height * _scale_to_fit(image, self.longest_edge) ** 2
        return min(ceil(area / self.pixels), self.most_tokens)


class _ByPatch(NamedTuple):
    side: int  # of the square that one token covers
    longest_edge: int
    most_tokens: int

    def tokens(self, image: Image) -> int:
        to_budget = self.side * sqrt(self.most_tokens / (image.width * image.height))
        scale = min(_scale_to_fit(image, self.longest_edge), to_budget)
        return min(_squares(image, scale, self.side), self.most_tokens)


class _ByTile(NamedTuple):
    base: int  # tokens for the image
    each: int  # and for each tile
    side: int = 512
    longest_edge: int = 2048
    shortest_edge: int = 768

    def tokens(self, image: Image) -> int:
        scale = min(_scale_to_fit(image, self.longest_edge), self.shortest_edge / min(image.width, image.height))
        return self.base + self.each * _squares(image, scale, self.side)


# By a pattern for the model's id; the first that matches holds. OpenAI's are for `detail: high`.
_RULES: dict[str, _ByArea | _ByPatch | _ByTile | None] = {
    r"claude-3|(?:opus|sonnet|haiku)-4(?![-.](?:[7-9]|\d\d)(?!\d))": _ByArea(750, 1568, 1568),  # before 4.7
    r"claude": _ByPatch(28, 2576, 4784),
    r"-mini|-nano": None,  # each has a multiplier of its own
    r"gpt-4o|gpt-4\.[15]": _ByTile(85, 170),
    r"gpt-5(?:\.1)?(?![.\d])": _ByTile(70, 140),
    r"gpt-5": _ByPatch(32, 2048, 2500),
}


def image_tokens(image: Image, model: str) -> int:
    """0 for a model whose rule we lack."""
    rule = next((rule for pattern, rule in _RULES.items() if re.search(pattern, model)), None)
    return rule.tokens(image) if rule else 0


def _scale_to_fit(image: Image, longest_edge: int) -> float:
    return min(1.0, longest_edge / max(image.width, image.height))


def _squares(image: Image, scale: float, side: int) -> int:
    return ceil(round(image.width * scale) / side) * ceil(round(image.height * scale) / side)
