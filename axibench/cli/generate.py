"""axibench generate"""

from axibench.api.encode import encode
from axibench.api.generate import generate
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome


def run(call: Call) -> Outcome:
    usual = call.output_format().get("format", "json")
    if usual == "json" and not call.display.get("json"):
        usual = "json-pretty"
    form = call.options.pop("format", usual)
    name = call.options.pop("dataset", None) or next(iter(call.sources), None)
    if name is None:
        return Outcome(generate())
    return Outcome(text=encode(generate(name, **call.options), form) + "\n")


COMMAND = Command(
    "[DATASET] [flags]",
    "With no dataset it lists them. A dataset is printed as indented JSON unless --format says otherwise.",
    ("axibench generate list --rows 3", "axibench generate detail --domain pods --language ja -f yaml"),
    (
        options.FORMAT,
        options.DATASET._replace(help="the same as DATASET"),
        options.ROWS,
        *options.RECIPE,
        *options.SURFACE,
        options.JSON._replace(help="print compact JSON"),
        Option("-o --output", "FILE", "write the dataset to a file", True),
    ),
    run,
    most_sources=1,
    takes_command=False,
)
