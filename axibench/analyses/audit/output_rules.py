"""Principles 1 to 5 and 7: what the tool prints when all goes well."""

import re
from collections.abc import Iterator
from typing import Any

from axibench import cuts, formats
from axibench.analyses.audit import text_shapes
from axibench.analyses.audit.answers import CUT_MARK, SHOWN_OF
from axibench.analyses.audit.rule import Count, Rule
from axibench.analyses.profile.schema import suggest_for
from axibench.analyses.profile.traits import LONG_TEXT
from axibench.formats.base import Document
from axibench.model.config import ScenarioKind as Kind
from axibench.model.errors import AxibenchError
from axibench.model.evidence import Evidence, Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import HOOK_TOKENS, LONGEST_CUT, SHORTEST_CUT, Case
from axibench.model.shape import MOST_FIELDS, find_collection, is_rows

_SIZE = re.compile(r"(?i)\d ?(?:more |total )?(?:char|byte|line|[km]b)|(?:of|total:?) \d")
# Flags that choose what a row shows. `--format` and `--output` do so only if they take a template or columns.
_FIELDS_OPTION = re.compile(
    r"--(?:fields|columns?|template|json fields|jq)(?![\w-])|custom-columns|--format(?=\s[^\n]*\btemplate\b)"
)
_ADVISED = "hybrid"  # the format that AXI asks for: TOON for a list, and key: value lines for one object
_AS_CHEAP = 1.05  # times the advised format's tokens: ids and times alone move a count by a few percent
_ROWS_SAMPLED = 20  # enough to tell what each field is for
_EARLIEST_MARK = 0.9 * SHORTEST_CUT  # a cut at a word's end falls a little short
_LATEST_MARK = LONGEST_CUT + 10  # an ellipsis or a line break may come before the mark


def _tokens_in(format_name: str, value: Any, count: Count) -> int | None:
    try:
        return count(formats.resolve(format_name).encode(Document(value)))
    except AxibenchError:
        return None


def _saving(sample: Sample, smaller: Any, count: Count) -> int | None:
    """What a smaller value saves in the sample's own format or, if that is only read, in the advised one."""
    name = sample.syntax.name if sample.syntax.is_written else _ADVISED
    before, after = _tokens_in(name, sample.value, count), _tokens_in(name, smaller, count)
    return None if before is None or after is None else before - after


def _rows(sample: Sample) -> list[dict[str, Any]]:
    found = find_collection(sample.value)
    members = sample.value.values() if type(sample.value) is dict else ()
    return next(filter(is_rows, [found and found.rows, *members]), None) or []


def efficient_format(seen: Evidence, count: Count) -> Iterator[Case[saw.Layout | saw.OtherFormat]]:
    for each in seen.of(Kind.HOME, Kind.LIST, Kind.DETAIL):
        lines = text_shapes.filled_lines(each.body)
        if each.syntax.is_toon:
            yield Case(True, each.command, saw.Layout.TOON)
        elif each.kind is not Kind.LIST and text_shapes.is_key_value(lines):
            yield Case(True, each.command, saw.Layout.KEY_VALUE)
        elif each.toon_fault:  # the format is the right one; its lengths are another rule's concern
            yield Case(True, each.command, saw.Layout.TOON)
        elif each.value is None:
            if len(lines) > 1:
                yield Case(False, each.command, saw.Layout.UNSTRUCTURED)
        elif (advised := _tokens_in(_ADVISED, each.value, count)) is not None:
            yield _against_advised(each, count(each.text.rstrip("\n")), advised)


def _against_advised(sample: Sample, tokens: int, advised: int) -> Case[saw.OtherFormat]:
    """Bare columns are cheap partly because they leave out the count that TOON gives."""
    costs_more = tokens > _AS_CHEAP * advised
    lacks_count = sample.syntax.has_headings and not _states_total(sample)
    form = saw.OtherFormat(sample.syntax.name, tokens, advised, lacks_count)
    return Case(not costs_more and not lacks_count, sample.command, form, max(tokens - advised, 0))


def true_lengths(seen: Evidence, count: Count) -> Iterator[Case[saw.Lengths]]:
    for each in seen.of(Kind.HOME, Kind.LIST, Kind.DETAIL, Kind.EMPTY, Kind.MUTATION):
        blocks = [block for block in each.hint_blocks if block.declared != block.held]
        array = each.toon_fault if each.toon_fault and each.toon_fault.miscounted else None
        wrong = bool(blocks or array)
        if wrong or (each.syntax.is_toon and re.search(r"\[\d+\]", each.text)):
            yield Case(not wrong, each.command, saw.Lengths(blocks, array))


def few_fields(seen: Evidence, count: Count) -> Iterator[Case[saw.RowFields]]:
    for each in seen.of(Kind.HOME, Kind.LIST):
        rows = _rows(each)
        if not rows:
            continue
        widest = max(rows, key=len)
        names = [name for name in widest if name not in each.syntax.qualifiers]
        if len(names) <= MOST_FIELDS:
            yield Case(True, each.command, saw.RowFields(names, enough=[]))
            continue
        enough = [name for name in suggest_for(rows[:_ROWS_SAMPLED]) if cuts.has_field(each.value, name)]
        saving = _saving(each, cuts.keep_fields(each.value, enough), count) if enough else None
        yield Case(False, each.command, saw.RowFields(names, enough), saving)


