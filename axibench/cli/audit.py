"""axibench audit"""

from axibench.api.audit import audit
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.cli.progress import progress_bar


def run(call: Call) -> Outcome:
    with progress_bar("Reading help") as progress:
        report = audit(call.command, progress=progress, **call.options)
    return Outcome(report)


COMMAND = Command(
    "[flags] -- COMMAND",
    "AXI is a set of ten principles for CLIs that agents use. In a sandbox, the tool is run with no arguments,\n"
    "for its help and version, and with an unknown flag and command. A scenario is a command that you name:\n"
    "it runs as you wrote it, and a mutation runs twice. A failed rule exits 3.",
    ("axibench audit -- pip", "axibench audit --scenario list='issue list' --scenario error='issue view 0' -- mytool"),
    (
        Option("--scenario", "KIND=ARGS", "declare a list, detail, empty, error, mutation, hook or home", True),
        Option("--include-mutating", "", "where nothing can confine, run it all anyway"),
        options.CONFIG,
        *options.TOKENIZERS,
        *options.PRICING,
        options.CONTEXT,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
    most_sources=0,
)
