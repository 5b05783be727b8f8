"""The words of the rules on what a tool prints when all goes well."""

from axibench.model.evidence import Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import HOOK_TOKENS, LONGEST_CUT, SHORTEST_CUT, Case
from axibench.model.shape import MOST_FIELDS
from axibench.model.text import plural
from axibench.reports.kinds.audit.words import Words, exits, exits_and_prints

_NAMES_SHOWN = 8  # of a row's fields: what fits on a line
_LAYOUTS = {
    saw.Layout.TOON: "TOON",
    saw.Layout.KEY_VALUE: "key: value lines",
    saw.Layout.UNSTRUCTURED: "unstructured text",
}


def _format(case: Case[saw.Layout | saw.OtherFormat]) -> str:
    form = case.observed
    if isinstance(form, saw.Layout):
        return f"prints {_LAYOUTS[form]}"
    said = f"takes {form.tokens:,} tokens as {form.syntax}, where TOON or key: value takes {form.tokens_as_advised:,}"
    if form.lacks_count:
        return f"{said} and also says how many rows there are"
    return said


def _lengths(case: Case[saw.Lengths]) -> str:
    wrong = [f"help[{each.declared}] holds {plural(each.held, 'hint')}" for each in case.observed.wrong_hint_blocks]
    if case.observed.wrong_array:
        wrong.append(case.observed.wrong_array.cause)
    return "; ".join(wrong) or "each [N] matches what follows it"


def _fields(case: Case[saw.RowFields]) -> str:
    row = case.observed
    said = f"{plural(len(row.names), 'field')} a row: {', '.join(row.names[:_NAMES_SHOWN])}"
    if len(row.names) > _NAMES_SHOWN:
        said += ", …"
    if row.enough:
        said += f"; {','.join(row.enough)} may do"
    return said


def _longest_cell(case: Case[saw.LongestCell]) -> str:
    if case.kept:
        return f"no cell is over {case.observed.limit} characters"
    return f"a row holds a text of {case.observed.characters:,} characters"


def _fields_option(case: Case[saw.FieldsOption]) -> str:
    return f"its help offers {case.observed.flag or 'no --fields'}"


def _long_text(case: Case[saw.LongText]) -> str:
    match case.observed.cutting:
        case saw.Cutting.WITH_SIZE:
            return "cuts long text, and gives its total size"
        case saw.Cutting.WITHOUT_SIZE:
            return "cuts long text, but does not give its total size"
        case saw.Cutting.OUT_OF_RANGE:
            return f"cuts text at about {case.observed.characters:,} characters"
        case saw.Cutting.NOT_AT_ALL:
            return f"prints a text of {case.observed.characters:,} characters whole"


def _full_hint(case: Case[saw.FullHint]) -> str:
    cuts = "cuts" if case.observed.cuts else "cuts nothing"
    hints = "and hints" if case.observed.hints else "but does not hint"
    return f"{cuts}, {hints} at --full"


def _in_full(case: Case[Sample]) -> str:
    return "returns the whole text" if case.kept else f"{exits(case.observed)}, and not with the whole text"


def _total(case: Case[Sample]) -> str:
    return "states its total" if case.kept else "does not say how many there are in all"


def _empty(case: Case[Sample]) -> str:
    return exits_and_prints(case.observed)


def _hook_size(case: Case[saw.HookSize]) -> str:
    return f"puts {case.observed.tokens:,} tokens into every session"


def _second_install(case: Case[Sample]) -> str:
    return f"is a command of its own, and {exits(case.observed)} when repeated"


_LIST, _DETAIL = "a list scenario with rows that can be read", "a detail scenario with long text"
WORDS = {
    "efficient-format": Words(
        _format, "Print TOON for lists, and key: value lines for one object", "a list or detail scenario"
    ),
    "true-lengths": Words(
        _lengths, "Write TOON with an encoder, so that each [N] is right", "a list scenario that prints TOON"
    ),
    "few-fields": Words(_fields, f"Show at most {MOST_FIELDS} fields a row, and the rest on request", _LIST),
    "no-long-text-in-lists": Words(_longest_cell, "Leave long text to the detail view", _LIST),
    "fields-option": Words(
        _fields_option, "Add --fields, so that an agent can ask for more", "a list scenario whose help page was read"
    ),
    "cuts-long-text": Words(
        _long_text, f"Cut text at {SHORTEST_CUT} to {LONGEST_CUT:,} characters, and give its total size", _DETAIL
    ),
    "full-hint": Words(_full_hint, "Hint at --full when something was cut, and only then", _DETAIL),
    "full-returns-all": Words(_in_full, "Make --full print the whole text", f"{_DETAIL} and run_hints = true"),
    "states-total": Words(_total, "Print `count: N of M total` above the rows", "a list scenario"),
    "says-zero": Words(_empty, "Exit 0 and say so in words, such as `tasks: 0 open tasks`", "an empty scenario"),
    "small-hook": Words(_hook_size, f"Keep a start-up hook's output under {HOOK_TOKENS} tokens", "a hook scenario"),
    "hook-installs-twice": Words(
        _second_install,
        "Make installing the hook again a no-op that exits 0",
        "a mutation scenario that installs the hook",
    ),
}
