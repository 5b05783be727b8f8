"""The tokens that a provider bills for an image, by its published rule."""

import re
from math import ceil, sqrt

from axibench.model.session import Image

_CLAUDE_BEFORE_4_7 = re.compile(r"claude-3|(?:opus|sonnet|haiku)-4(?![-.](?:[7-9]|\d\d)(?!\d))")
_OPENAI_TILED = re.compile(r"gpt-4o|gpt-4\.[15](?!-mini|-nano)")
_GPT_5_TILED = re.compile(r"gpt-5(?:\.1)?(?![.\d]|-mini|-nano)")


def image_tokens(image: Image, model: str) -> int:
    """0 for a model whose rule we lack."""
    if _CLAUDE_BEFORE_4_7.search(model):
        return min(ceil(_area(image, longest_edge=1568) / 750), 1568)
    if "claude" in model:
        return _patches(image, side=28, longest_edge=2576, most=4784)
    if _OPENAI_TILED.search(model):
        return 85 + 170 * _tiles(image)
    if _GPT_5_TILED.search(model):
        return 70 + 140 * _tiles(image)
    if "gpt-5" in model:
        return _patches(image, side=32, longest_edge=2048, most=2500)
    return 0


def _shrinking(image: Image, longest_edge: int) -> float:
    return min(1.0, longest_edge / max(image.width, image.height))


def _area(image: Image, longest_edge: int) -> float:
    return image.width * image.height * _shrinking(image, longest_edge) ** 2


def _squares(image: Image, scale: float, side: int) -> int:
    return ceil(round(image.width * scale) / side) * ceil(round(image.height * scale) / side)


def _patches(image: Image, side: int, longest_edge: int, most: int) -> int:
    """A token for each square that covers the image, once it is small enough."""
    scale = min(_shrinking(image, longest_edge), side * sqrt(most / (image.width * image.height)))
    return min(_squares(image, scale, side), most)


def _tiles(image: Image) -> int:
    """Of 512 pixels, once the image fits 2,048 on its long edge and 768 on its short one."""
    return _squares(image, min(_shrinking(image, 2048), 768 / min(image.width, image.height)), 512)