def no_long_text(seen: Evidence, count: Count) -> Iterator[Case[saw.LongestCell]]:
    for each in seen.of(Kind.HOME, Kind.LIST):
        if rows := _rows(each):
            texts = Document(rows).census.strings
            long = [text for text in texts if len(text) > LONG_TEXT]
            longest = saw.LongestCell(max(map(len, texts), default=0), LONG_TEXT)
            yield Case(not long, each.command, longest, sum(map(count, long)))


def fields_option(seen: Evidence, count: Count) -> Iterator[Case[saw.FieldsOption]]:
    for each in seen.of(Kind.LIST):
        page = seen.tool.invoked_by(each.words).command.page
        if page is not None and each.is_declared_command:
            offered = _FIELDS_OPTION.search(page)
            yield Case(bool(offered), each.command, saw.FieldsOption(offered[0] if offered else None))


def cuts_long_text(seen: Evidence, count: Count) -> Iterator[Case[saw.LongText]]:
    for each in seen.of(Kind.DETAIL):
        structured = each.value is not None
        texts = Document(each.value).census.strings - set(each.hints) if structured else {each.body}
        marks = [mark.start() for text in texts if (mark := CUT_MARK.search(text))]
        longest = max(map(len, texts if structured else each.body.splitlines()), default=0)
        if marks:
            cutting = _cutting(each, max(marks))
            yield Case(cutting is saw.Cutting.WITH_SIZE, each.command, saw.LongText(cutting, max(marks)))
        elif longest > LONGEST_CUT:
            saving = _saving(each, cuts.truncate(each.value, LONGEST_CUT), count) if structured else None
            yield Case(False, each.command, saw.LongText(saw.Cutting.NOT_AT_ALL, longest), saving)


def _cutting(sample: Sample, mark: int) -> saw.Cutting:
    """Only a structured text shows where the cut string starts."""
    if sample.value is not None and not _EARLIEST_MARK <= mark <= _LATEST_MARK:
        return saw.Cutting.OUT_OF_RANGE
    return saw.Cutting.WITH_SIZE if _SIZE.search(sample.text) else saw.Cutting.WITHOUT_SIZE


def hints_at_full(seen: Evidence, count: Count) -> Iterator[Case[saw.FullHint]]:
    for each in seen.of(Kind.DETAIL):
        marked, hinted = bool(CUT_MARK.search(each.text)), "--full" in each.text
        if marked or hinted:
            cut = marked or bool(SHOWN_OF.search(each.body))
            yield Case(cut == hinted, each.command, saw.FullHint(cut, hinted), round_trips=1)


def full_returns_all(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.in_full:
        full = each.response
        whole = full.worked and not CUT_MARK.search(full.text) and len(full.text) > len(each.origin.body)
        yield Case(whole, full.command, full, round_trips=1)


def states_total(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.of(Kind.HOME, Kind.LIST):
        stated = _states_total(each)
        if stated or (each.kind is Kind.LIST and each.text.strip()):
            yield Case(stated, each.command, each, round_trips=1)


def _states_total(sample: Sample) -> bool:
    found = find_collection(sample.value)
    if not found:
        return text_shapes.states_total_within(sample.body)
    rest = Document({key: value for key, value in found.rest.items() if key != "help"})
    # Each text also stands by itself, since it may be a line that the tool printed above or below its rows.
    beside = [formats.resolve("plain").encode(rest), *rest.census.strings]
    return text_shapes.states_total_beside(len(found.rows), "\n".join(beside))


def says_zero(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.of(Kind.EMPTY):
        zero = re.search(r"(?i)(?<![\w.])0(?!\.?\w)|\b(?:no|none|nothing|zero|empty)\b", each.body)
        of_what = re.search(r"[A-Za-z]{3}", re.sub(r"(?i)count|total|none", "", each.body))
        kept = bool(zero and of_what) and each.run.exit_code == 0 and not _rows(each)
        yield Case(kept, each.command, each, round_trips=1)


def small_hook(seen: Evidence, count: Count) -> Iterator[Case[saw.HookSize]]:
    for each in seen.of(Kind.HOOK):
        tokens = count(each.run.output)
        yield Case(tokens <= HOOK_TOKENS, each.command, saw.HookSize(tokens), tokens - HOOK_TOKENS)


def hook_installs_twice(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.repeats:
        again = each.response
        if re.search(r"\bhooks?\b", " ".join(again.words)):
            yield Case(again.worked, again.command, again)


RULES = [
    Rule(1, "efficient-format", efficient_format),
    Rule(1, "true-lengths", true_lengths),
    Rule(2, "few-fields", few_fields),
    Rule(2, "no-long-text-in-lists", no_long_text),
    Rule(2, "fields-option", fields_option),
    Rule(3, "cuts-long-text", cuts_long_text),
    Rule(3, "full-hint", hints_at_full),
    Rule(3, "full-returns-all", full_returns_all),
    Rule(4, "states-total", states_total),
    Rule(5, "says-zero", says_zero),
    Rule(7, "small-hook", small_hook),
    Rule(7, "hook-installs-twice", hook_installs_twice),
]
