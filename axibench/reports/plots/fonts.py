"""The fonts of a plot: matplotlib's own, and a Japanese one if the `japanese` extra is installed.

A font is named by its file and never registered, so matplotlib's font manager stays as the user had it.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.text import Text


class Font(NamedTuple):
    path: Path
    letters: frozenset[str]


def drawable(text: str) -> str:
    """A letter that the text's font lacks is spelled out, not drawn as a box."""
    letters = _best_font(text).letters
    return "".join(each if each in letters or each == "\n" else ascii(each)[1:-1] for each in text)


def set_font(text: Text) -> None:
    text.set_text(drawable(text.get_text()))
    text.set_fontproperties(FontProperties(fname=_best_font(text.get_text()).path))


def _best_font(text: str) -> Font:
    """The first of the fonts that lack the fewest of its letters."""
    return min(_fonts(), key=lambda font: len(set(text) - font.letters))


@cache
def _fonts() -> list[Font]:
    paths = [Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")]
    japanese = find_spec("matplotlib_fontja")  # found, not imported: importing it would restyle the user's plots
    if japanese and japanese.origin:
        paths += sorted(Path(japanese.origin).parent.rglob("*.ttf"))
    return [Font(path, frozenset(map(chr, get_font(str(path)).get_charmap()))) for path in paths]
