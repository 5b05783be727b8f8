"""The tables of the bill by part."""

from axibench.model.findings.bill import BillFindings, ContextRow, DetailRow, PartRow
from axibench.model.result import Table, table_of


def bill_tables(bill: BillFindings) -> dict[str, Table]:
    return {
        "bill": table_of(PartRow, bill.parts),
        "bill_details": table_of(DetailRow, bill.details),
        "context": table_of(ContextRow, bill.context),
    }
