"""axibench compare"""

from axibench.api.compare import compare
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.formats import DEFAULTS, WRITTEN


def run(call: Call) -> Outcome:
    return Outcome(compare(*call.piped_sources(), command=call.command, **call.options))


COMMAND = Command(
    "[SOURCE...] [flags]",
    "TOON is a compact notation for JSON data that writes a list of objects as a table.\n"
    f"Formats by default: {', '.join(DEFAULTS)}.\n"
    f"On request: {', '.join(name for name in WRITTEN if name not in DEFAULTS)}.\n"
    "Plain text cannot be rewritten in these formats, so it gets ways to shorten it instead.\n"
    "With no source it compares built-in data of every usual shape.",
    (
        "axibench compare issues.json -t o200k,cl100k",
        "pip list --format=json | axibench compare",
        "axibench compare --select items -- kubectl get pods -o json",
        """axibench compare --mcp --call search --arguments '{"q": "bug"}' -- python server.py""",
        "axibench compare --dataset list --rows 3,15,100,1000",
    ),
    (
        Option("-f --formats", "LIST", "the formats to compare", True),
        Option("--baseline", "NAME", "the format to compare the others with (default json)"),
        *options.TOKENIZERS,
        options.READ_AS,
        *options.TOOL_RESULT,
        options.SELECT,
        *options.CUTS,
        options.CAP,
        options.DATASET,
        options.ROWS._replace(value="LIST", help="the dataset's size, or several sizes to compare"),
        Option("--repeats", "N", "generate the dataset N times, and give each difference a 95% interval"),
        *options.RECIPE,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
)
