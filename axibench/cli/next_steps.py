"""A Result's next steps as lines that are ready to run."""

import re
import shlex

from axibench.cli.command import Call
from axibench.model.result import Hint, NextStep
from axibench.model.secrets import holds_secret, is_secret

# Options that say what the source is, and so go with it into every next step.
_OF_THE_SOURCE = ("read_as", "part", "dataset", "rows", "seed", "domain", "language", "text_length", "timeout")
_OF_A_CALL = ("server", "call", "arguments")
# A URL or a header is repeated only in a form that has no room for a key.
_PLAIN_URL = r"(?i)https?://[^/@?#]+(?:/mcp|/sse)?/?"
_HEADER_OF_A_VARIABLE = r"[\w-]+(?:=\w+|: *(?:Bearer )?\$\{\w+\})"


def hint_for(step: NextStep, call: Call) -> Hint:
    if not step.command:
        return Hint("", step.purpose)
    text = _on_the_same_source(step, call) if step.same_source else " ".join(["axibench", *step.command])
    return Hint(f"Run `{text}`", step.purpose)


def _on_the_same_source(step: NextStep, call: Call) -> str:
    name, *words = step.command
    sources = [] if call.name in ("audit", "check") else call.piped_sources()
    files = [each for each in sources if not _is_pipe(each)]
    source = _the_same_call(files, call) if "call" in call.options else files
    line = ["axibench", name, *source]
    for option in (*step.keep, *_OF_THE_SOURCE):
        if option in call.options:
            line += [f"--{option.replace('_', '-')}", _value(option, call.options[option])]
    text = shlex.join([*line, *words])
    if call.command:
        # With its secrets masked a command would not work, so one that has any is left for the user to fill in.
        text += " -- <command>" if holds_secret(call.command) else f" -- {shlex.join(call.command)}"
    return text if files == sources else f"<command> | {text}"


def _the_same_call(places: list[str], call: Call) -> list[str]:
    words = ["--mcp"]
    for place in places:
        is_private = "://" in place and not re.fullmatch(_PLAIN_URL, place)
        words.append("<url>" if is_private else place)
    for header in call.options.get("header", ()):
        words += ["--header", header if re.fullmatch(_HEADER_OF_A_VARIABLE, header) else "<header>"]
    for option in _OF_A_CALL:
        if option in call.options:
            value = call.options[option]
            words += [f"--{option}", f"<{option}>" if holds_secret([value]) else value]
    return words


def _is_pipe(source: str) -> bool:
    return source == "-" or source.startswith(("/dev/", "/proc/self/"))  # such as <(command)


def _value(option: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return "<expression>" if option == "select" and is_secret(value) else value
