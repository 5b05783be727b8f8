"""Keeps the writing and checking of a large payload within the limits on memory."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.formats.base import Document, Format, Room
from axibench.formats.extent import Extent, extent_of
from axibench.model.errors import Unsupported
from axibench.model.memory import MB, MEMORY, MODEST_MEMORY, MODEST_PAYLOAD

_PROGRAM = 130 * MB  # the interpreter, the libraries and a vocabulary
_MAPPED = 250 * MB  # address space that is reserved and never used, which counts under `ulimit -v`
_RESERVED = 256  # bytes that orjson reserves for each item of a list. It crashes if it cannot have them.
_LEAST_ROOM = 40 * MB  # with less, a limit would refuse every format
_COPIES = 2  # of a text, as it is joined from its parts or decoded from an encoder's bytes
_SET_ENTRY_BYTES = 64  # in the census's sets, whose tables stay mostly empty
_PROCESSES = 4  # the most that share the work. Each comes to hold its own copy of the value.


class Budget(NamedTuple):
    document: Document
    extent: Extent
    limit: int
    taken: int  # before any format is written
    frugal: bool = False  # a small payload whose value leaves no room under the lower limit, which it is to stay near

    def text_bytes(self, form: Format) -> int:
        return (self.extent.characters + self.extent.indentation[form.appetite.indentation]) * self.extent.width

    def to_write(self, form: Format) -> int:
        census = self.document.census
        copy = self.extent.held if census.has_exact_decimals else 0  # in which strings stand in for them
        return _COPIES * self.text_bytes(form) + form.appetite.node_bytes * census.nodes + copy

    def require(self, form: Format) -> None:
        need = self.taken + self.to_write(form)
        if need > self.limit:
            limit = f"{self.limit // MB:,} MB"
            if self.limit == MODEST_MEMORY:
                limit += f" for a payload of up to {MODEST_PAYLOAD >> 20} MB"
            raise Unsupported(f"it would take about {round(need // MB, -1):,} MB of memory, over the limit of {limit}")

    def can_share(self, formats: Sequence[Format]) -> bool:
        """Whether several processes fit, with every text waiting to be counted at once."""
        if self.frugal:
            return False
        texts = sum(map(self.text_bytes, formats))
        at_work = max(map(self.to_write, formats), default=0)
        return self.taken + (_PROCESSES - 1) * self.extent.held + texts + at_work <= self.limit

    def room(self, shared: bool) -> Room:
        free = self.limit - self.taken
        share = free // (_PROCESSES - 1) - self.extent.held if shared else free
        lists_fit = _RESERVED * self.extent.longest < (MEMORY - self.taken) // 3
        return Room(free, 0 if self.frugal else share, self.extent.held, lists_fit)


def budget_for(document: Document, given: str | None, modest: bool = True) -> Budget | None:
    """`given` is the text that the value was read from. Unless `modest`, only the higher limit applies.

    None if the payload is too small to come near a limit.
    """
    if document.is_small(given):
        return None
    text = given or ""
    extent = extent_of(document)
    distinct = _SET_ENTRY_BYTES * (len(document.census.strings) + len(document.census.floats))
    held = extent.held - extent.repeated
    taken = _PROGRAM + held + distinct + (len(text) + len(document.letters)) * extent.width
    is_modest = modest and _is_modest(text)
    if is_modest and taken + _LEAST_ROOM <= MODEST_MEMORY:
        return Budget(document, extent, MODEST_MEMORY, taken)
    return Budget(document, extent, MEMORY, taken + _MAPPED, frugal=is_modest)


def _is_modest(text: str) -> bool:
    return 0 < len(text) <= MODEST_PAYLOAD and len(text.encode(errors="replace")) <= MODEST_PAYLOAD
