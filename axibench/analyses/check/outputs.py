"""What a scenario printed: its size, its parts, and what it has lost since the snapshot."""

import re
from collections.abc import Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING

from axibench.analyses.check import paths
from axibench.analyses.check.budget import AsText, Comparison
from axibench.formats.recognise import parse
from axibench.model.config import TEXT, Reading
from axibench.model.errors import AxibenchError
from axibench.model.fields import ITEM, ROOT, STEP, field_tree
from axibench.model.findings.check import Cause, FieldsLost, FormatChange, LostField, RowsGone
from axibench.model.payload import Payload
from axibench.model.shape import find_collection, is_error, is_rows
from axibench.tokenizers.base import Tokenizer

if TYPE_CHECKING:
    from axibench.model.findings.patterns import PatternCost

_STANDARD_ERROR = "(standard error)"
_AMONG_TEXT = "json among other text"  # which no parser reads
# A snapshot may hold these as plain text: 0.1.0 did not read them, and one row can be too few to tell a table by.
_ALSO_TEXT = (TEXT, "table", "key-value", "diagnostics", "xml", _AMONG_TEXT)
# What 0.1.0 took some of those for. To it, `a.py:1: message` was a key and its value.
_ONCE_TAKEN_FOR = ("toon", "yaml", "csv", "tsv")
_WITH_A_HEADER = ("csv", "tsv")  # 0.1.0 took some headers for a title, and the first row for the header


