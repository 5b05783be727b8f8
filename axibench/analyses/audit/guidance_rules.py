"""Principles 8 to 10: the home view, hints and help."""

import re
import shlex
from collections.abc import Iterator

from axibench.analyses.audit.evidence import Evidence, Rule, Sample, Verdict
from axibench.model.shape import find_collection
from axibench.model.surface import changes_things
from axibench.model.text import plural

AT_ONCE = 2.0  # seconds
_PLACEHOLDER = re.compile(r"<[^<>]*>|\.\.\.|…|^\[.*\]$")
_SHOWN_OF = re.compile(r"\b(\d+) of (\d+)\b")
_THE_REST = re.compile(
    r"(?i)--(?:limit|all|page|full|offset|cursor)\b|\b(?:all|more|rest|next page|full)\b(?! notes| details?| text)"
)


def _hinting(seen: Evidence) -> list[Sample]:
    return [
        each
        for each in (*seen.of("home", "list", "detail", "empty", "error", "mutation"), *seen.mistakes)
        if each.hints
    ]


def _suggested(seen: Evidence, sample: Sample) -> Iterator[list[str]]:
    """The words after the tool's name, in each command that the hints suggest."""
    for hint in sample.hints:
        for line in re.findall(r"`([^`]+)`", hint) or [hint.removeprefix("Run ")]:
            try:
                words = shlex.split(re.sub(r"<[^<>]*>", lambda holder: holder[0].replace(" ", "-"), line))
            except ValueError:
                continue
            if words and re.split(r"[/\\]", words[0])[-1].partition(".")[0] in seen.names:
                yield words[1:]


def content_first(seen: Evidence) -> Iterator[Verdict]:
    if not seen.home_was_seen:
        return
    home, run = seen.home, seen.home.run
    if run.stopped or not home.text.strip():
        said = home.ending if run.stopped else f"{home.ending} and prints nothing"
        yield Verdict(False, home.command, said, round_trips=1)
    elif seen.home_is_help:
        said = f"prints help in place of content, and exits {run.exit_code}"
        yield Verdict(False, home.command, said, seen.count(home.text), round_trips=1)
    else:
        said = f"exits {run.exit_code} and prints {home.first_line}"
        yield Verdict(
            run.exit_code == 0 and not re.match(r"(?i)\W*error\b", home.text), home.command, said, round_trips=1
        )


def hints_exist(seen: Evidence) -> Iterator[Verdict]:
    for each in _hinting(seen):
        named = [seen.command_at(words) for words in _suggested(seen, each)]
        missing = [
            " ".join([*command.path, operands[0]])
            for command, operands in named
            if operands and seen.children[command.path] and not _PLACEHOLDER.search(operands[0])
        ]
        if named:
            said = (
                f"no help page lists `{missing[0]}`"
                if missing
                else f"its {plural(len(named), 'suggested command')} can be found in the help"
            )
            yield Verdict(not missing, each.command, said, round_trips=1)


def placeholders(seen: Evidence) -> Iterator[Verdict]:
    for each in _hinting(seen):
        named = [seen.command_at(words) for words in _suggested(seen, each)]
        operands = [word for command, words in named if not seen.children[command.path] for word in words]
        known = f"{each.body} {' '.join(each.words)}"
        invented = [
            word
            for word in operands
            if not _PLACEHOLDER.search(word) and word not in known and re.search(r"\d|^[A-Z_]+$|[{$]", word)
        ]
        if operands:
            said = (
                f"suggests `{invented[0]}`, which is neither a <placeholder> nor in the output"
                if invented
                else "each value is a <placeholder> or is in the output"
            )
            yield Verdict(not invented, each.command, said)


