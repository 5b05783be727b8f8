"""What one tool result would have cost under each policy: in another format, or cut as `profile` would cut it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from axibench import cuts
from axibench.analyses.matrix import render
from axibench.analyses.profile.schema import suggest_for
from axibench.analyses.session.structured import Structured, structured
from axibench.analyses.session.through import Through
from axibench.cuts.cap import DEFAULT_CAP
from axibench.formats.base import Document, Format
from axibench.model.errors import AxibenchError
from axibench.model.findings.session import TextPolicy
from axibench.model.session import Call
from axibench.model.shape import is_rows
from axibench.tokenizers.base import Tokenizer

FIELDS, TRUNCATE, LIMIT = "fields", "truncate", "limit"
_TRUNCATE_AT = 500  # characters, the least that AXI advises
_ROWS_SAMPLED = 20  # to suggest fields from; more would seldom change the choice


class Rewritten(NamedTuple):
    """One result under the policies."""

    tokens: int  # of the part that they apply to
    added: Mapping[str, int]  # tokens, by policy. One that could not be applied leaves the result as it is.
    lossless: frozenset[str]  # the formats that were shown to keep all of it


class Policies:
    """Applies the policies to one log's results, and remembers what spares work on the later ones."""

    def __init__(
        self, formats: Sequence[Format], asked: cuts.Cuts, cap: int | None = None, through: Through | None = None
    ) -> None:
        self.cap = cap or DEFAULT_CAP
        self.through = through
        self.text_policies = [each for each in TextPolicy if through or each is not TextPolicy.THROUGH]
        self.formats = formats
        self.cut_names = [FIELDS, TRUNCATE] if asked.limit is None else [FIELDS, TRUNCATE, LIMIT]
        self.names = [*(form.name for form in formats), *self.cut_names, *map(str, self.text_policies)]
        self._asked = asked
        self._suggested: dict[tuple[str, ...], list[str]] = {}  # fields, by command and shape of row
        self._lossy: set[str] = set()  # one loss settles a format's verdict, so these are not decoded again

    def apply(self, call: Call, tokenizer: Tokenizer, is_selected: bool) -> Rewritten | None:
        """None if the result is not data. One that the analysis will leave out is not checked for losses."""
        result = structured(call)
        if result is None:
            return None
        texts: dict[str, str] = {}
        lossless = set()
        for form in self.formats:
            if is_selected and form.name not in self._lossy:
                text = self._checked(form, result.document)
                if text and form.name not in self._lossy:
                    lossless.add(form.name)
            else:
                text = _written(form, result.document)
            if text:
                texts[form.name] = text

        # A cut is measured in the result's own format, against the same writer, so that no format takes the credit.
        cut_texts = self._cut_texts(call.invocation.name, result)
        whole = result.text
        if cut_texts:
            whole = _written(result.form, result.document) or whole

        tokens = tokenizer.by_text([result.text, whole, *texts.values(), *cut_texts.values()])
        added = {name: tokens[text] - tokens[result.text] for name, text in texts.items()}
        added |= {name: tokens[text] - tokens[whole] for name, text in cut_texts.items()}
        return Rewritten(tokens[result.text], added, frozenset(lossless))

    def _checked(self, form: Format, document: Document) -> str | None:
        """The text. If it is not lossless, the format is noted as lossy."""
        try:
            _, text, verdict = render(document, form)
        except AxibenchError:
            return None
        if text and not verdict.is_lossless:
            self._lossy.add(form.name)
        return text

    def _cut_texts(self, command: str, result: Structured) -> dict[str, str]:
        texts = {}
        for name, value in self._cut_values(command, result.document).items():
            if value != result.document.value and (text := _written(result.form, Document(value))):
                texts[name] = text
        return texts

    def _cut_values(self, command: str, document: Document) -> dict[str, Any]:
        value, values = document.value, {}
        if present := [field for field in self._fields(command, document) if cuts.has_field(value, field)]:
            values[FIELDS] = cuts.keep_fields(value, present)
        length = self._asked.truncate or _TRUNCATE_AT
        if max(map(len, document.census.strings), default=0) > length:
            values[TRUNCATE] = cuts.truncate(value, length)
        if self._asked.limit is not None:
            values[LIMIT] = cuts.limit(value, self._asked.limit)
        return values

    def _fields(self, command: str, document: Document) -> Sequence[str]:
        """Those asked for, or else those that `profile` would suggest."""
        found = document.collection
        if self._asked.fields or not found or not is_rows(found.rows):
            return self._asked.fields
        shape = (command, *found.at, *found.rows[0])
        if not self._suggested.get(shape):
            self._suggested[shape] = suggest_for(found.rows[:_ROWS_SAMPLED])
        return self._suggested[shape]


def _written(form: Format, document: Document) -> str | None:
    try:
        return form.encode(document)
    except AxibenchError:
        return None
