"""Principle 6: errors and exit codes."""

import re
from collections.abc import Callable, Iterator

from axibench.analyses.audit.rule import Count, Rule
from axibench.model.config import ScenarioKind as Kind
from axibench.model.evidence import Evidence, Probe, Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import Case
from axibench.model.surface import Command
from axibench.model.traces import has_trace

_PROMPT = re.compile(r"(?i)(?:\[y/n\]|\(y(?:es)?/no?\)|password:|\bcontinue\?)|\bEOFError\b|\binappropriate ioctl\b")
_ABOUT_USAGE = re.compile(r"(?i)usage|required|unknown|unrecognized|invalid|missing|argument|flag|option")
_USAGE_ERROR = 2  # the exit code
_ENOUGH_LISTED = 0.5  # of the valid names: an error may fairly leave out the global and the rare ones


def unknown_flag(seen: Evidence, count: Count) -> Iterator[Case[saw.Rejection]]:
    for each in seen.mistakes:
        if each.kind is Probe.FLAG:
            command = seen.tool.invoked_by(each.words[:-1]).command
            yield _rejection(each, command, list(command.flags), count)


def unknown_command(seen: Evidence, count: Count) -> Iterator[Case[saw.Rejection]]:
    for each in seen.mistakes:
        if each.kind is Probe.COMMAND:
            yield _rejection(each, seen.tool.root, seen.tool.verbs(seen.tool.root), count)


def _rejection(mistake: Sample, command: Command, valid: list[str], count: Count) -> Case[saw.Rejection]:
    output = mistake.run.output
    listed = [name for name in valid if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", output)]
    answer = saw.Rejection(
        mistake,
        exits_2=mistake.run.exit_code == _USAGE_ERROR,
        names_it=mistake.words[-1].lstrip("-") in output,
        lists_enough=len(listed) >= _ENOUGH_LISTED * len(valid),
        listed=len(listed),
        valid=len(valid),
    )
    if not answer.lists_enough:  # the agent has to look them up
        return Case(False, mistake.command, answer, count(command.page or ""), round_trips=1)
    return Case(answer.exits_2 and answer.names_it, mistake.command, answer)


def _everything(seen: Evidence) -> list[Sample]:
    repeats = [each.response for each in seen.repeats]
    return [each for each in (seen.home, *seen.mistakes, *seen.samples, *repeats) if each]


def _in_every_run(samples: list[Sample], fault_of: Callable[[Sample], object]) -> Iterator[Case[object]]:
    """A case for each run that has the fault, or else one for them all."""
    faulty = [Case(False, each.command, fault) for each in samples if (fault := fault_of(each))]
    if faulty:
        yield from faulty
    elif samples:
        first, *others = (each.command for each in samples)
        yield Case(True, first, None, also=tuple(others))


def on_stdout(seen: Evidence, count: Count) -> Iterator[Case[object]]:
    errors = [each for each in (*seen.mistakes, *seen.of(Kind.ERROR)) if each.run.exit_code and not each.run.stopped]
    return _in_every_run(errors, lambda each: None if each.run.stdout.strip() else each)


def no_stack_trace(seen: Evidence, count: Count) -> Iterator[Case[object]]:
    return _in_every_run(_everything(seen), _crash)


def _crash(sample: Sample) -> Sample | None:
    succeeded = sample.worked and not sample.run.exit_code  # then a trace on standard output is data, as in a log
    printed = sample.run.stderr if succeeded else sample.run.output
    return sample if has_trace(printed) else None


def no_prompt(seen: Evidence, count: Count) -> Iterator[Case[object]]:
    return _in_every_run(_everything(seen), _prompt)


def _prompt(sample: Sample) -> saw.Prompt | None:
    run = sample.run
    is_data = sample.value is not None and run.exit_code == 0  # which may well hold a question
    if not is_data:
        for stream in filter(str.strip, (run.stdout, run.stderr)):
            last = stream.strip().splitlines()[-1]
            if _PROMPT.search(last) and not last[0].isspace():  # an indented line is part of a help page
                return saw.Prompt(sample, last)
    return saw.Prompt(sample, None) if run.timed_out else None


def error_exits_1(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.of(Kind.ERROR):
        if each.is_declared_command:
            is_usage_error = each.run.exit_code == _USAGE_ERROR and bool(_ABOUT_USAGE.search(each.text))
            yield Case(each.run.exit_code == 1 or is_usage_error, each.command, each)


def repeat_exits_0(seen: Evidence, count: Count) -> Iterator[Case[Sample]]:
    for each in seen.repeats:
        if each.origin.worked:
            yield Case(each.response.worked, each.response.command, each.response, round_trips=1)


RULES = [
    Rule(6, "unknown-flag", unknown_flag, Probe.FLAG),
    Rule(6, "unknown-command", unknown_command, Probe.COMMAND),
    Rule(6, "errors-on-stdout", on_stdout, Probe.FLAG),
    Rule(6, "no-stack-trace", no_stack_trace, Kind.HOME),
    Rule(6, "no-prompt", no_prompt, Kind.HOME),
    Rule(6, "error-exits-1", error_exits_1),
    Rule(6, "repeat-exits-0", repeat_exits_0),
]
