"""axibench disclosure"""

from axibench.api.disclosure import disclosure
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.cli.progress import progress_bar


def run(call: Call) -> Outcome:
    generated = not {"resources", "verbs", "levels"}.isdisjoint(call.options)
    sources = call.sources if generated else call.piped_sources()
    with progress_bar("Reading help") as progress:
        report = disclosure(*sources, command=call.command, progress=progress, **call.options)
    return Outcome(report)


COMMAND = Command(
    "[SURFACE [SURFACE]] [flags]",
    "A SURFACE is what an agent reads to learn a tool: a CLI's help pages, or an MCP server's tool definitions.\n"
    "Give a saved MCP tools/list reply, a file from --save, `-- COMMAND`,\n"
    "`--mcp -- SERVER`, `--mcp URL`, or `--mcp FILE` for a client's configuration.\n"
    "Give two to compare them; only the second can be a `-- COMMAND`.\n"
    "A CLI is run once for each help page, in a sandbox.",
    (
        "axibench disclosure --save gh.json -- gh",
        "axibench disclosure --mcp -- python server.py",
        "axibench disclosure --mcp .mcp.json",
        "axibench disclosure gh.json tools.json -o sides.png",
        "axibench disclosure --dataset tmux --round-trip 600",
    ),
    (
        *options.MCP_SERVER,
        Option("--save", "FILE", "save the surface, so that it is crawled once"),
        Option("--touched", "N", "resources in a typical task, for the recommendation (default 3)"),
        Option("--include-mutating", "", "where nothing can confine, ask for every page anyway"),
        Option("--depth", "N", "levels of commands to read (default 5)"),
        Option("--max-pages", "N", "pages to read (default 2000)"),
        options.TIMEOUT._replace(help="time limit for each page or request (default 15)"),
        *options.TOKENIZERS,
        *options.PRICING,
        options.CONTEXT,
        options.DATASET._replace(help="tmux (the default) or surface"),
        *options.SURFACE,
        options.SEED,
        *options.DISPLAY,
    ),
    run,
    most_sources=2,
)
