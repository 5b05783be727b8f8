"""A Result's next steps as lines that are ready to run."""

import shlex

from axibench.cli.command import Call
from axibench.model.result import NextStep
from axibench.model.secrets import holds_secret, is_secret

# Options that say what the source is, and so go with it into every next step.
_OF_THE_SOURCE = ("read_as", "part", "dataset", "rows", "seed", "domain", "language", "text_length", "timeout")


def line_for(step: NextStep, call: Call) -> str:
    if not step.command:
        return step.purpose
    text = _on_the_same_source(step, call) if step.same_source else " ".join(["axibench", *step.command])
    return f"Run `{text}` {step.purpose}"


def _on_the_same_source(step: NextStep, call: Call) -> str:
    name, *words = step.command
    sources = [] if call.name in ("audit", "check") else call.piped_sources()
    files = [each for each in sources if not _is_pipe(each)]
    line = ["axibench", name, *files]
    for option in (*step.keep, *_OF_THE_SOURCE):
        if option in call.options:
            line += [f"--{option.replace('_', '-')}", _value(option, call.options[option])]
    text = shlex.join([*line, *words])
    if call.command:
        # With its secrets masked a command would not work, so one that has any is left for the user to fill in.
        text += " -- <command>" if holds_secret(call.command) else f" -- {shlex.join(call.command)}"
    return text if files == sources else f"<command> | {text}"


def _is_pipe(source: str) -> bool:
    return source == "-" or source.startswith(("/dev/", "/proc/self/"))  # such as <(command)


def _value(option: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return "<expression>" if option == "select" and is_secret(value) else value
