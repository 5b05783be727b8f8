"""axibench trial"""

from axibench.api.trial import BUDGET, CONCURRENCY, trial
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.cli.progress import progress_bar


def run(call: Call) -> Outcome:
    with progress_bar("Running") as progress:
        return Outcome(trial(*call.sources, progress=progress, **call.options))


COMMAND = Command(
    "[FILE] [flags]",
    "Has an agent do the same tasks through each interface in FILE (default trial.toml), and compares them.\n"
    "This spends money, up to --budget. With --dry-run, nothing is run.\n"
    "With --runs and no FILE, it only analyses saved runs.",
    (
        "axibench trial --dataset tracker --model claude-haiku-4-5 --dry-run",
        "axibench trial --init",
        "axibench trial trial.toml --budget 5 --runs runs.jsonl",
        "axibench trial --runs runs.jsonl --baseline old",
    ),
    (
        Option("--dataset", "NAME", "a ready experiment in place of FILE: tracker"),
        Option("--init", "", "copy the ready experiment here, or to the folder FILE, as a template"),
        Option("--model", "NAME", "the model, in place of the configuration's"),
        Option("--provider", "NAME", "the protocol: openai or anthropic (default: from the model's name)"),
        Option("--base-url", "URL", "a compatible server, in place of the provider"),
        Option("--key-env", "NAME", "the environment variable that holds that server's key"),
        Option("--dry-run", "", "run nothing; give the runs that are missing and the most they could cost"),
        Option("--budget", "USD", f"the most to spend (default {BUDGET:g})"),
        options.PRICING[0],
        Option("--runs", "FILE", "keep each run here, and run only what is missing (default: a private file)"),
        Option("--repeats", "N", "runs of each task under each condition, in place of the configuration's"),
        Option("--baseline", "NAME", "the condition that differences are against (default: the first)"),
        Option("--concurrency", "N", f"runs at once (default {CONCURRENCY})"),
        options.SEED._replace(help="the seed of the order (default 0)"),
        Option("--unconfined", "", "let the agent's commands do all that you can; needed where nothing can confine"),
        *options.DISPLAY,
    ),
    run,
    most_sources=1,
    takes_command=False,
)
