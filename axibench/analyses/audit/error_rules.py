"""Principle 6: errors and exit codes."""

import re
from collections.abc import Callable, Iterator

from axibench.analyses.audit.evidence import Evidence, Rule, Sample, Verdict, worked
from axibench.model.text import plural
from axibench.model.traces import has_trace

_PROMPT = re.compile(r"(?i)(?:\[y/n\]|\(y(?:es)?/no?\)|password:|\bcontinue\?)|\bEOFError\b|\binappropriate ioctl\b")
_ABOUT_USAGE = re.compile(r"(?i)usage|required|unknown|unrecognized|invalid|missing|argument|flag|option")


def _unknown(kind: str) -> Callable[[Evidence], Iterator[Verdict]]:
    def judge(seen: Evidence) -> Iterator[Verdict]:
        for each in (mistake for mistake in seen.mistakes if mistake.kind == kind):
            command, _ = seen.command_at(each.words[:-1])
            valid = command.flags if kind == "flag" else [child.path[-1] for child in seen.children[()]]
            listed = [name for name in valid if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", each.run.output)]
            faults = []
            if each.run.exit_code != 2:
                faults.append(each.ending if each.run.stopped else f"{each.ending}, not 2")
            faults += [f"does not name the {kind}"] * (each.words[-1].lstrip("-") not in each.run.output)
            unlisted = 2 * len(listed) < len(valid)
            faults += [f"lists {len(listed) or 'none'} of the {plural(len(valid), kind)} on its help page"] * unlisted
            said = "; ".join(faults) or "exits 2 and names it" + f", and lists the valid {kind}s" * bool(valid)
            look_up = (seen.count(command.page or ""), 1) if unlisted else (None, None)
            yield Verdict(not faults, each.command, f"{said}: {each.first_line}", *look_up)

    return judge


def _errors(seen: Evidence) -> list[Sample]:
    return [each for each in (*seen.mistakes, *seen.of("error")) if each.run.exit_code and not each.run.stopped]


def _everything(seen: Evidence) -> list[Sample]:
    return [each for each in (seen.home, *seen.mistakes, *seen.samples, *seen.repeats) if each not in seen.hindered]


def _for_all(samples: list[Sample], fault: Callable[[Sample], str], otherwise: str) -> Iterator[Verdict]:
    """A verdict on each sample with the fault, or one on them all."""
    faulty = [Verdict(False, each.command, said) for each in samples if (said := fault(each))]
    if samples:
        yield from faulty or [
            Verdict(True, "; ".join(each.command for each in samples[:4]), f"{otherwise}, in {len(samples)} runs")
        ]


def on_stdout(seen: Evidence) -> Iterator[Verdict]:
    def fault(each: Sample) -> str:
        where = "on standard error" if each.run.stderr.strip() else "nowhere"
        return (
            "" if each.run.stdout.strip() else f"standard output is empty, and the error is {where}: {each.first_line}"
        )

    return _for_all(_errors(seen), fault, "each error is on standard output")


def no_stack_trace(seen: Evidence) -> Iterator[Verdict]:
    def fault(each: Sample) -> str:
        succeeded = worked(each) and not each.run.exit_code  # then a trace on standard output is data, as in a log
        return "prints a stack trace" if has_trace(each.run.stderr if succeeded else each.run.output) else ""

    return _for_all(_everything(seen), fault, "no stack trace")


def no_prompt(seen: Evidence) -> Iterator[Verdict]:
    def fault(each: Sample) -> str:
        ends = [line for stream in (each.run.stdout, each.run.stderr) for line in stream.strip().splitlines()[-1:]]
        ends = [] if each.value is not None and each.run.exit_code == 0 else ends  # a question in its data
        asked = next((line for line in ends if _PROMPT.search(line) and not re.match(r"\s+\S", line)), "")
        if asked:
            return f"asks for input: {each.quote(asked)}"
        return each.ending if each.run.timed_out else ""

    return _for_all(_everything(seen), fault, "no prompt")


def error_exits_1(seen: Evidence) -> Iterator[Verdict]:
    for each in seen.of("error"):
        if each.scenario and each.scenario.command:
            right = each.run.exit_code == 1 or (each.run.exit_code == 2 and bool(_ABOUT_USAGE.search(each.text)))
            yield Verdict(right, each.command, f"exits {each.run.exit_code}: {each.first_line}")


def repeat_exits_0(seen: Evidence) -> Iterator[Verdict]:
    firsts = [each for each in seen.samples if each.kind == "mutation" and each.scenario and each.scenario.command]
    for first, second in zip(firsts, seen.repeats, strict=True):
        if worked(first):
            yield Verdict(
                worked(second),
                second.command,
                f"exits {second.run.exit_code} when repeated: {second.first_line}",
                round_trips=1,
            )


RULES = [
    Rule(
        6,
        "unknown-flag",
        _unknown("flag"),
        "Exit 2, name the flag, and list the valid ones in the same message",
        probes=("flag",),
    ),
    Rule(
        6,
        "unknown-command",
        _unknown("command"),
        "Exit 2, name the command, and list the valid ones in the same message",
        "a tool with subcommands",
        probes=("command",),
    ),
    Rule(
        6,
        "errors-on-stdout",
        on_stdout,
        "Print errors on standard output, as `error:` and `help:` lines",
        "an error scenario",
        probes=("flag",),
    ),
    Rule(6, "no-stack-trace", no_stack_trace, "Catch the error, and print its cause and its fix", probes=("home",)),
    Rule(
        6,
        "no-prompt",
        no_prompt,
        "Never wait for input: fail at once, and name the flag that supplies it",
        probes=("home",),
    ),
    Rule(6, "error-exits-1", error_exits_1, "Exit 1 on an error, and 2 only on a usage error", "an error scenario"),
    Rule(
        6,
        "repeat-exits-0",
        repeat_exits_0,
        "Treat a change that is already made as success",
        "a mutation scenario that succeeds",
    ),
]
