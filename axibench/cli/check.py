"""axibench check"""

from axibench.api.check import check
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome
from axibench.reports.kinds.check import UPDATE_ACCEPTS


def run(call: Call) -> Outcome:
    report = check(command=call.command, **call.options)
    if UPDATE_ACCEPTS in report.tables:
        kept = ("config", "tokenizers", "model")
        return Outcome(report, [call.hint("check", "--update", purpose="if the change is wanted", keep=kept)])
    if "init" in call.options and report.ok:
        return Outcome(report, ["Commit the configuration and the snapshot"])
    return Outcome(report)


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
