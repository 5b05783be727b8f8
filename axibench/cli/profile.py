"""axibench profile"""

from axibench.api.profile import profile
from axibench.cli import options, output
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.reports.cells import printable


def run(call: Call) -> Outcome:
    report = profile(*call.piped_sources(), command=call.command, **call.options)
    hints = []
    if fields := report.findings.get("suggested_fields"):
        hints.append(call.hint("compare", "--fields", fields, purpose="to try the suggested fields in every format"))
    elif "what_if" in report.tables and (form := report.tables["what_if"][-1]["format"]) not in ("text", "as-given"):
        cuts = ("select", "fields", "truncate", "limit")
        hints.append(call.hint("encode", "--format", form, purpose="to see it in that format", keep=cuts))
    pieces = [row["text"] for row in report.tables.get("tokens", ())]
    terminal = output.screen()
    marked = terminal.striped(pieces) if terminal and terminal.colour else printable("│".join(pieces), keep="\n\t")
    return Outcome(report, hints, preface=marked)


COMMAND = Command(
    "SOURCE [NEW] [flags]",
    "`tokens` is what a part occupies and `saves` what removing it saves: they differ because tokens merge.\n"
    "With two sources it shows which fields grew, shrank, came and went.",
    (
        "axibench profile issues.json",
        "axibench profile issues.json --fields number,title,user.login --truncate 80",
        "axibench profile -- pip inspect",
        "axibench profile before.json after.json",
    ),
    (
        options.FORMAT._replace(help="profile it in this format, not as given; `text` does not parse it"),
        *options.TOKENIZERS,
        options.SELECT,
        *options.CUTS,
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