def reveals_cut(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("home", "list"):
        found = find_collection(each.value)
        counts = _SHOWN_OF.search(str(found.rest) if found else each.body)
        totals = (
            [value for key, value in found.rest.items() if "total" in key.lower() and type(value) is int]
            if found
            else []
        )
        if (counts and int(counts[1]) < int(counts[2])) or (found and max(totals, default=0) > len(found.rows)):
            offered = _THE_REST.search(" ".join(each.hints))
            said = f"shows part of a list, {'and a' if offered else 'but no'} hint says how to see the rest"
            yield Verdict(bool(offered), each.command, said, round_trips=1)


def more_than_help(seen: Evidence) -> Iterator[Verdict]:
    for each in _hinting(seen):
        only_help = all(
            re.search(r"--help|\s-h\b", hint)
            and len(set(re.findall(r"--[\w-]+", hint)) - {"--help"}) == 0
            and hint.count(",") < 2
            for hint in each.hints
        )
        said = f"its only hint is {each.quote(each.hints[0])}" if only_help else "its hints name a next step"
        yield Verdict(not only_help, each.command, said, seen.count(seen.command_at(each.words)[0].page or ""), 1)


def hints_succeed(seen: Evidence) -> Iterator[Verdict]:
    for each in _hinting(seen):
        scenario = each.scenario
        for words in _suggested(seen, each) if scenario and scenario.run_hints and scenario.command else ():
            command = seen.command_at(words)[0]
            unsafe = changes_things(command.path or ("", *words[:1]), summary=command.summary)
            unsafe = unsafe or changes_things(("", *words, "")) or not {"--force", "--yes", "-y"}.isdisjoint(words)
            if scenario and not any(map(_PLACEHOLDER.search, words)) and (scenario.allow_mutation or not unsafe):
                tried = seen.again(scenario, words)
                said = f"this hint of `{each.command}` exits {tried.run.exit_code}: {tried.first_line}"
                yield Verdict(tried.run.exit_code == 0, tried.command, said, seen.count(tried.text), 1)


def home_identity(seen: Evidence) -> Iterator[Verdict]:
    if not seen.home_was_seen:
        return
    missing = [f"{key}:" for key in ("bin", "description") if not re.search(rf"(?m)^{key}: *\S", seen.home.text)]
    yield Verdict(
        not missing,
        seen.home.command,
        f"has no {' or '.join(missing)} line" if missing else "has bin: and description:",
    )


def flags_and_examples(seen: Evidence) -> Iterator[Verdict]:
    pages = {each.name: each.page for each in seen.leaves() if each.page is not None and each.name != "help"}
    if not pages:
        return
    example = rf"(?im)^[^\w\n]*examples?\b|\bexamples?:|^ *\$ +{re.escape(seen.name)} "
    bare = [name for name, page in pages.items() if not re.search(example, page)]
    hiding = [
        name
        for name, page in pages.items()
        if re.search(r"(?i)\[(?:flags|options)\]", page) and not re.search(r"(?<![\w-])--?[A-Za-z]", page)
    ]
    faults = [
        f"{len(names)} of {plural(len(pages), 'page')} {what}"
        for names, what in ((bare, "have no examples"), (hiding, "list no flags"))
        if names
    ]
    first = [*bare, *hiding, *pages][0]
    yield Verdict(
        not faults,
        " ".join([seen.name, *first.split(), "--help"]),
        "; ".join(faults) or f"all {plural(len(pages), 'page')} that were read have them",
    )


def bare_version(seen: Evidence) -> Iterator[Verdict]:
    faults = []
    judged = [each for each in seen.versions if each not in seen.hindered]
    for each in judged:
        if each.run.exit_code or not re.fullmatch(r"v?\d+(?:\.\w+)+[\w.+-]*", each.run.stdout.strip()):
            faults.append(f"{each.words[0]} exits {each.run.exit_code} and prints {each.first_line}")
        elif each.run.seconds > AT_ONCE:
            faults.append(f"{each.words[0]} takes over {AT_ONCE:g} s")
    if faults:
        yield Verdict(False, f"{seen.name} --version", "; ".join(faults))
    elif judged == seen.versions:
        yield Verdict(True, f"{seen.name} --version", "--version, -V and -v print the bare version")


_HINTS = "a scenario whose output has hints"
RULES = [
    Rule(8, "content-first", content_first, "With no arguments, exit 0 and show live data", probes=("home",)),
    Rule(9, "hints-exist", hints_exist, "Suggest only commands that the help lists", _HINTS),
    Rule(
        9,
        "hint-placeholders",
        placeholders,
        "Write a value that the agent must choose as a <placeholder>",
        f"{_HINTS} with arguments",
    ),
    Rule(
        9,
        "reveals-cut-list",
        reveals_cut,
        "Add a hint that fetches the rest",
        "a list scenario that shows part of a longer list",
    ),
    Rule(9, "more-than-see-help", more_than_help, "Put the next step in the hint itself", _HINTS),
    Rule(
        9,
        "hints-succeed",
        hints_succeed,
        "Leave out a hint that would fail on the object shown",
        f"{_HINTS} and run_hints = true",
    ),
    Rule(
        10, "home-identity", home_identity, "Start the home view with `bin:` and `description:` lines", probes=("home",)
    ),
    Rule(
        10,
        "flags-and-examples",
        flags_and_examples,
        "Give each command's help its flags and two or three examples",
        "a help page that can be read",
    ),
    Rule(
        10,
        "bare-version",
        bare_version,
        "Make all three flags print only the version, before anything loads",
        probes=("version",),
    ),
]
