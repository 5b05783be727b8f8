"""The plots of a comparison. Each draws on an Axes, and returns its finding and the height that it needs."""

from matplotlib.axes import Axes

from axibench.formats import AS_GIVEN
from axibench.model.columns import ColumnType, change
from axibench.model.fidelity import Fidelity
from axibench.model.result import Result, Row
from axibench.model.text import plural
from axibench.reports.cells import shown
from axibench.reports.plots import profile
from axibench.reports.plots.style import Bar, bars, colour_of, heat_map, lines, short

_MOST_PAYLOADS = 40  # rows of a heat map that stay legible
_MOST_TICKS = 8  # sizes whose labels fit along the axis


def available(result: Result) -> list[str]:
    rows, tables = result.tables["formats"].rows, result.tables
    several = "choices" in tables and "crossovers" not in tables
    fits = {
        "waterfall": "what_if" in tables and len(rows) == 1,  # one plain text, on one tokenizer
        "rows": "crossovers" in tables,
        "totals": "totals" in tables,
        "payloads": several and len({(row["payload"], row["rows"]) for row in rows}) <= _MOST_PAYLOADS,
        "tokenizers": "order_changes" in tables and not several,
        "formats": not several,
    }
    return [name for name, fitting in fits.items() if fitting]


def _first_tokenizer(result: Result, table: str = "formats") -> list[Row]:
    rows = result.tables[table].rows
    return [row for row in rows if row["tokenizer"] == rows[0]["tokenizer"]]


def _last_size(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["rows"] == rows[-1]["rows"]]


def _decided(result: Result, decision: str, lossless: list[Row]) -> str | None:
    """A result saved by 0.1.0 has no decisions. Its plots named the first of its lossless rows."""
    if decision in result.decisions:
        chosen: str | None = result.decisions[decision]
        return chosen
    return lossless[0]["format"] if lossless else None


def _cheapest(rows: list[Row], result: Result) -> str:
    lossless = [row for row in rows if row["fidelity"] == Fidelity.LOSSLESS and row["format"] != AS_GIVEN]
    name = _decided(result, "cheapest_lossless", lossless)
    if name is None:
        return "None of these formats is lossless"
    best = next(row for row in rows if row["format"] == name)
    title = f"{short(name)} is the cheapest lossless format"
    title += f" at {best['rows']:,} rows" if best["rows"] else f" for {short(best['payload'])}"
    distances = [_distance(best["change"], result.about["baseline"])] if best["change"] else []
    given = next((row for row in rows if row["format"] == AS_GIVEN and row["tokens"]), None)
    if given and given["change"]:  # a saving on the baseline may be none on what the tool prints today
        distances.append(_distance(change(best["tokens"], given["tokens"]) or 0, "the input as given"))
    return f"{title}, {' and '.join(distances)}" if distances else title


def _distance(percent: float, other: str) -> str:
    if not round(percent):
        return f"level with {other}"
    return f"{abs(percent):.0f}% {'below' if percent < 0 else 'above'} {other}"


def _bar(row: Row) -> Bar:
    is_lossy = row["fidelity"] == Fidelity.LOSSY
    if row["tokens"] is None:
        note = "unsupported"
    else:
        note = f"{row['tokens']:,.0f}  {shown(row['change'], ColumnType.CHANGE)}"
    if is_lossy:
        note += "  lossy"
    return Bar(row["format"], row["tokens"] or 0, note, colour_of(row["format"]), is_lossy)


def waterfall(axes: Axes, result: Result) -> tuple[str, float]:
    return profile.waterfall(axes, result)


def formats(axes: Axes, result: Result) -> tuple[str, float]:
    rows = _last_size(_first_tokenizer(result))
    unit = f"tokens on {short(rows[0]['tokenizer'])}; hatched formats lose something"
    return _cheapest(rows, result), bars(axes, [_bar(row) for row in rows], unit)


def rows(axes: Axes, result: Result) -> tuple[str, float]:
    found = [row for row in _first_tokenizer(result) if row["change"] is not None]
    names, sizes = dict.fromkeys(row["format"] for row in found), sorted({row["rows"] for row in found})
    series = {
        name: (
            [row["rows"] for row in found if row["format"] == name],
            [-row["change"] for row in found if row["format"] == name],
        )
        for name in names
    }
    axes.set_xscale("log")
    height = lines(axes, series, [row["format"] for row in found if row["fidelity"] == Fidelity.LOSSY])
    axes.set_xticks(sizes[:: len(sizes) // _MOST_TICKS + 1])
    axes.minorticks_off()
    axes.set(
        xlabel="rows; dashed formats lose something", ylabel=f"% of tokens saved against {result.about['baseline']}"
    )
    return _cheapest(_last_size(_first_tokenizer(result)), result), height


def tokenizers(axes: Axes, result: Result) -> tuple[str, float]:
    found = _last_size(result.tables["formats"].rows)
    changes = len({row["pair"] for row in result.tables["order_changes"].rows if row["rows"] == found[0]["rows"]})
    axes.set_xlabel(f"tokens against {result.about['baseline']}")
    finding = (
        f"{plural(changes, 'pair')} of formats change places between tokenizers"
        if changes
        else "Every tokenizer ranks the formats alike"
    )
    return finding, heat_map(axes, {(row["format"], row["tokenizer"]): row["change"] for row in found})


def payloads(axes: Axes, result: Result) -> tuple[str, float]:
    cells = {
        (row["payload"] + (f", {row['rows']:,} rows" if row["rows"] else ""), row["format"]): row["change"]
        for row in _first_tokenizer(result)
    }
    winners = [row["use"] or "no format" for row in _first_tokenizer(result, "choices")]
    best = max(winners, key=winners.count)
    axes.set_xlabel(f"tokens against {result.about['baseline']}")
    return (
        f"{short(best)} is the cheapest lossless format for {winners.count(best)} of {len(winners)} payloads",
        heat_map(axes, cells),
    )


def totals(axes: Axes, result: Result) -> tuple[str, float]:
    found = [row for row in _first_tokenizer(result, "totals") if row["change"] is not None]
    marks = [
        Bar(
            row["format"],
            row["change"],
            f"{shown(row['change'], ColumnType.CHANGE)}  wins {row['wins']} of {row['payloads']}",
            colour_of(row["format"]),
            row["lossless"] < row["payloads"],
        )
        for row in found
    ]
    lossless = [row for row in found if row["lossless"] == result.about.get("payloads")]
    best = _decided(result, "cheapest_lossless_in_total", lossless) or "no format"
    unit = f"% of tokens against {result.about['baseline']}; hatched formats lose something"
    return f"Over all the payloads, {short(best)} is the cheapest that loses nothing", bars(axes, marks, unit)
