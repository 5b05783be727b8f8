"""axibench encode"""

from axibench.api.encode import encode
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome


def run(call: Call) -> Outcome:
    return Outcome(text=encode(*call.piped_sources(), command=call.command, **call.options))


COMMAND = Command(
    "SOURCE --format NAME [flags]",
    "The default format is toon. Piped, the text has no final newline, just as it was counted.",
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
