"""The three Markdown formats. They are written, and never read."""

from axibench.formats.base import Format, Specimen, Stretches
from axibench.formats.markdown import writer
from axibench.formats.sheet import APPETITE


def _scan_table(specimen: Specimen) -> Stretches:
    from axibench.formats.markdown.anatomy import scan_markdown

    return scan_markdown(specimen, is_table=True)


def _scan_list(specimen: Specimen) -> Stretches:
    from axibench.formats.markdown.anatomy import scan_markdown

    return scan_markdown(specimen, is_table=False)


FORMATS = [
    Format(
        "markdown",
        writer.table_encoder(gap=" ", rule="---"),
        writer.table_losses,
        appetite=APPETITE,
        suffixes=("md",),
        scan=_scan_table,
    ),
    Format(
        "markdown-tight",
        writer.table_encoder(gap="", rule="-"),
        writer.table_losses,
        appetite=APPETITE,
        scan=_scan_table,
        variant_of="markdown",
    ),
    Format(
        "markdown-list", writer.dump_list, writer.list_losses, names_fields=False, appetite=APPETITE, scan=_scan_list
    ),
]
