"""axibench report"""

from axibench.api.report import report
from axibench.cli import options
from axibench.cli.command import Call, Command, Outcome
from axibench.model.errors import UsageError


def run(call: Call) -> Outcome:
    sources = call.piped_sources()
    if not sources:
        raise UsageError(
            "no saved result was given", "Save one with -o result.json, then run `axibench report result.json`"
        )
    return Outcome(report(*sources))


COMMAND = Command(
    "RESULT.json [flags]",
    "Nothing is measured again. It exits 0 even if the result is of a failed check.",
    ("axibench report saved.json -o report.html", "axibench report saved.json --plot waterfall -o waterfall.png"),
    options.DISPLAY,
    run,
    most_sources=1,
    takes_command=False,
)
