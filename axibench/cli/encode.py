"""axibench encode"""

from typing import Any

from axibench.api.encode import encode
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome


def run(call: Call) -> Outcome:
    given: dict[str, Any] = call.output_format() | call.options
    return Outcome(text=encode(*call.piped_sources(), command=call.command, **given))


COMMAND = Command(
    "SOURCE --format NAME [flags]",
    "The default format is the output file's, or else toon.\n"
    "Piped or saved, the text has no final newline, just as it was counted.",
    ("axibench encode issues.json --format toon", "axibench encode issues.json -f csv --fields number,title"),
    (
        options.FORMAT,
        options.SELECT,
        *options.CUTS,
        options.DATASET,
        options.ROWS,
        *options.RECIPE,
        options.TIMEOUT,
        Option("-o --output", "FILE", "write the text to a file", True),
    ),
    run,
    most_sources=1,
)
