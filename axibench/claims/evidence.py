"""What real outputs and surfaces cost on one tokenizer, measured through the functions that a user would call."""

from pathlib import Path
from typing import NamedTuple

from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.api.compare import compare
from axibench.api.disclosure import disclosure
from axibench.api.profile import profile
from axibench.claims.captured import Output, Shape, files_in, outputs_in
from axibench.formats import AS_GIVEN
from axibench.model.findings.disclosure import FoldLevel, Strategy

# The formats that the post ranks on its list of tasks.
RANKED = ("toon", "json", "json-pretty", "yaml", "toml", "markdown", "markdown-list", "csv")
MOST_TOUCHED = 5  # resources in one task; our assumption, and well under the post's break-even of 11


class Costs(NamedTuple):
    """One output, in tokens."""

    name: str
    shape: Shape
    syntax: str
    tokens: dict[str, int]  # by format, for those that can hold it
    lossless: dict[str, int]  # the same, for the ranked formats that decode to an equal value
    quotes: int | None  # what TOON's quotes cost, for a single object
    after_cuts: int | None  # with the few fields that `profile` suggests, if it suggests any

    @property
    def printed(self) -> int:
        return self.tokens[AS_GIVEN]

    @property
    def reformatted(self) -> int:
        """The least that a change of format can bring it to with nothing lost."""
        return min(self.printed, *self.lossless.values())

    @property
    def saved_by_format(self) -> float:
        """As a percentage of what the tool prints."""
        return saving(self.reformatted, self.printed)

    @property
    def saved_by_cuts(self) -> float:
        """After the change of format, as a percentage of what the tool prints."""
        if self.after_cuts is None:
            return 0
        return saving(self.after_cuts, self.printed) - self.saved_by_format


class Lookup(NamedTuple):
    """Finding the commands of some resources. All figures are tokens."""

    sliced: int
    whole: int


class SurfaceCosts(NamedTuple):
    name: str
    resources: int
    shown: list[Lookup]  # for one resource, two and so on, counting only the text that is shown
    with_trips: list[Lookup]  # the same, with the round trips that fetch it
    break_even_shown: float  # resources
    break_even_with_trips: float
    fold_visits: float | None  # how many visits a fold pays for, if the tool has groups to fold


class Evidence(NamedTuple):
    outputs: list[Costs]
    surfaces: list[SurfaceCosts]

    def shaped(self, *shapes: Shape) -> list[Costs]:
        return [output for shape in shapes for output in self.outputs if output.shape is shape]

    @property
    def wide_lists(self) -> list[Costs]:
        return [output for output in self.shaped(*Shape) if output.after_cuts is not None]

    @property
    def whitespace_savings(self) -> dict[str, float]:
        """By the name of each JSON output that has any to lose."""
        return {
            output.name: saving(output.tokens["json"], output.printed)
            for output in self.outputs
            if output.syntax == "json" and output.printed > output.tokens["json"]
        }

    def toon_savings(self, shape: Shape) -> list[float]:
        """Against compact JSON."""
        return [saving(output.tokens["toon"], output.tokens["json"]) for output in self.shaped(shape)]

    def increases_over(self, other: "Evidence", form: str) -> list[float]:
        """How many per cent more tokens each output has here, in this format."""
        pairs = zip(self.outputs, other.outputs, strict=True)
        return [-saving(here.tokens[form], there.tokens[form]) for here, there in pairs]


def saving(tokens: float, before: float) -> float:
    """In per cent. It is negative for a loss."""
    return 100 * (1 - tokens / before)


def gather(outputs: Path, surfaces: Path, tokenizers: list[str]) -> dict[str, Evidence]:
    """The evidence in these two folders, by tokenizer."""
    found = outputs_in(outputs)
    return {
        tokenizer: Evidence(
            [_costs(output, tokenizer) for output in found],
            [_surface_costs(path, tokenizer) for path in files_in(surfaces)],
        )
        for tokenizer in tokenizers
    }


def _costs(output: Output, tokenizer: str) -> Costs:
    rows = compare(output.path, formats=[*RANKED, AS_GIVEN], tokenizers=tokenizer).tables["formats"]
    tokens = {row["format"]: row["tokens"] for row in rows if row["tokens"] is not None}
    lossless = {
        row["format"]: row["tokens"] for row in rows if row["fidelity"] == "lossless" and row["format"] in RANKED
    }
    quotes = after_cuts = None
    if output.shape is Shape.OBJECT:
        syntax = profile(output.path, format="toon", tokenizers=tokenizer).tables["syntax"]
        quotes = sum(row["saves"] for row in syntax if row["kind"] == "quotes")
    elif output.shape is not Shape.ERROR:
        steps = profile(output.path, tokenizers=tokenizer).tables["what_if"]
        if any(row["step"] == "keep-fields" for row in steps):
            after_cuts = steps[-1]["tokens"]
    return Costs(output.path.name, output.shape, output.syntax, tokens, lossless, quotes, after_cuts)


def _surface_costs(path: Path, tokenizer: str) -> SurfaceCosts:
    tables = disclosure(path, round_trip=ASSUMED_ROUND_TRIP, tokenizers=tokenizer).tables

    def lookups(column: str) -> list[Lookup]:
        within = [row for row in tables["strategies"] if row["touched"] <= MOST_TOUCHED]
        sliced = [row[column] for row in within if row["strategy"] == Strategy.SLICE]
        whole = [row[column] for row in within if row["strategy"] == Strategy.MANIFEST]
        return list(map(Lookup, sliced, whole))

    break_even = next(row for row in tables["break_even"] if row["strategy"] == Strategy.SLICE)
    folds = {row["level"]: row["pays_for_visits"] for row in tables.get("fold", ())}
    return SurfaceCosts(
        name=path.stem,
        resources=tables["totals"][0]["resources"],
        shown=lookups("tokens"),
        with_trips=lookups("with_trips"),
        break_even_shown=break_even["without_trips"],
        break_even_with_trips=break_even["with_trips"],
        fold_visits=folds.get(FoldLevel.REQUIRED),
    )
