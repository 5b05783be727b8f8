"""axibench session"""

from axibench.api.session import session
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.cli.progress import progress_bar


def run(call: Call) -> Outcome:
    logs = call.sources if call.options.get("local") else call.piped_sources()
    given = dict(call.options)
    cache = not given.pop("no_cache", False)
    with progress_bar("Reading logs") as progress:
        return Outcome(session(*logs, cache=cache, progress=progress, **given))


COMMAND = Command(
    "[LOG...] [flags]",
    "A LOG is a file or folder of logs from an agent such as Claude Code, or JSON Lines of command and output.\n"
    "A result holds command names and figures only. With no LOG it runs a generated trace.",
    (
        "axibench session --local --since 7d --command gh",
        "axibench session --local --show sessions,days",
        "axibench session logs/gh logs/gh-axi --group",
        "axibench session --dataset trace --round-trip 600",
    ),
    (
        Option("--local", "", "read the log folders of every harness on this machine"),
        Option("--since", "WHEN", "only from this date (UTC) or age, such as 2027-01-31 or 7d"),
        Option("--until", "WHEN", "only up to this date (UTC, included) or age"),
        Option("--command", "LIST", "only these commands, such as gh or 'kubectl get'", True),
        Option("--session", "ID", "only the session whose id starts with this"),
        Option("--group", "", "treat each path as a condition, and set them side by side"),
        Option("--no-cache", "", "read every log afresh, and remember nothing"),
        Option("--calls", "", "list every call"),
        Option("--show", "LIST", "print these tables, such as sessions, days, bill_details or actions", True),
        Option("-f --formats", "LIST", "the formats to try as policies", True),
        Option("--baseline", "NAME", "the policy that savings are against (default as-given)"),
        *options.CUTS,
        options.CAP._replace(help="the tokens of each result that the policy cap keeps (default 2000)"),
        Option("--through", "COMMAND", "pass each result through this filter, on standard input, with no shell"),
        options.TIMEOUT._replace(help="time limit for the filter on each result (default 30)"),
        Option("--compact-at", "N", "replay compaction at N tokens of context (default: the best of four sizes)"),
        options.TOKENIZERS[0]._replace(help="count with this tokenizer, not each session's own"),
        options.TOKENIZERS[1]._replace(help="the model of the trace, and of logs that name none"),
        *options.PRICING,
        options.DATASET._replace(help="trace, the default"),
        Option("--length", "N", "calls in the trace (default 40)"),
        Option("--mix", "LIST", "their proportions (default list=20,detail=15,error=5,close=0)"),
        options.ROWS._replace(help="rows in each of the trace's lists (default 15)"),
        options.SEED,
        *options.RECIPE[2:],
        *options.DISPLAY,
    ),
    run,
    takes_command=False,
)
