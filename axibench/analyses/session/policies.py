"""What one tool result would have cost in another format, or cut as `profile` would cut it."""

import re
from collections.abc import Sequence
from typing import Any

from axibench import cuts, formats
from axibench.analyses.profile.schema import suggest_for
from axibench.formats.base import Document, Format
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError
from axibench.model.payload import without_final_newline
from axibench.model.session import Call
from axibench.model.shape import is_rows
from axibench.tokenizers.base import Tokenizer

TRUNCATE = 500  # characters, the least that AXI advises


class Policies:
    def __init__(self, encoders: Sequence[Format], asked: cuts.Cuts) -> None:
        self._encoders, self._asked = encoders, asked
        self._suggested: dict[tuple[str, ...], list[str]] = {}
        self.names = [*(form.name for form in encoders), "fields", "truncate", *["limit"] * (asked.limit is not None)]

    def changes(self, call: Call, tokenizer: Tokenizer) -> tuple[int, tuple[int, ...]] | None:
        """The tokens that parse, and what each policy would add to them. None if the result is not the tool's own
        whole, structured output: what the agent's `| jq` or the harness shaped is no credit to the tool. None too
        if it has comments or tags, which a change of format would lose."""
        if call.cut or call.invocation.piped or call.invocation.several or not call.body.strip():
            return None
        try:
            value, syntax, notes, has_comments = parse(call.body)
            if notes or has_comments or not _is_data(value, syntax):
                return None
            document = Document(value)
            document.letters.encode()
            if document.census.has_tags:
                return None
        except (AxibenchError, UnicodeError):
            return None
        seen = without_final_newline(call.body)
        own = formats.resolve("json-pretty" if syntax == "json" and "\n" in seen else syntax)
        texts = [_written(form, document) or seen for form in self._encoders]
        # A cut is measured in the result's own format, against the same writer, so that no format takes the credit.
        kept = [_written(own, Document(cut)) if cut != value else None for cut in self._cuts(call, document)]
        whole = (_written(own, document) if any(kept) else None) or seen
        distinct = list(dict.fromkeys([seen, whole, *texts, *filter(None, kept)]))
        tokens = dict(zip(distinct, tokenizer.count_all(distinct), strict=True))
        changes = [tokens[text] - tokens[seen] for text in texts] + [
            tokens[text or whole] - tokens[whole] for text in kept
        ]
        return tokens[seen], tuple(changes)

    def _cuts(self, call: Call, document: Document) -> list[Any]:
        value, found, (fields, length, rows) = document.value, document.collection, self._asked
        if not fields and found and is_rows(found.rows):
            shape = (call.invocation.name, *found.at, *found.rows[0])
            fields = self._suggested[shape] = self._suggested.get(shape) or suggest_for(found.rows[:20])
        present = [field for field in fields if cuts.has_field(value, field)]
        long_text = max(map(len, document.census.strings), default=0) > (length or TRUNCATE)
        return [
            cuts.keep_fields(value, present) if present else value,
            cuts.truncate(value, length or TRUNCATE) if long_text else value,
            *([] if rows is None else [cuts.limit(value, rows)]),
        ]


def _written(form: Format, document: Document) -> str | None:
    try:
        return form.encode(document)
    except AxibenchError:
        return None


def _is_data(value: Any, syntax: str) -> bool:
    """Nobody said that this is a payload, so grep's `file: line` and a table with no header must not pass for one."""
    if syntax in ("json", "jsonl"):
        return type(value) in (dict, list)
    record = value[0] if is_rows(value) else value
    name = r"[A-Za-z_][\w-]{0,29}" if syntax not in ("csv", "tsv") else r"[A-Za-z_][\w.-]{0,29}(?: \w+)?"
    return type(record) is dict and bool(record) and all(re.fullmatch(name, key) for key in record)
