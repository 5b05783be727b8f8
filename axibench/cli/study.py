"""axibench study"""

from axibench.claims import study
from axibench.cli import options
from axibench.cli.command import Call, Command, Outcome


def run(call: Call) -> Outcome:
    return Outcome(study())


COMMAND = Command(
    "[flags]",
    "With a folder as its output, it writes README.md, its pictures and study.json there.",
    ("axibench study", "axibench study -o results/"),
    options.DISPLAY,
    run,
    most_sources=0,
    takes_command=False,
)
