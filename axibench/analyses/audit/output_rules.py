"""Principles 1 to 5 and 7: what the tool prints when all goes well."""

import re
from collections.abc import Iterator
from typing import Any

from axibench import cuts, formats
from axibench.analyses.audit.evidence import Evidence, Rule, Sample, Verdict, worked
from axibench.analyses.profile.schema import SIZE, suggest_for
from axibench.analyses.profile.traits import LONG_TEXT
from axibench.formats import toon
from axibench.formats.base import Document
from axibench.model.errors import AxibenchError
from axibench.model.shape import find_collection, is_rows
from axibench.model.text import plural

SHORTEST_CUT, LONGEST_CUT = 500, 1500
HOOK_TOKENS = 500
_CUT = re.compile(r"(?i)[(\[.…]\s*truncated|\btruncated[,:)\]]|(?:…|\.\.\.)\s*[(\[]\+?[\d,]+ ")
_SIZE = re.compile(r"(?i)\d ?(?:more |total )?(?:char|byte|line|[km]b)|(?:of|total:?) \d")
_TOTAL = re.compile(r"(?im)^[^\w\n]*\w*(?:count|total)\w*\W+\d|\b\d+ (?:of \d+|total)\b")


def _saving(seen: Evidence, sample: Sample, smaller: Any) -> int | None:
    """What a smaller value saves, in the sample's own format."""
    form = formats.resolve(sample.syntax)
    try:
        return seen.count(form.encode(Document(sample.value))) - seen.count(form.encode(Document(smaller)))
    except AxibenchError:
        return None


def _rows(sample: Sample) -> list[dict[str, Any]]:
    found = find_collection(sample.value)
    members = sample.value.values() if type(sample.value) is dict else ()
    return next(filter(is_rows, [found and found.rows, *members]), None) or []


def _strings(sample: Sample) -> set[str]:
    return {sample.body} if sample.value is None else Document(sample.value).census.strings - set(sample.hints)


