"""Prints a report, a text or an error in the form that its reader wants."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from axibench.api.report import check_suffix
from axibench.cli.command import Call, Outcome
from axibench.model.errors import AxibenchError
from axibench.reports import agent
from axibench.reports.grid import printable

if TYPE_CHECKING:
    from axibench.reports.terminal import Screen


def screen() -> "Screen | None":
    """The terminal, if standard output is one."""
    if not sys.stdout.isatty():
        return None
    import shutil

    from axibench.reports.terminal import Screen

    return Screen(
        shutil.get_terminal_size().columns, not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A function that draws the work done on standard error, if that is a terminal."""

    def draw(done: int, total: int) -> None:
        filled = 30 * done // max(total, 1)
        sys.stderr.write(f"\r{label} {'█' * filled}{'░' * (30 - filled)} {100 * done // max(total, 1)}%\x1b[K")
        sys.stderr.flush()

    if not sys.stderr.isatty():
        yield None
        return
    draw(0, 1)
    try:
        yield draw
    finally:
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()


def check_targets(call: Call) -> None:
    """Before the work, so that a slow or one-off command is not run for nothing."""
    for path in call.display.get("output", ()):
        from axibench import store

        if call.name == "study" and store.is_folder(path):
            continue
        store.check_target(os.path.expanduser(path), [*call.sources, *(call.command or ()), *_redirected_input()])
        if call.name not in ("encode", "generate"):
            check_suffix(path)


def _redirected_input() -> list[str]:
    return [] if sys.platform == "win32" else ["/dev/stdin"]


def show(outcome: Outcome, call: Call) -> None:
    paths, full = call.display.get("output", []), call.display.get("full", False)
    if outcome.report is None:
        return _show_text(outcome.text or "", paths)
    for path in paths:
        outcome.report.save(path, table=call.display.get("table"), plot=call.display.get("plot"), full=full)
    if call.display.get("json"):
        return print(outcome.report.to_json())
    result = outcome.report.result
    if paths:
        result = result._replace(findings={**result.findings, "wrote": ", ".join(paths)})
    if outcome.preface:
        print(outcome.preface, end="\n\n")
    terminal = screen()
    print((terminal.render if terminal else agent.render)(result, outcome.hints, full))


def _show_text(text: str, paths: list[str]) -> None:
    """Piped or saved, the text is exact. On a terminal it ends its line and cannot move the cursor."""
    for path in paths:
        from axibench import store

        store.write(os.path.expanduser(path), text)
    if paths:
        print(*agent.members({"wrote": ", ".join(paths)}))
    elif sys.stdout.isatty():
        print(printable(text, keep="\n\t"))
    else:
        sys.stdout.write(text)


def show_error(error: AxibenchError, as_json: bool) -> None:
    parts = {"error": error.cause} | ({"help": error.fix} if error.fix else {})
    if as_json:
        import json

        print(json.dumps(parts))
    else:
        terminal = screen()
        print(*(terminal.members if terminal else agent.members)(parts), sep="\n")
