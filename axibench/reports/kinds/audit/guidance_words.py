"""The words of the rules on the home view, hints and help."""

from axibench.model.evidence import FollowUp, Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import AT_ONCE, Case
from axibench.model.text import plural
from axibench.reports.kinds.audit.words import Words, ending, exits, exits_and_prints, quote, telling_line


def _home(case: Case[saw.Home]) -> str:
    home = case.observed.sample
    match case.observed.view:
        case saw.HomeView.STOPPED:
            return ending(home)
        case saw.HomeView.HELP:
            return f"prints help in place of content, and {exits(home)}"
        case saw.HomeView.SILENT | saw.HomeView.CONTENT:
            return exits_and_prints(home)


def _suggestions(case: Case[saw.Suggestions]) -> str:
    if case.kept:
        return f"its {plural(case.observed.commands, 'suggested command')} can be found in the help"
    return f"no help page lists `{case.observed.unlisted[0]}`"


def _values(case: Case[saw.InventedValues]) -> str:
    if case.kept:
        return "each value is a <placeholder> or is in the output"
    return f"suggests `{case.observed.words[0]}`, which is neither a <placeholder> nor in the output"


def _part_of_a_list(case: Case[Sample]) -> str:
    return f"shows part of a list, {'and a' if case.kept else 'but no'} hint says how to see the rest"


def _next_step(case: Case[Sample]) -> str:
    if case.kept:
        return "its hints name a next step"
    return f"its only hint is {quote(case.observed, case.observed.hints[0])}"


def _followed(case: Case[FollowUp]) -> str:
    tried = case.observed.response
    return f"this hint of `{case.observed.origin.command}` {exits(tried)}: {telling_line(tried)}"


def _identity(case: Case[saw.MissingKeys]) -> str:
    if case.kept:
        return "has bin: and description:"
    keys = " or ".join(f"{key}:" for key in case.observed.keys)
    return f"has no {keys} line"


def _pages(case: Case[saw.HelpPages | Sample]) -> str:
    pages = case.observed
    if isinstance(pages, Sample):
        return f"gives no help page: {ending(pages) if pages.run.stopped else exits_and_prints(pages)}"
    read = plural(pages.read, "page")
    faults = []
    if pages.without_examples:
        faults.append(f"{pages.without_examples} of {read} have no examples")
    if pages.without_flags:
        faults.append(f"{pages.without_flags} of {read} list no flags")
    return "; ".join(faults) or f"all {read} that were read have them"


def _versions(case: Case[list[saw.VersionFault]]) -> str:
    faults = []
    for each in case.observed:
        fault = f"takes over {AT_ONCE:g} s" if each.only_slow else exits_and_prints(each.sample)
        faults.append(f"{each.sample.words[0]} {fault}")
    return "; ".join(faults) or "--version, -V and -v print the bare version"


_HINTS = "a scenario whose output has hints"
WORDS = {
    "content-first": Words(_home, "With no arguments, exit 0 and show live data"),
    "hints-exist": Words(_suggestions, "Suggest only commands that the help lists", _HINTS),
    "hint-placeholders": Words(
        _values, "Write a value that the agent must choose as a <placeholder>", f"{_HINTS} with arguments"
    ),
    "reveals-cut-list": Words(
        _part_of_a_list, "Add a hint that fetches the rest", "a list scenario that shows part of a longer list"
    ),
    "more-than-see-help": Words(_next_step, "Put the next step in the hint itself", _HINTS),
    "hints-succeed": Words(
        _followed, "Leave out a hint that would fail on the object shown", f"{_HINTS} and run_hints = true"
    ),
    "home-identity": Words(
        _identity,
        "Start the no-argument output with `bin:` and `description:` lines",
        "a home view that is not the help page",
    ),
    "flags-and-examples": Words(
        _pages, "Give each command's help its flags and two or three examples", "a help page that can be read"
    ),
    "bare-version": Words(_versions, "Make all three flags print only the version, before anything loads"),
}
