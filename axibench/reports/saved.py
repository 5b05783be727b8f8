"""A Result as JSON, and back. Every later release must open what this writes."""

from functools import cache
from typing import Any

from axibench import __version__
from axibench.model.columns import ColumnType, column_type
from axibench.model.errors import AxibenchError
from axibench.model.result import Result, Table, View

SCHEMA = 1
_HOLDS = {ColumnType.TEXT: (str,), ColumnType.BOOL: (bool,), ColumnType.INT: (int,), ColumnType.DELTA: (int,)}


def to_document(result: Result) -> dict[str, Any]:
    provenance = {"axibench": __version__, "tokenizers": {}, "encoders": {}, "options": {}, **result.provenance}
    libraries = provenance.get("libraries", {})
    provenance["libraries"] = {name: version or _version(name) for name, version in libraries.items()}
    return {
        "schema": SCHEMA,
        "kind": result.kind,
        "failed": result.failed,
        "provenance": provenance,
        "about": dict(result.about),
        "tables": {name: table.rows for name, table in result.tables.items()},
        "findings": dict(result.findings),
        "decisions": dict(result.decisions),
        "columns": {name: _column_names(table) for name, table in result.tables.items()},
        "views": [{**view._asdict(), "columns": list(view.columns)} for view in result.views],
    }


def from_document(document: dict[str, Any]) -> Result:
    try:
        columns = document.get("columns", {})
        tables = {name: _table(rows, columns.get(name)) for name, rows in document["tables"].items()}
        if not tables:
            raise ValueError("it has no tables")
        views = [_view(View(**view), tables) for view in document.get("views", ())]
        views = views or [View(name, tuple(table.columns)) for name, table in tables.items()]
        provenance, about, findings = (dict(document.get(part, {})) for part in ("provenance", "about", "findings"))
        provenance.setdefault("axibench", __version__)
        provenance["libraries"] = dict(provenance.get("libraries", {}))
        failed = document["failed"] is True if "failed" in document else _has_a_failed_row(tables)
        decisions = dict(document.get("decisions", {}))
        return Result(str(document["kind"]), provenance, tables, about, views, findings, failed, decisions=decisions)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"this is not a saved result, or is damaged ({type(error).__name__}: {error})"
        raise AxibenchError(cause, "Give a file written by --json or -o FILE.json") from None


def _view(view: View, tables: dict[str, Table]) -> View:
    columns, rows = tables[view.table]
    fits = [
        view.columns and {*view.columns, *filter(None, [view.across])} <= columns.keys(),
        type(view.limit) is int and type(view.title) is str,
        not view.bar or (view.bar in view.columns and columns[view.bar] not in ("text", "bool") and not view.across),
        not view.tree or (view.bar and all(row["depth"] in range(1000) and type(row["name"]) is str for row in rows)),
    ]
    if not all(fits):
        raise ValueError("a view does not fit its table")
    return view


def _has_a_failed_row(tables: dict[str, Table]) -> bool:
    """0.1.0 did not save whether a result failed. Its audits and checks failed if any row did."""
    return any(row.get("status") == "fail" for table in tables.values() for row in table.rows)


def _column_names(table: Table) -> dict[str, str]:
    return {name: kind.value for name, kind in table.columns.items()}


def _table(rows: list[dict[str, Any]], stated: dict[str, str] | None) -> Table:
    columns = _types_of(rows) if stated is None else {name: ColumnType(kind) for name, kind in stated.items()}
    for name, kind in columns.items():
        allowed = _HOLDS.get(kind, (int, float))
        if any(row.get(name) is not None and type(row[name]) not in allowed for row in rows):
            raise ValueError(f"the column '{name}' does not hold {kind} values")
    return Table(columns, [dict.fromkeys(columns) | row for row in rows])


def _types_of(rows: list[dict[str, Any]]) -> dict[str, ColumnType]:
    """A result written by hand or by another tool need not state its types."""
    found: dict[str, set[type]] = {name: set() for row in rows for name in row}
    for row in rows:
        for name, value in row.items():
            if value is not None:
                found[name].add(type(value))
    return {name: column_type(float if float in types else next(iter(types), str)) for name, types in found.items()}


@cache
def _version(library: str) -> str | None:
    """Looked up only when a result is saved: importlib.metadata takes as long as a small comparison."""
    from importlib.metadata import distributions

    return next((found.version for found in distributions(name=library)), None)
