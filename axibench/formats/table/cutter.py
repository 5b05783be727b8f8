"""Cuts the lines of an aligned table into cells."""

from operator import itemgetter

from axibench.formats.table.grid import Cells

_NEARLY_ALL = 0.9  # of the rows; a footer may be among them


class Cutter:
    def __init__(self, cuts: list[int], sample: list[str]) -> None:
        self.cuts = cuts
        self.width = len(cuts) + 1
        self._reach = cuts[-1] + 1
        self._at_cuts = itemgetter(*cuts)
        self._clear = self._at_cuts(" " * self._reach)
        self._pieces = itemgetter(*map(slice, [0, *cuts], [*cuts, None]))
        rows = [cells for line in sample if (cells := self.in_place(line))]
        plain = sum(all(cell and " " not in cell for cell in cells[:-1]) for cells in rows)
        self._is_word_a_cell = plain >= _NEARLY_ALL * len(rows)

    def in_place(self, line: str) -> Cells | None:
        """The cells, if the line is blank at every cut."""
        if self._at_cuts(line.ljust(self._reach)) != self._clear:
            return None
        return tuple(map(str.strip, self._pieces(line)))

    def pushed(self, line: str) -> Cells:
        """The cells of a line in which one is too long for its column."""
        words = line.strip().split(None, self.width - 1)
        if self._is_word_a_cell and len(words) >= self.width - 1:
            return words if len(words) == self.width else [*words, ""]
        cells = []
        start = push = 0
        for cut in self.cuts:
            end = max(start, cut + push)
            if line[end : end + 1].strip():
                word_start = max(start, line.rfind(" ", 0, end))
                word_end = (line + " ").index(" ", end)
                is_next_cell = line[start:word_start].strip() and end - word_start <= word_end - end
                end = word_start if is_next_cell else word_end
                push = max(0, end - cut)
            cells.append(line[start:end].strip())
            start = end
        return [*cells, line[start:].strip()]
