"""Prints a report, a text or an error in the form that its reader wants."""

import os
import sys
from typing import TYPE_CHECKING

from axibench.api.report import check_suffix
from axibench.cli import next_steps, stdout
from axibench.cli.command import Call, Outcome
from axibench.model.errors import AxibenchError, UsageError
from axibench.reports import agent
from axibench.reports.cells import printable

if TYPE_CHECKING:
    from axibench.reports.terminal import Screen

_FILES_CHOSEN_FOR = {"plot": (".png", ".svg"), "table": (".csv",)}  # by the option that chooses


def screen() -> "Screen | None":
    """The terminal, if standard output is one."""
    if not stdout.is_terminal():
        return None
    import shutil

    from axibench.reports.terminal import Screen

    return Screen(
        shutil.get_terminal_size().columns, not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def check_targets(call: Call) -> None:
    """Before the work, so that a slow or one-off command is not run for nothing."""
    outputs = call.display.get("output", [])
    for option, suffixes in _FILES_CHOSEN_FOR.items():
        if option in call.display and not any(path.lower().endswith(suffixes) for path in outputs):
            raise UsageError(
                f"--{option} chooses what a {' or '.join(suffixes)} file holds, and there is none to write",
                f"Add -o {option}{suffixes[0]}, or leave out --{option}",
            )
    targets = [*outputs, call.options["save"]] if "save" in call.options else outputs
    if not targets:
        return
    from axibench import store

    read = _files_read(call)
    for path in targets:
        if call.name == "study" and store.is_folder(path):
            continue
        store.check_target(os.path.expanduser(path), read)
        if path in outputs and call.name not in ("encode", "generate"):
            check_suffix(path)


def _files_read(call: Call) -> list[str]:
    """The sources, what is given to the command after --, and what an option names, such as a tokenizer.json."""
    from axibench.api import inputs

    values = []
    for name, value in call.options.items():
        if name != "save" and not isinstance(value, bool):
            values += value if isinstance(value, list) else [value]
    redirected = [] if sys.platform == "win32" else ["/dev/stdin"]
    return [*inputs.named_or_inside(call.sources), *inputs.given_to([*(call.command or ()), *values]), *redirected]


def show(outcome: Outcome, call: Call) -> None:
    paths, full = call.display.get("output", []), call.display.get("full", False)
    if outcome.report is None:
        return _show_text(outcome.text or "", paths)
    for path in paths:
        outcome.report.save(path, table=call.display.get("table"), plot=call.display.get("plot"), full=full)
    if call.display.get("json"):
        return stdout.write_line(outcome.report.to_json())
    result = outcome.report.result
    if "show" in call.options:  # so that --full opens only the tables that were named
        result = result._replace(tables={view.table: result.tables[view.table] for view in result.views})
    if paths:
        result = result._replace(findings={**result.findings, "wrote": ", ".join(paths)})
    if outcome.preface:
        stdout.write(outcome.preface + "\n\n")
    terminal = screen()
    hints = [next_steps.hint_for(step, call) for step in result.next_steps]
    stdout.write_line((terminal.render if terminal else agent.render)(result, hints, full))


def _show_text(text: str, paths: list[str]) -> None:
    """Piped or saved, the text is exact. On a terminal it ends its line and cannot move the cursor."""
    for path in paths:
        from axibench import store

        store.write(os.path.expanduser(path), text)
    if paths:
        stdout.write_line("\n".join(agent.members({"wrote": ", ".join(paths)})))
    elif stdout.is_terminal():
        stdout.write_line(printable(text, keep="\n\t"))
    else:
        stdout.write(text)


def show_error(error: AxibenchError, as_json: bool) -> None:
    parts = {"error": error.cause} | ({"help": error.fix} if error.fix else {})
    if as_json:
        import json

        stdout.write_line(json.dumps(parts))
    else:
        terminal = screen()
        stdout.write_line(terminal.members(parts) if terminal else "\n".join(agent.members(parts)))
