"""What a CLI's maintainer can take from the study. Every figure in a finding is computed from the evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from statistics import median
from typing import NamedTuple

from axibench import tokenizers
from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.claims.captured import Shape
from axibench.claims.conclusions import Outcome, cheaper, keeps_its_cheapest
from axibench.claims.evidence import Costs, Evidence


class Picture(StrEnum):
    FIELDS = "fields.png"
    WHITESPACE = "whitespace.png"
    SHAPES = "shapes.png"
    TOKENIZERS = "tokenizers.png"
    DISCLOSURE = "disclosure.png"


class Finding(NamedTuple):
    advice: str
    gist: str  # the figures in one sentence, on o200k unless it names another tokenizer
    more: str  # its limits, and how to check it on one's own tool
    picture: Picture


def findings(evidence: Mapping[str, Evidence]) -> list[Finding]:
    """The one about Claude is left out where its tokenizer is not installed."""
    o200k = evidence[tokenizers.DEFAULT]
    found = [_fields(o200k), _whitespace(o200k), _shapes(o200k)]
    if "claude" in evidence:
        found.append(_tokenizers(evidence["claude"], o200k))
    return [*found, _slices(o200k)]


def _spread(shares: Iterable[float]) -> str:
    known = list(shares)
    return f"a median of {median(known):.0f}% (from {min(known):.0f}% to {max(known):.0f}%)"


def _toon_against_json(outputs: list[Costs]) -> Counter[Outcome]:
    return Counter(cheaper(each.tokens["toon"], each.tokens["json"]) for each in outputs)


def _fields(o200k: Evidence) -> Finding:
    lists = o200k.shaped(Shape.TABLE, Shape.NESTED)
    wide = o200k.wide_lists
    by_format = median(each.saved_by_format for each in wide)
    by_both = [each.saved_by_format + each.saved_by_cuts for each in wide]
    return Finding(
        "Print fewer fields before you change the format",
        f"On {len(wide)} lists, the best lossless format saves a median of {by_format:.0f}% of what the tool prints. "
        f"With fewer fields as well, the saving is {_spread(by_both)}.",
        "The cuts are those that `axibench profile` suggests: a few fields, no empty ones, constants stated once, "
        "and the best format for what is left. "
        "They lose information, and only you know which fields an agent needs, so offer the rest behind a flag. "
        f"For the other {len(lists) - len(wide)} lists it suggests no fields to drop.",
        Picture.FIELDS,
    )


def _whitespace(o200k: Evidence) -> Finding:
    savings = o200k.whitespace_savings
    in_json = sum(each.syntax == "json" for each in o200k.outputs)
    return Finding(
        "If you print JSON, print it without whitespace",
        f"Of {in_json} JSON outputs, {len(savings)} have indentation or spaces. "
        f"Removing those saves {_spread(savings.values())}.",
        "Nothing is lost, and a program that parses the output keeps working. "
        "`axibench compare -- YOUR COMMAND` shows it as `as-given` against `json`.",
        Picture.WHITESPACE,
    )


def _shapes(o200k: Evidence) -> Finding:
    tables, others = o200k.shaped(Shape.TABLE), o200k.shaped(Shape.NESTED, Shape.OBJECT, Shape.ERROR)
    on_tables, elsewhere = _toon_against_json(tables), _toon_against_json(others)
    savings = o200k.toon_savings(Shape.TABLE)
    beaten = sum(each.reformatted < each.tokens["toon"] for each in tables)
    return Finding(
        "Expect large savings from TOON on flat tables only",
        f"TOON beats compact JSON on {on_tables[Outcome.WIN]} of {len(tables)} flat tables, by {_spread(savings)}. "
        f"On the {len(others)} other outputs it wins {elsewhere[Outcome.WIN]}, ties {elsewhere[Outcome.TIE]} and "
        f"loses {elsewhere[Outcome.LOSS]}.",
        f"Even among the tables, {beaten} are cheaper still in another lossless format, such as CSV, or just as the "
        "tool prints them. Unlike CSV, TOON states how many rows there are.",
        Picture.SHAPES,
    )


def _tokenizers(claude: Evidence, o200k: Evidence) -> Finding:
    pairs = list(zip(claude.outputs, o200k.outputs, strict=True))
    changed = sum(not keeps_its_cheapest(here, there) for here, there in pairs)
    more = {form: median(claude.increases_over(o200k, form)) for form in ("json", "toon")}
    others = _toon_against_json(claude.shaped(Shape.NESTED, Shape.OBJECT, Shape.ERROR))
    return Finding(
        "Count with the tokenizer of the model that your users run",
        f"Current Claude counts a median of {more['json']:.0f}% more tokens than o200k for compact JSON, and "
        f"{more['toon']:.0f}% more for TOON. "
        f"The cheapest lossless format changes on {changed} of {len(pairs)} outputs.",
        f"That softens the previous finding: where there is no flat table, TOON on current Claude wins "
        f"{others[Outcome.WIN]}, ties {others[Outcome.TIE]} and loses {others[Outcome.LOSS]} against compact JSON. "
        "Add `-t o200k,claude` to `axibench compare` to see both.",
        Picture.TOKENIZERS,
    )


def _slices(o200k: Evidence) -> Finding:
    shown = [each.break_even_shown for each in o200k.surfaces]
    with_trips = [each.break_even_with_trips for each in o200k.surfaces]
    return Finding(
        "Split a list of commands only if a task needs little of it",
        f"On {len(o200k.surfaces)} tools, asking for one resource's commands at a time costs as much as the whole list "
        f"after {min(with_trips):.1f} to {max(with_trips):.1f} resources. Without the cost of asking, it would take "
        f"{min(shown):.1f} to {max(shown):.1f}.",
        f"Each request is taken to cost {ASSUMED_ROUND_TRIP} tokens, which is the post's assumption. The list is one "
        "row a command, and not the tool's help pages. `axibench disclosure -- YOUR TOOL` gives your own break-even.",
        Picture.DISCLOSURE,
    )
