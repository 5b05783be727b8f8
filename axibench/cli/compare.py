"""axibench compare"""

from axibench.api.compare import compare
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.formats import DEFAULTS, WRITTEN


def run(call: Call) -> Outcome:
    return Outcome(compare(*call.piped_sources(), command=call.command, **call.options))


COMMAND = Command(
    "[SOURCE...] [flags]",
    f"Formats by default: {', '.join(DEFAULTS)}.\n"
    f"On request: {', '.join(name for name in WRITTEN if name not in DEFAULTS)}.\n"
    "Plain text has no formats, so it gets the steps that shorten it.\n"
    "With no source it compares a standard suite of generated payloads.",
    (
        "axibench compare issues.json -t o200k,cl100k",
        "pip list --format=json | axibench compare",
        "axibench compare --select items -- kubectl get pods -o json",
        """axibench compare --mcp --call search --arguments '{"q": "bug"}' -- python server.py""",
        "axibench compare --dataset list --rows 3,15,100,1000",
    ),
    (
        Option("-f --formats", "LIST", "the formats to compare", True),
        Option("--baseline", "NAME", "the format that differences are against (default json)"),
        *options.TOKENIZERS,
        options.READ_AS,
        *options.TOOL_RESULT,
        options.SELECT,
        *options.CUTS,
        options.CAP,
        options.DATASET,
        options.ROWS._replace(value="LIST", help="the dataset's size, or several sizes to sweep"),
        Option("--repeats", "N", "draw N seeds, and give each difference a 95% interval"),
        *options.RECIPE,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
)
