"""axibench check"""

from axibench.api.check import check
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome


def run(call: Call) -> Outcome:
    report = check(command=call.command, **call.options)
    grew = any(row["status"] == "fail" and "→" in row["cause"] for row in report.tables["budgets"])
    update = call.hint("check", "--update", purpose="if the growth is wanted", keep=("config", "tokenizers", "model"))
    return Outcome(
        report, [update] if grew else ["Commit the configuration and the snapshot"] * ("init" in call.options)
    )


COMMAND = Command(
    "[flags]",
    "Scenarios come from axibench.toml, or [tool.axibench] in pyproject.toml. A breach exits 3.",
    ("axibench check --init -- mytool issue list", "axibench check -o summary.md", "axibench check --update"),
    (
        Option("--init", "", "write a first configuration and snapshot for the command after --"),
        Option("--update", "", "rewrite the snapshot"),
        options.CONFIG,
        *options.TOKENIZERS,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
    most_sources=0,
)
