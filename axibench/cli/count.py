"""axibench count"""

from axibench.api.count import count
from axibench.cli import options
from axibench.cli.command import Call, Command, Outcome


def run(call: Call) -> Outcome:
    return Outcome(count(*call.piped_sources(), command=call.command, **call.options))


COMMAND = Command(
    "SOURCE... [flags]",
    "The text is counted as it is, with its final newline and colour codes.",
    (
        "axibench count README.md CHANGELOG.md",
        "git log | axibench count -t o200k,cl100k",
        "axibench count -- git --help",
    ),
    (*options.TOKENIZERS, options.DATASET, options.TIMEOUT, *options.DISPLAY),
    run,
)
