"""axibench encode"""

import sys
import warnings
from typing import Any

from axibench.api.encode import encode
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.model.errors import LossWarning


def run(call: Call) -> Outcome:
    given: dict[str, Any] = dict(call.options)
    if "step" not in given and "cap" not in given:  # which decide the text themselves
        given = call.output_format() | given
    with warnings.catch_warnings(record=True, action="always", category=LossWarning) as caught:
        text = encode(*call.piped_sources(), command=call.command, **given)
    for warning in caught:  # standard output holds the text and nothing else
        print(f"note: {warning.message}", file=sys.stderr)
    return Outcome(text=text)


COMMAND = Command(
    "SOURCE --format NAME [flags]",
    "The default format is the output file's, or else toon.\n"
    "Piped or saved, the text has no final newline, just as it was counted.",
    (
        "axibench encode issues.json --format toon",
        "axibench encode issues.json -f csv --fields number,title",
        "axibench encode --step collapse-patterns -- pytest -v",
    ),
    (
        options.FORMAT,
        Option("--step", "NAME", "print the text after this step of `profile`, given by name or number"),
        options.READ_AS,
        *options.TOOL_RESULT,
        options.SELECT,
        *options.CUTS,
        options.CAP,
        *options.STEERING,
        *options.TOKENIZERS,
        options.DATASET,
        options.ROWS,
        *options.RECIPE,
        options.TIMEOUT,
        Option("-o --output", "FILE", "write the text to a file", True),
    ),
    run,
    most_sources=1,
)
