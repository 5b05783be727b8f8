"""The words of the rules on errors and exit codes."""

from axibench.model.evidence import Sample
from axibench.model.findings import observations as saw
from axibench.model.findings.audit import Case
from axibench.model.text import plural
from axibench.reports.kinds.audit.words import Words, ending, exits, exits_and_prints, quote, telling_line


def _rejection(case: Case[saw.Rejection]) -> str:
    answer = case.observed
    sample, noun = answer.sample, answer.sample.kind.value
    if case.kept:
        listing = f", and lists the valid {noun}s" if answer.valid else ""
        return f"exits 2 and names it{listing}: {telling_line(sample)}"
    faults = []
    if not answer.exits_2:
        faults.append(ending(sample) if sample.run.stopped else f"{exits(sample)}, not 2")
    if not answer.names_it:
        faults.append(f"does not name the {noun}")
    if not answer.lists_enough:
        faults.append(f"lists {answer.listed or 'none'} of the {plural(answer.valid, noun)} on its help page")
    return f"{'; '.join(faults)}: {telling_line(sample)}"


def _in_every_run(case: Case[object], what: str) -> str:
    return f"{what}, in {1 + len(case.also)} runs"


def _stream(case: Case[Sample | None]) -> str:
    sample = case.observed
    if sample is None:
        return _in_every_run(case, "each error is on standard output")
    if not sample.run.stderr.strip():
        return exits_and_prints(sample)
    return f"only on standard error: {telling_line(sample)}"


def _trace(case: Case[Sample | None]) -> str:
    return _in_every_run(case, "no stack trace") if case.kept else "prints a stack trace"


def _prompt(case: Case[saw.Prompt | None]) -> str:
    prompt = case.observed
    if prompt is None:
        return _in_every_run(case, "no prompt")
    if prompt.question is None:
        return ending(prompt.sample)
    return f"asks for input: {quote(prompt.sample, prompt.question)}"


def _error(case: Case[Sample]) -> str:
    return f"{exits(case.observed)}: {telling_line(case.observed)}"


def _repeat(case: Case[Sample]) -> str:
    return f"{exits(case.observed)} when repeated: {telling_line(case.observed)}"


WORDS = {
    "unknown-flag": Words(_rejection, "Exit 2, name the flag, and list the valid ones in the same message"),
    "unknown-command": Words(
        _rejection, "Exit 2, name the command, and list the valid ones in the same message", "a tool with subcommands"
    ),
    "errors-on-stdout": Words(
        _stream, "Print errors on standard output, as `error:` and `help:` lines", "an error scenario"
    ),
    "no-stack-trace": Words(_trace, "Catch the error, and print its cause and its fix"),
    "no-prompt": Words(_prompt, "Never wait for input: fail at once, and name the flag that supplies it"),
    "error-exits-1": Words(_error, "Exit 1 on an error, and 2 only on a usage error", "an error scenario"),
    "repeat-exits-0": Words(
        _repeat, "Treat a change that is already made as success", "a mutation scenario that succeeds"
    ),
}