def efficient_format(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list", "detail"):
        lines = [line for line in each.body.splitlines() if line.strip()]
        members = each.kind != "list" and bool(lines) and all(re.match(r"[\w -]+:(?: |$)|  ", line) for line in lines)
        if each.syntax == "toon" or each.broken.startswith("broken TOON") or members:
            yield Verdict(
                True, each.command, "prints key: value lines" if members and each.syntax != "toon" else "prints TOON"
            )
        elif each.value is None:
            yield from [Verdict(False, each.command, "prints unstructured text")] * (len(lines) > 1)
        else:
            tokens, document = seen.count(each.text.rstrip("\n")), Document(each.value)
            better = seen.count(formats.resolve("hybrid").encode(document))
            said = f"prints {each.syntax} in {tokens:,} tokens, where TOON or key: value takes {better:,}"
            yield Verdict(
                better >= tokens and each.syntax not in ("csv", "tsv"), each.command, said, max(tokens - better, 0)
            )


def true_lengths(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list", "detail", "empty", "mutation"):
        blocks = [(int(block[1]), len(toon.hints_of(block))) for block in re.finditer(toon.HINT_BLOCK, each.text)]
        wrong = [f"help[{said}] holds {plural(held, 'hint')}" for said, held in blocks if said != held]
        wrong += [each.broken] * bool(re.search(r"(?i)^broken TOON.*(?:length|expected \d|count|rows)", each.broken))
        if wrong or (each.syntax == "toon" and re.search(r"\[\d+\]", each.text)):
            yield Verdict(not wrong, each.command, "; ".join(wrong) or "each [N] matches what follows it")


def few_fields(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list"):
        if rows := _rows(each):
            widest = max(rows, key=len)
            said = f"{plural(len(widest), 'field')} a row: {', '.join(list(widest)[:8])}" + ", …" * (len(widest) > 8)
            kept = (
                [name for name in suggest_for(rows[:20]) if cuts.has_field(each.value, name)]
                if len(widest) > SIZE
                else []
            )
            saving = _saving(seen, each, cuts.keep_fields(each.value, kept)) if kept else None
            yield Verdict(len(widest) <= SIZE, each.command, said + f"; {','.join(kept)} may do" * bool(kept), saving)


def no_long_text(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list"):
        if rows := _rows(each):
            long = [text for text in Document(rows).census.strings if len(text) > LONG_TEXT]
            said = (
                f"a row holds a text of {max(map(len, long)):,} characters"
                if long
                else f"no cell is over {LONG_TEXT} characters"
            )
            yield Verdict(not long, each.command, said, sum(map(seen.count, long)))


def fields_option(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("list"):
        command, _ = seen.command_at(each.words)
        if command.page is not None and each.scenario and each.scenario.command:
            offered = re.search(r"--(?:fields|columns|json fields)\b", command.page)
            yield Verdict(bool(offered), each.command, f"its help offers {offered[0] if offered else 'no --fields'}")


def cuts_long_text(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("detail"):
        marks = [(mark.start(), text) for text in _strings(each) if (mark := _CUT.search(text))]
        longest = max(map(len, _strings(each) if each.value is not None else each.body.splitlines()), default=0)
        if marks and each.value is not None and not 0.9 * SHORTEST_CUT <= max(marks)[0] <= LONGEST_CUT + 10:
            yield Verdict(False, each.command, f"cuts text at about {max(marks)[0]:,} characters")
        elif marks:
            sized = bool(_SIZE.search(each.text))
            yield Verdict(
                sized, each.command, f"cuts long text, {'and gives' if sized else 'but does not give'} its total size"
            )
        elif longest > LONGEST_CUT:
            saving = None if each.value is None else _saving(seen, each, cuts.truncate(each.value, LONGEST_CUT))
            yield Verdict(False, each.command, f"prints a text of {longest:,} characters whole", saving)


def hints_at_full(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("detail"):
        cut, hinted = bool(_CUT.search(each.text) or re.search(r"\b\d+ of \d+\b", each.body)), "--full" in each.text
        if _CUT.search(each.text) or hinted:
            said = (
                f"{'cuts' if cut else 'cuts nothing'}{', and hints at' if hinted else ', but does not hint at'} --full"
            )
            yield Verdict(cut == hinted, each.command, said, round_trips=1)


def full_returns_all(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("detail"):
        if (
            each.scenario
            and each.scenario.run_hints
            and each.scenario.command
            and "--full" in each.text
            and _CUT.search(each.text)
        ):
            full = seen.again(each.scenario, [*each.words, "--full"])
            whole = worked(full) and not _CUT.search(full.text) and len(full.text) > len(each.body)
            yield Verdict(
                whole,
                full.command,
                "returns the whole text" if whole else f"exits {full.run.exit_code}, and not with the whole text",
                round_trips=1,
            )


def states_total(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list"):
        found = find_collection(each.value)
        beside = formats.resolve("plain").encode(Document(found.rest)) if found else each.body
        total = _TOTAL.search(beside)
        if total or (each.kind == "list" and each.text.strip()):
            said = "states its total" if total else "does not say how many there are in all"
            yield Verdict(bool(total), each.command, said, round_trips=1)


def says_zero(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("empty"):
        zero = re.search(r"(?i)(?<![\w.])0(?!\.?\w)|\b(?:no|none|nothing|zero|empty)\b", each.body)
        context = re.search(r"[A-Za-z]{3}", re.sub(r"(?i)count|total|none", "", each.body))
        kept = bool(zero and context) and each.run.exit_code == 0 and not _rows(each)
        yield Verdict(kept, each.command, f"exits {each.run.exit_code} and prints {each.first_line}", round_trips=1)


def small_hook(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("hook"):
        tokens = seen.count(each.run.output)
        yield Verdict(
            tokens <= HOOK_TOKENS, each.command, f"puts {tokens:,} tokens into every session", tokens - HOOK_TOKENS
        )


def hook_installs_twice(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.repeats:
        if re.search(r"\bhooks?\b", " ".join(each.words)):
            yield Verdict(
                worked(each), each.command, f"is a command of its own, and exits {each.run.exit_code} when repeated"
            )


_LIST, _DETAIL = "a list scenario with rows in a structured format", "a detail scenario with long text"
RULES = [
    Rule(
        1,
        "efficient-format",
        efficient_format,
        "Print TOON for lists, and key: value lines for one object",
        "a list or detail scenario",
    ),
    Rule(
        1,
        "true-lengths",
        true_lengths,
        "Write TOON with an encoder, so that each [N] is right",
        "a list scenario that prints TOON",
    ),
    Rule(2, "few-fields", few_fields, f"Show at most {SIZE} fields a row, and the rest on request", _LIST),
    Rule(2, "no-long-text-in-lists", no_long_text, "Leave long text to the detail view", _LIST),
    Rule(
        2,
        "fields-option",
        fields_option,
        "Add --fields, so that an agent can ask for more",
        "a list scenario whose help page was read",
    ),
    Rule(
        3,
        "cuts-long-text",
        cuts_long_text,
        f"Cut text at {SHORTEST_CUT} to {LONGEST_CUT:,} characters, and give its total size",
        _DETAIL,
    ),
    Rule(3, "full-hint", hints_at_full, "Hint at --full when something was cut, and only then", _DETAIL),
    Rule(
        3, "full-returns-all", full_returns_all, "Make --full print the whole text", f"{_DETAIL} and run_hints = true"
    ),
    Rule(4, "states-total", states_total, "Print `count: N of M total` above the rows", "a list scenario"),
    Rule(5, "says-zero", says_zero, "Exit 0 and say so in words, such as `tasks: 0 open tasks`", "an empty scenario"),
    Rule(7, "small-hook", small_hook, f"Keep a start-up hook's output under {HOOK_TOKENS} tokens", "a hook scenario"),
    Rule(
        7,
        "hook-installs-twice",
        hook_installs_twice,
        "Make installing the hook again a no-op that exits 0",
        "a mutation scenario that installs the hook",
    ),
]
