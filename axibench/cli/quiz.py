"""axibench quiz"""

from axibench.api.quiz import quiz
from axibench.api.quiz_sheet import FORMATS, QUESTIONS
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.cli.progress import progress_bar


def run(call: Call) -> Outcome:
    with progress_bar("Asking") as progress:
        return Outcome(quiz(*call.piped_sources(), command=call.command, progress=progress, **call.options))


COMMAND = Command(
    "SOURCE [flags]",
    "Asks a model the same questions about the payload in each format, and checks the answers in code.\n"
    "The payload is sent to that model. Without --model, or with --dry-run, nothing is sent.\n"
    f"Formats by default: {', '.join(FORMATS)}.",
    (
        "axibench quiz issues.json --model gpt-5-mini --dry-run",
        "axibench quiz issues.json --model claude-haiku-4-5 -f json,csv --questions 300",
        "axibench quiz issues.json --model qwen3 --base-url http://localhost:11434/v1",
        "axibench quiz issues.json --fields number,title --limit 20",
    ),
    (
        Option("--model", "NAME", "the model to ask"),
        Option("--provider", "NAME", "the protocol: openai or anthropic (default: from the model's name)"),
        Option("--base-url", "URL", "a compatible server, in place of the provider"),
        Option("--key-env", "NAME", "the environment variable that holds that server's key"),
        Option("--dry-run", "", "send nothing; give the requests, tokens, dollars and detectable difference"),
        Option("--budget", "USD", "the most to spend (default 1)"),
        Option("--max-requests", "N", "the most requests to send (default, where the price is unknown: 1000)"),
        options.PRICING[0],
        Option("--runs", "FILE", "keep each answer here, and ask only what is missing (default: a private file)"),
        Option("--questions", "N", f"how many to generate (default {QUESTIONS})"),
        Option("--questions-file", "FILE", "add your own questions"),
        Option("--concurrency", "N", "requests at once (default 8)"),
        Option("--max-tokens", "N", "the longest reply (default: short, with room for a model that reasons)"),
        Option("-f --formats", "LIST", "the formats to ask in", True),
        Option("--baseline", "NAME", "the format that differences are against (default json)"),
        options.TOKENIZERS[0]._replace(help="count with this tokenizer (default: the model's, else o200k)"),
        options.READ_AS,
        *options.TOOL_RESULT,
        options.SELECT,
        *options.CUTS,
        options.DATASET,
        options.ROWS,
        options.SEED._replace(help="the seed of the questions, their order and the dataset (default 0)"),
        *options.RECIPE[1:],
        options.TIMEOUT._replace(help="time limit for the command (default 30) and each request (default 120)"),
        *options.DISPLAY,
    ),
    run,
    most_sources=1,
)
