"""Lines as a terminal shows them, respelled so that each character takes exactly one place."""

import re
from collections import Counter
from itertools import chain, count
from typing import NamedTuple
from unicodedata import category, east_asian_width

from axibench.formats.table.grid import Cells

_SAMPLE = 200  # lines
_FILLER = "\0"  # the second place of a wide character; a reader is never given a NUL
_PRIVATE_USE = 0xF0000  # where the stand-ins for a letter with its accents start
_MOST_STAND_INS = 50_000  # far more than any script needs, and well inside the private planes


class Screen(NamedTuple):
    lines: list[str]
    originals: dict[int, str]  # what each character that was put in stands for

    def restored(self, cells: Cells) -> Cells:
        return [cell if cell.isascii() else cell.translate(self.originals) for cell in cells]


def screens(lines: list[str]) -> list[Screen]:
    """Each way that a tool may have measured its cells: by their width, or by their length. Likeliest first."""
    text = "\n".join(lines)
    if "\xa0\xa0" in text:  # padding, as it is copied from a web page
        return screens(text.replace("\xa0", " ").split("\n"))
    counted = Screen([line.expandtabs() for line in lines] if "\t" in text else lines, {})
    if text.isascii():
        return [counted]
    letters = set(text)
    wide = {ord(letter): letter + _FILLER for letter in letters if east_asian_width(letter) in "WF"}
    marks = "".join(letter for letter in letters if category(letter) in ("Mn", "Me", "Cf"))
    if not wide and not marks:
        return [counted]
    originals = {ord(_FILLER): ""}
    if marks:
        unused = (code for code in count(_PRIVATE_USE) if chr(code) not in letters)
        marked = re.compile(rf"[^\s{marks}][{marks}]+")
        stand_ins = {}
        for cluster in sorted(set(marked.findall(text)))[:_MOST_STAND_INS]:
            code = next(unused)
            originals[code] = cluster
            is_wide = ord(cluster[0]) in wide or "\ufe0f" in cluster  # the selector that makes an emoji of a sign
            stand_ins[cluster] = chr(code) + _FILLER if is_wide else chr(code)
        text = marked.sub(lambda found: stand_ins.get(found[0], found[0]), text)
    measured = Screen(text.translate(wide).expandtabs().split("\n"), originals)
    return sorted([measured, counted], key=_raggedness)


def _raggedness(screen: Screen) -> int:
    """Lowest where most borders, and edges of padding, stand under one another."""
    edges = (re.finditer(r"(?<=  )[^ ]|[|│┃║]|(?<=[^ ])(?=  |$)", line) for line in screen.lines[:_SAMPLE])
    places = Counter(edge.start() for edge in chain.from_iterable(edges))
    return -sum(times * times for times in places.values())
