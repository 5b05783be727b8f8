"""Principles 8 to 10: the home view, hints and help."""

import re
from collections.abc import Iterator

from axibench.analyses.audit.answers import SHOWN_OF
from axibench.analyses.audit.hints import PLACEHOLDER, suggested, with_hints
from axibench.analyses.audit.rule import Count, Rule
from axibench.model.config import ScenarioKind as Kind
from axibench.model.evidence import VERSION_FLAGS, Evidence, FollowUp, Probe, Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import AT_ONCE, Case
from axibench.model.shape import find_collection

_THE_REST = re.compile(
    r"(?i)--(?:limit|all|page|full|offset|cursor)\b|\b(?:all|more|rest|next page|full)\b(?! notes| details?| text)"
)
_LIKE_A_VALUE = re.compile(r"\d|^[A-Z_]+$|[{$]")
_BARE_VERSION = re.compile(r"v?\d+(?:\.\w+)+[\w.+-]*")
_COMMAS_IN_A_LIST = 2  # a hint with this many lists the valid choices


def content_first(seen: Evidence, count: Count) -> Iterator[Case[saw.Home]]:
    home = seen.home
    if home is None:
        return
    if home.run.stopped:
        yield Case(False, home.command, saw.Home(saw.HomeView.STOPPED, home), round_trips=1)
    elif not home.text.strip():
        yield Case(False, home.command, saw.Home(saw.HomeView.SILENT, home), round_trips=1)
    elif seen.home_is_help:
        yield Case(False, home.command, saw.Home(saw.HomeView.HELP, home), count(home.text), round_trips=1)
    else:
        kept = home.run.exit_code == 0 and not re.match(r"(?i)\W*error\b", home.text)
        yield Case(kept, home.command, saw.Home(saw.HomeView.CONTENT, home), round_trips=1)


def hints_exist(seen: Evidence, count: Count) -> Iterator[Case[saw.Suggestions]]:
    if seen.tool.root.page is None:
        return
    for each in with_hints(seen):
        calls = [seen.tool.invoked_by(words) for words in suggested(seen.tool, each)]
        unlisted = [
            " ".join([*call.command.path, call.operands[0]])
            for call in calls
            if call.operands and seen.tool.verbs(call.command) and not PLACEHOLDER.search(call.operands[0])
        ]
        if calls:
            yield Case(not unlisted, each.command, saw.Suggestions(len(calls), unlisted), round_trips=1)


def placeholders(seen: Evidence, count: Count) -> Iterator[Case[saw.InventedValues]]:
    for each in with_hints(seen):
        calls = [seen.tool.invoked_by(words) for words in suggested(seen.tool, each)]
        operands = [word for call in calls if not seen.tool.verbs(call.command) for word in call.operands]
        known = " ".join([each.body, *each.words])
        invented = [
            word
            for word in operands
            if _LIKE_A_VALUE.search(word) and not PLACEHOLDER.search(word) and word not in known
        ]
        if operands:
            yield Case(not invented, each.command, saw.InventedValues(invented))


def reveals_cut(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.of(Kind.HOME, Kind.LIST):
        if _shows_part_of_a_list(each):
            yield Case(bool(_THE_REST.search(" ".join(each.hints))), each.command, each, round_trips=1)


def _shows_part_of_a_list(sample: Sample) -> bool:
    found = find_collection(sample.value)
    counts = SHOWN_OF.search(str(found.rest) if found else sample.body)
    if counts and int(counts["shown"]) < int(counts["total"]):
        return True
    if not found:
        return False
    totals = [value for key, value in found.rest.items() if "total" in key.lower() and type(value) is int]
    return any(total > len(found.rows) for total in totals)


def more_than_help(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in with_hints(seen):
        page = seen.tool.invoked_by(each.words).command.page
        kept = not all(map(_only_points_to_help, each.hints))
        yield Case(kept, each.command, each, count(page or ""), round_trips=1)


def _only_points_to_help(hint: str) -> bool:
    other_flags = set(re.findall(r"--[\w-]+", hint)) - {"--help"}
    return bool(re.search(r"--help|\s-h\b", hint)) and not other_flags and hint.count(",") < _COMMAS_IN_A_LIST


def hints_succeed(seen: Evidence, count: Count) -> Iterator[Case[FollowUp]]:
    for each in seen.followed_hints:
        tried = each.response
        yield Case(tried.run.exit_code == 0, tried.command, each, count(tried.text), round_trips=1)


def home_identity(seen: Evidence, count: Count) -> Iterator[Case[saw.MissingKeys]]:
    home = seen.home
    if home and not seen.home_is_help:  # then there is no home view, which content-first reports
        missing = [key for key in ("bin", "description") if not re.search(rf"(?m)^{key}: *\S", home.text)]
        yield Case(not missing, home.command, saw.MissingKeys(missing))


def flags_and_examples(seen: Evidence, count: Count) -> Iterator[Case[saw.HelpPages | Sample]]:
    if seen.failed_help:
        yield Case(False, seen.failed_help.command, seen.failed_help)
    read = [each for each in seen.tool.leaves if each.page is not None and each.name != "help"]
    if not read:
        return
    example = rf"(?im)^[^\w\n]*examples?\b|\bexamples?:|^ *\$ +{re.escape(seen.tool.name)} "
    without_examples = [each for each in read if not re.search(example, each.page or "")]
    without_flags = [each for each in read if _hides_its_flags(each.page or "")]
    faulty = [*without_examples, *without_flags]
    pages = saw.HelpPages(len(read), len(without_examples), len(without_flags))
    yield Case(not faulty, seen.tool.help_line((faulty or read)[0]), pages)


def _hides_its_flags(page: str) -> bool:
    return bool(re.search(r"(?i)\[(?:flags|options)\]", page)) and not re.search(r"(?<![\w-])--?[A-Za-z]", page)


def bare_version(seen: Evidence, count: Count) -> Iterator[Case[list[saw.VersionFault]]]:
    faults = []
    for each in seen.versions:
        if each.run.exit_code or not _BARE_VERSION.fullmatch(each.run.stdout.strip()):
            faults.append(saw.VersionFault(each, only_slow=False))
        elif each.run.seconds > AT_ONCE:
            faults.append(saw.VersionFault(each, only_slow=True))
    if faults or len(seen.versions) == len(VERSION_FLAGS):  # a pass takes an answer to every flag
        yield Case(not faults, f"{seen.tool.name} --version", faults)


RULES = [
    Rule(8, "content-first", content_first, Kind.HOME),
    Rule(9, "hints-exist", hints_exist),
    Rule(9, "hint-placeholders", placeholders),
    Rule(9, "reveals-cut-list", reveals_cut),
    Rule(9, "more-than-see-help", more_than_help),
    Rule(9, "hints-succeed", hints_succeed),
    Rule(10, "home-identity", home_identity, Kind.HOME),
    Rule(10, "flags-and-examples", flags_and_examples),
    Rule(10, "bare-version", bare_version, Probe.VERSION),
]
