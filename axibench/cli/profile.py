"""axibench profile"""

from axibench.api.profile import profile
from axibench.cli import options, output
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.reports.cells import printable
from axibench.reports.kinds.profile import token_texts


def run(call: Call) -> Outcome:
    report = profile(*call.piped_sources(), command=call.command, **call.options)
    return Outcome(report, preface=_with_boundaries(token_texts(report.result)))


def _with_boundaries(pieces: list[str]) -> str:
    terminal = output.screen()
    if terminal and terminal.colour:
        return terminal.striped(pieces)
    return printable("│".join(pieces), keep="\n\t")


COMMAND = Command(
    "SOURCE [NEW] [flags]",
    "`tokens` is a part's size. `saves` is what removing it saves, which can differ: one token may span two parts.\n"
    "With two sources it shows which fields grew, shrank, came and went.",
    (
        "axibench profile issues.json",
        "axibench profile issues.json --fields number,title,user.login --truncate 80",
        "axibench profile issues.json --keep labels.name --drop user",
        "axibench profile -- pip inspect",
        "axibench profile before.json after.json",
    ),
    (
        options.FORMAT._replace(help="profile it in this format, not as given; `text` does not parse it"),
        *options.TOKENIZERS,
        options.READ_AS,
        *options.TOOL_RESULT,
        options.SELECT,
        *options.CUTS,
        options.CAP,
        *options.STEERING,
        Option("--show-tokens", "", "print the text with its token boundaries"),
        options.DATASET,
        options.ROWS,
        *options.RECIPE,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
    most_sources=2,
)
