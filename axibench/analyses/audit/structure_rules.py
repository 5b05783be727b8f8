"""The study's variants on the shape of a command tree. Each is filed under the principle that it extends."""

import re
from collections.abc import Iterator

from axibench.analyses.audit.evidence import Evidence, Rule, Verdict
from axibench.model.surface import Command
from axibench.model.text import plural

SMALL, LARGE = 25, 30  # commands: "about 30", with the benefit of the doubt on each side
_SYNONYMS = (("list", "ls"), ("view", "show"), ("delete", "remove", "rm", "destroy"), ("create", "new"))


def _help_of(seen: Evidence, command: Command) -> str:
    return " ".join([seen.name, *command.path, "--help"])


def _groups(seen: Evidence, depth: int) -> list[Command]:
    return [each for each in seen.surface.commands if len(each.path) == depth and seen.children[each.path]]


def shallow(seen: Evidence) -> Iterator[Verdict]:
    deepest = max(seen.surface.commands, key=lambda each: len(each.path))
    if depth := len(deepest.path):
        yield Verdict(
            depth <= 3,
            _help_of(seen, deepest),
            f"its deepest command is {plural(depth, 'level')} down",
            round_trips=depth - 3,
        )


def flat_when_small(seen: Evidence) -> Iterator[Verdict]:
    groups, commands = _groups(seen, 1), len(seen.leaves())
    if seen.children[()]:
        said = (
            f"{plural(commands, 'command')} in {plural(len(groups), 'group')}"
            if groups
            else f"{plural(commands, 'command')}, flat"
        )
        yield Verdict(not groups or commands >= SMALL, _help_of(seen, seen.root), said, round_trips=1)


def bare_group(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.samples:
        group, operands = seen.command_at(each.words)
        verbs = [child.path[-1] for child in seen.children[group.path]]
        if group.path and verbs and not operands:
            live = (
                each.run.exit_code == 0
                and each.text.strip() != (group.page or "").strip()
                and not re.match(r"(?i)\s*usage:", each.text)
            )
            named = sum(bool(re.search(rf"\b{re.escape(verb)}\b", each.text)) for verb in verbs)
            said = f"shows {'data' if live else 'no data'}, and {named} of its {plural(len(verbs), 'verb')}"
            yield Verdict(live and 2 * named >= len(verbs), each.command, said, seen.count(group.page or ""), 1)


def same_verbs(seen: Evidence) -> Iterator[Verdict]:
    groups = {each.name: {child.path[-1] for child in seen.children[each.path]} for each in _groups(seen, 1)}
    clashes = []
    for synonyms in _SYNONYMS:
        used = {min(own): noun for noun, verbs in groups.items() if len(own := verbs.intersection(synonyms)) == 1}
        clashes += [" but ".join(f"`{noun} {verb}`" for verb, noun in used.items())] * (len(used) > 1)
    if len(groups) > 1:
        yield Verdict(
            not clashes,
            _help_of(seen, seen.root),
            "; ".join(clashes) or "no two groups name one verb differently",
            round_trips=1,
        )


def flag_for_third_level(seen: Evidence) -> Iterator[Verdict]:
    thin = [each for each in _groups(seen, 2) if len(seen.children[each.path]) <= 3]
    if thin:
        said = f"`{thin[0].name}` opens a third level for only {plural(len(seen.children[thin[0].path]), 'command')}"
        yield Verdict(
            False,
            _help_of(seen, thin[0]),
            said + f", as do {len(thin) - 1} more" * bool(thin[1:]),
            seen.count(thin[0].page or ""),
            1,
        )
    elif _groups(seen, 1):
        yield Verdict(True, _help_of(seen, seen.root), "no third level holds three commands or fewer")


def no_whole_surface(seen: Evidence) -> Iterator[Verdict]:
    leaves, page = seen.leaves(), " ".join((seen.root.page or "").split())
    shown = sum(len(each.path) == 1 or each.name in page for each in leaves)
    if seen.children[()]:
        whole = len(leaves) > LARGE and shown >= 0.9 * len(leaves)
        yield Verdict(
            not whole,
            _help_of(seen, seen.root),
            f"the root page shows {shown} of {plural(len(leaves), 'command')}",
            seen.count(seen.root.page or ""),
        )


_COMMANDS, _GROUPS = "a tool with subcommands", "a tool with groups of subcommands"
RULES = [
    Rule(10, "variant-depth", shallow, "Keep groups two levels deep, and three at most", _COMMANDS),
    Rule(10, "variant-flat-when-small", flat_when_small, "Below about 30 commands, list them all flat", _COMMANDS),
    Rule(
        8,
        "variant-bare-group",
        bare_group,
        "Make a bare group show its live data and its own verbs",
        "a scenario that runs a bare group",
    ),
    Rule(10, "variant-same-verbs", same_verbs, "Use one verb for one meaning under every noun", _GROUPS),
    Rule(10, "variant-third-level", flag_for_third_level, "Use a flag in place of a third level", _GROUPS),
    Rule(
        10, "variant-no-whole-surface", no_whole_surface, "Group the commands, and show one node at a time", _COMMANDS
    ),
]