class Output:
    def __init__(
        self,
        payload: Payload,
        printed: int,
        noise: int,
        tokenizer: Tokenizer,
        secrets: Collection[str],
        is_among_text: bool = False,
    ) -> None:
        """`printed` and `noise` are the tokens of the payload, and of what went to standard error beside it."""
        self.tokens = printed + noise
        self._payload, self._noise, self._tokenizer, self._secrets = payload, noise, tokenizer, secrets
        self._format = _AMONG_TEXT if is_among_text else _format_of(payload)
        collection = find_collection(payload.value)
        self._rows = len(collection.rows) if collection else None

    def reading(self) -> Reading:
        reading = self._reading_of(self._payload)
        if self._format != TEXT:
            return reading
        from axibench.analyses.check.patterns import digests

        return reading._replace(patterns=digests(self._pattern_costs))

    def _as_text(self, old: Reading) -> AsText:
        from axibench.analyses.check.patterns import growth

        reading = self._reading_of(Payload(self._payload.name, None, self._payload.text, TEXT))
        return AsText(reading, [] if old.patterns is None else growth(old.patterns, self._pattern_costs))

    @cached_property
    def _pattern_costs(self) -> "list[PatternCost]":
        from axibench.analyses.profile.patterns import pattern_costs

        return pattern_costs(self._payload.text or "", self._tokenizer, self._secrets)

    def _reading_of(self, payload: Payload) -> Reading:
        from axibench.analyses.profile.parts import Subject, take_apart
        from axibench.formats.anatomy.marks import NAMES

        taken = take_apart(Subject(payload, payload.text or "", payload.syntax or TEXT), self._tokenizer)
        if _format_of(payload) == TEXT:
            parts = {f"({NAMES.get(kind, kind)})": count for kind, count in taken.occupied.kinds.items()}
        else:
            parts = paths.without_secrets(taken.own_by_path(), self._secrets)
        if self._noise:
            parts[_STANDARD_ERROR] = self._noise
        return Reading(self.tokens, parts, self._rows, self._format)

    def compare(self, old: Reading) -> Comparison:
        if old.format == TEXT and self._format in _ALSO_TEXT:
            return Comparison(old, as_text=partial(self._as_text, old))
        if old.format is None and self._was_misread(old):
            return Comparison(old)
        value = self._payload.value
        if self._is_one_line_of(old):
            lost = tuple(map(_lost, paths.gaps(old.parts, [value])))
            return Comparison(old, losses=(FieldsLost(lost),) if lost else ())
        gaps = paths.gaps(old.parts, value)
        change = self._format_change(old)
        losses: list[Cause] = []
        if old.rows and not self._rows and not self._kept_its_rows(old, change, gaps):
            losses.append(RowsGone(old.rows, is_error(value)))
        elif change and (gaps or change.new == _AMONG_TEXT):
            losses.append(change)
            if dropped := self._dropped(gaps):
                losses.append(FieldsLost(tuple(LostField(gap.path) for gap in dropped)))
        elif gaps:
            losses.append(FieldsLost(tuple(map(_lost, gaps))))
        return Comparison(old, losses=tuple(losses), notes=(change,) if change else ())

    def _is_one_line_of(self, old: Reading) -> bool:
        """JSON Lines with one row left read as an object."""
        value = self._payload.value
        if self._payload.syntax != "json" or type(value) is not dict or is_error(value) or ITEM not in old.parts:
            return False
        return (old.format, self._format) in (("jsonl", "json"), (_AMONG_TEXT, _AMONG_TEXT))

    def _was_misread(self, old: Reading) -> bool:
        """Whether the snapshot's fields are all there if the text is read as 0.1.0 read it."""
        if self._format in _WITH_A_HEADER:
            return self._had_its_first_row_as_header(old)
        if self._format not in _ALSO_TEXT:
            return False
        for name in _ONCE_TAKEN_FOR:
            try:
                value = parse(self._payload.text or "", read_as=name).value
            except AxibenchError:
                continue
            collection = find_collection(value)
            rows = len(collection.rows) if collection else None
            if type(value) in (dict, list) and rows == old.rows and not paths.gaps(old.parts, value):
                return True
        return False

    def _had_its_first_row_as_header(self, old: Reading) -> bool:
        rows = self._payload.value
        if not is_rows(rows) or old.rows != len(rows) - 1:
            return False
        return not paths.gaps(old.parts, [dict.fromkeys(map(str, rows[0].values()))])

    def _format_change(self, old: Reading) -> FormatChange | None:
        if old.format == self._format or not (self._payload.text or "").strip():
            return None
        if old.format is None and self._format != TEXT:
            return self._format_change_by_size(old)
        return FormatChange(old.format, self._format)

    def _format_change_by_size(self, old: Reading) -> FormatChange | None:
        """Where the snapshot names no format, only the same rows and keys at exactly the old size prove a change."""
        if old.tokens == self.tokens or old.rows != self._rows:
            return None
        from axibench.analyses.check.earlier_format import formats_of_size

        old_keys = {paths.key_of(step) for path in old.parts for step in re.findall(STEP, path)}
        if any(field.key not in old_keys for field in field_tree(self._payload.value).walk()):
            return None
        fitting = formats_of_size(self._payload, old.tokens - old.parts.get(_STANDARD_ERROR, 0), self._tokenizer)
        return FormatChange(fitting[0], self._format) if fitting and self._format not in fitting else None

    def _kept_its_rows(self, old: Reading, change: FormatChange | None, gaps: list[paths.Gap]) -> bool:
        """Whether the rows may well be there, though no list is found: in plain text, or beside a larger field."""
        if change and change.new == TEXT:
            return True
        value = self._payload.value
        has_fields = any(f"{ITEM}." in path for path in old.parts)
        return has_fields and not gaps and not is_error(value)

    def _dropped(self, gaps: list[paths.Gap]) -> list[paths.Gap]:
        """The losses that a new format does not explain, as it does a flattened object or a dropped wrapper."""
        dropped = []
        for gap in gaps:
            key = paths.key_of(gap.path.removeprefix(gap.holder))
            columns = {name.partition(".")[0] for each in gap.held if type(each) is dict for name in each}
            if columns and key not in columns and not key.startswith(ITEM):
                dropped.append(gap)
        return dropped


def _lost(gap: paths.Gap) -> LostField:
    return LostField(gap.path, (gap.holder or ROOT) if gap.is_empty else None)


def _format_of(payload: Payload) -> str:
    """Indenting JSON changes the cost of every field, as another format does."""
    if payload.syntax == "json" and re.search(r"\n[ \t]+\S", payload.text or ""):
        return "json-pretty"
    return payload.syntax or TEXT
