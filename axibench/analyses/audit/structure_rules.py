"""The study's variants on the shape of a command tree. Each is filed under the principle that it extends."""

import re
from collections.abc import Iterator

from axibench.analyses.audit.answers import opens_with_usage
from axibench.analyses.audit.rule import Count, Rule
from axibench.model.evidence import Evidence, Tool
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import Case
from axibench.model.surface import Command

_SMALL, _LARGE = 25, 30  # commands: "about 30", with the benefit of the doubt on each side
_DEEPEST = 3  # levels, each of which costs a round trip to discover
_THIN = 3  # commands: so few are one flag's values
_NEARLY_ALL = 0.9  # of the commands: a page that hides a few aliases still shows the whole tool
_ENOUGH_VERBS = 0.5  # of a group's: its live view need name only the common ones
_SYNONYMS = (("list", "ls"), ("view", "show"), ("delete", "remove", "rm", "destroy"), ("create", "new"))


def _groups(tool: Tool, depth: int) -> list[Command]:
    return [each for each in tool.commands if len(each.path) == depth and tool.verbs(each)]


def shallow(seen: Evidence, count: Count) -> Iterator[Case[saw.Depth]]:
    deepest = max(seen.tool.commands, key=lambda each: len(each.path))
    if depth := len(deepest.path):
        yield Case(depth <= _DEEPEST, seen.tool.help_line(deepest), saw.Depth(depth), round_trips=depth - _DEEPEST)


def flat_when_small(seen: Evidence, count: Count) -> Iterator[Case[saw.Grouping]]:
    tool = seen.tool
    if tool.verbs(tool.root):
        shape = saw.Grouping(commands=len(tool.leaves), groups=len(_groups(tool, 1)))
        yield Case(not shape.groups or shape.commands >= _SMALL, tool.help_line(tool.root), shape, round_trips=1)


def bare_group(seen: Evidence, count: Count) -> Iterator[Case[saw.BareGroup]]:
    for each in seen.samples:
        call = seen.tool.invoked_by(each.words)
        verbs, page = seen.tool.verbs(call.command), call.command.page or ""
        if call.command.path and verbs and not call.operands:
            live = each.run.exit_code == 0 and each.text.strip() != page.strip() and not opens_with_usage(each)
            named = [verb for verb in verbs if re.search(rf"\b{re.escape(verb)}\b", each.text)]
            kept = live and len(named) >= _ENOUGH_VERBS * len(verbs)
            yield Case(kept, each.command, saw.BareGroup(live, len(named), len(verbs)), count(page), round_trips=1)


def same_verbs(seen: Evidence, count: Count) -> Iterator[Case[list[saw.VerbClash]]]:
    tool = seen.tool
    groups = _groups(tool, 1)
    if len(groups) <= 1:
        return
    clashes = []
    for synonyms in _SYNONYMS:
        command_by_verb = {}
        for group in groups:
            own = [verb for verb in tool.verbs(group) if verb in synonyms]
            if len(own) == 1:  # a group with two has an alias, or means different things by them
                command_by_verb[own[0]] = f"{group.name} {own[0]}"
        if len(command_by_verb) > 1:
            clashes.append(saw.VerbClash(list(command_by_verb.values())))
    yield Case(not clashes, tool.help_line(tool.root), clashes, round_trips=1)


def flag_for_third_level(seen: Evidence, count: Count) -> Iterator[Case[list[saw.ThinGroup]]]:
    tool = seen.tool
    thin = [each for each in _groups(tool, 2) if len(tool.verbs(each)) <= _THIN]
    if thin:
        groups = [saw.ThinGroup(each.name, len(tool.verbs(each))) for each in thin]
        yield Case(False, tool.help_line(thin[0]), groups, count(thin[0].page or ""), round_trips=1)
    elif _groups(tool, 1):
        yield Case(True, tool.help_line(tool.root), [])


def no_whole_surface(seen: Evidence, count: Count) -> Iterator[Case[saw.RootPage]]:
    tool = seen.tool
    if tool.verbs(tool.root):
        leaves, page = tool.leaves, tool.root.page or ""
        on_one_line = " ".join(page.split())
        shown = [each for each in leaves if len(each.path) == 1 or each.name in on_one_line]
        whole = len(leaves) > _LARGE and len(shown) >= _NEARLY_ALL * len(leaves)
        yield Case(not whole, tool.help_line(tool.root), saw.RootPage(len(shown), len(leaves)), count(page))


RULES = [
    Rule(10, "variant-depth", shallow),
    Rule(10, "variant-flat-when-small", flat_when_small),
    Rule(8, "variant-bare-group", bare_group),
    Rule(10, "variant-same-verbs", same_verbs),
    Rule(10, "variant-third-level", flag_for_third_level),
    Rule(10, "variant-no-whole-surface", no_whole_surface),
]
