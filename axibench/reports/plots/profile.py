"""The plots of a profile."""

from matplotlib.axes import Axes

from axibench.model.columns import share
from axibench.model.result import Result
from axibench.model.text import plural
from axibench.reports.plots.style import BLUE, GREY, ORANGE, RED, Bar, bars, short

_MOST = 15  # bars; more are too thin to label


def available(result: Result) -> list[str]:
    if "pattern_changes" in result.tables:
        if result.tables["pattern_changes"].rows:
            return ["pattern_changes", "patterns", "syntax"]
        return ["patterns", "syntax"]
    if "changes" in result.tables:
        if result.tables["changes"].rows:
            return ["changes", "fields", "syntax"]
        return ["fields", "syntax"]
    if len(result.tables["fields"].rows) > 1:  # more than the root
        return ["fields", "waterfall", "syntax"]
    if "patterns" in result.tables:
        return ["patterns", "waterfall", "syntax"]
    return ["waterfall", "syntax"]


def patterns(axes: Axes, result: Result) -> tuple[str, float]:
    rows = sorted(result.tables["patterns"].rows, key=lambda row: -row["tokens"])[:_MOST]
    marks = [
        Bar(row["pattern"], row["tokens"], f"{row['tokens']:,}  in {plural(row['lines'], 'line')}") for row in rows
    ]
    finding = f"{short(rows[0]['pattern'])} takes {rows[0]['share'] or 0:.0f}% of {result.about['tokens']:,} tokens"
    return finding, bars(axes, marks, "tokens")


def fields(axes: Axes, result: Result) -> tuple[str, float]:
    rows = sorted(result.tables["fields"].rows, key=lambda row: -row["tokens"])[:_MOST]
    total = result.about["tokens"]
    marks = [Bar(row["path"], row["tokens"], f"{row['tokens']:,}  {short(row['marks'])}") for row in rows]
    finding = f"{short(rows[0]['path'])} takes {share(rows[0]['tokens'], total) or 0:.0f}% of {total:,} tokens"
    return finding, bars(axes, marks, "tokens of its own")


def syntax(axes: Axes, result: Result) -> tuple[str, float]:
    rows = result.tables["syntax"].rows
    marks = [Bar(row["kind"], row["tokens"], f"{row['tokens']:,}") for row in rows]
    return f"{rows[0]['share']:.0f}% of the tokens go to {rows[0]['kind']}", bars(axes, marks, "tokens")


def waterfall(axes: Axes, result: Result) -> tuple[str, float]:
    first, *steps = result.tables["what_if"].rows
    last = result.tables["what_if"].rows[-1]
    marks = [Bar(f"start, {first['format']}", first["tokens"], f"{first['tokens']:,}", GREY)]
    marks += [
        Bar(
            row["change"],
            row["saves"],
            f"{-row['saves']:+,}",
            colour=BLUE if row["lossless"] else ORANGE,
            hatched=not row["lossless"],
            start=row["tokens"],
        )
        for row in steps
    ]
    marks += [Bar(f"end, {last['format']}", last["tokens"], f"{last['tokens']:,}", GREY)]
    axes.use_sticky_edges = False
    height = bars(axes, marks, "tokens; hatched steps lose information")
    axes.set_xlim(left=0)
    return f"From {first['tokens']:,} to {last['tokens']:,} tokens", height


def changes(axes: Axes, result: Result) -> tuple[str, float]:
    return _changes(axes, result, table="changes", label="path")


def pattern_changes(axes: Axes, result: Result) -> tuple[str, float]:
    return _changes(axes, result, table="pattern_changes", label="pattern")


def _changes(axes: Axes, result: Result, table: str, label: str) -> tuple[str, float]:
    rows = result.tables[table].rows[:_MOST]
    marks = [
        Bar(row[label], row["delta"], f"{row['delta']:+,} {row['status']}", RED if row["delta"] > 0 else BLUE)
        for row in rows
    ]
    return str(result.findings["total"]), bars(axes, marks, "change in tokens")
