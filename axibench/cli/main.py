"""From the arguments to an exit code: 0 done, 1 error, 2 usage, 3 a check or audit failed, 130 interrupted."""

import os
import signal
from importlib import import_module
from typing import TYPE_CHECKING

from axibench.cli import output, stdout
from axibench.cli.command import COMMANDS, Command
from axibench.cli.parser import help_page, parse
from axibench.model import engines
from axibench.model.errors import AxibenchError, UsageError

if TYPE_CHECKING:
    from axibench.model.result import Result

_INTERRUPTED = 130  # as a shell reports Ctrl-C


def run(argv: list[str]) -> int:
    try:
        return _answer(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED


def load(name: str) -> Command:
    command: Command = import_module(f"axibench.cli.{name}").COMMAND
    return command


def _answer(argv: list[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    words, after_dashes = argv[:split], argv[split + 1 :] if split < len(argv) else None
    try:
        return _dispatch(words, after_dashes)
    except stdout.WriteFailed:
        raise
    except AxibenchError as error:
        failure = error
    except MemoryError:
        failure = AxibenchError("out of memory", "Measure a part or a sample of the input")
    except Exception as error:
        if os.environ.get("AXIBENCH_DEBUG"):
            raise
        cause = f"internal error: {type(error).__name__}: {error}"
        failure = AxibenchError(cause[:300], "Please report it; AXIBENCH_DEBUG=1 shows where it happened")
    output.show_error(_without_secrets(failure, argv), "--json" in words)
    return failure.exit_code


def _without_secrets(error: AxibenchError, argv: list[str]) -> AxibenchError:
    """A message may quote any argument, and any part of an input."""
    from axibench.model.secrets import known_secrets, mask_text

    known = known_secrets([argv], os.environ)
    return type(error)(mask_text(error.cause, known), mask_text(error.fix, known))


def _dispatch(words: list[str], after_dashes: list[str] | None) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    name = words[0] if words else ""
    if name not in COMMANDS:
        from axibench.cli import home

        if name in ("-h", "--help") or (words in ([], ["--json"]) and after_dashes is None):
            stdout.write_line(home.help_page() if name in ("-h", "--help") else home.view(as_json=bool(words)))
            return 0
        choices = f"Commands: {', '.join(COMMANDS)}"
        if name.startswith("-"):
            raise UsageError(f"unknown flag {name}", f"Valid flags before a command: --help, --version. {choices}")
        raise UsageError(f"unknown command '{name}'" if name else "no axibench command comes before --", choices)
    command = load(name)
    if "--help" in words or "-h" in words:
        stdout.write_line(help_page(name, command))
        return 0
    call = parse(name, command, words[1:], after_dashes)
    output.check_targets(call)
    _end_children_on_termination()
    with engines.recording():
        outcome = command.run(call)
    output.show(outcome, call)
    if outcome.report is None or name == "report":
        return 0
    return _exit_code(outcome.report.result)


def _exit_code(result: "Result") -> int:
    """A run of requests that was stopped still reports what it has. A stop at the user's own limit is no failure."""
    if ending := result.decisions.get("ending"):
        from axibench.model.runs import Ending

        if ending == Ending.INTERRUPTED:
            return _INTERRUPTED
        if ending in (Ending.FATAL_ERROR, Ending.MANY_ERRORS):
            return 1
    return 3 if result.failed else 0


def _end_children_on_termination() -> None:
    """A command runs in a session of its own, so a signal must unwind to the code that ends it."""
    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(number, signal.default_int_handler)
