"""The words of the rules on the shape of a command tree."""

from axibench.model.findings import observations as saw
from axibench.model.findings.audit import Case
from axibench.model.text import plural
from axibench.reports.kinds.audit.words import Words


def _depth(case: Case[saw.Depth]) -> str:
    return f"its deepest command is {plural(case.observed.levels, 'level')} down"


def _grouping(case: Case[saw.Grouping]) -> str:
    commands, groups = plural(case.observed.commands, "command"), case.observed.groups
    return f"{commands} in {plural(groups, 'group')}" if groups else f"{commands}, flat"


def _bare_group(case: Case[saw.BareGroup]) -> str:
    group = case.observed
    data = "data" if group.shows_data else "no data"
    return f"shows {data}, and {group.verbs_shown} of its {plural(group.verbs, 'verb')}"


def _clashes(case: Case[list[saw.VerbClash]]) -> str:
    clashes = [" but ".join(f"`{command}`" for command in clash.commands) for clash in case.observed]
    return "; ".join(clashes) or "no two groups name one verb differently"


def _thin_groups(case: Case[list[saw.ThinGroup]]) -> str:
    if case.kept:
        return "no third level holds three commands or fewer"
    first, *others = case.observed
    said = f"`{first.name}` opens a third level for only {plural(first.commands, 'command')}"
    return f"{said}, as do {len(others)} more" if others else said


def _root_page(case: Case[saw.RootPage]) -> str:
    return f"the root page shows {case.observed.shown} of {plural(case.observed.commands, 'command')}"


_COMMANDS, _GROUPS = "a tool with subcommands", "a tool with groups of subcommands"
WORDS = {
    "variant-depth": Words(_depth, "Keep groups two levels deep, and three at most", _COMMANDS),
    "variant-flat-when-small": Words(_grouping, "Below about 30 commands, list them all flat", _COMMANDS),
    "variant-bare-group": Words(
        _bare_group,
        "Make a group that is run alone show its live data and its subcommands",
        "a scenario that runs a bare group",
    ),
    "variant-same-verbs": Words(_clashes, "Use one verb for one meaning under every noun", _GROUPS),
    "variant-third-level": Words(_thin_groups, "Use a flag in place of a third level", _GROUPS),
    "variant-no-whole-surface": Words(_root_page, "Group the commands, and list one group at a time", _COMMANDS),
}
