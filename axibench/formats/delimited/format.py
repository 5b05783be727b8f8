"""CSV and TSV, as formats and as readers."""

from functools import partial

from axibench.formats.base import Exactness, Format, Specimen, Stretches
from axibench.formats.delimited import reader, writer
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.formats.sheet import APPETITE

_BYTES_FOR = {"\n": 330, ",": 90, "\t": 90, ";": 90}  # measured on CPython 3.13


def _decode(text: str, guessing: bool, expected: str) -> Parsed:
    table = reader.read(text, expected, guessing)
    return Parsed(table.rows(), "tsv" if table.delimiter == "\t" else "csv", table.notes)


def _claim(sample: Sample) -> Claim:
    """A table has no opening of its own. The reader finds the delimiter, so CSV's claim covers TSV."""
    return Claim.POSSIBLE


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.delimited.anatomy import scan_delimited

    return scan_delimited(specimen)


def _format(name: str, delimiter: str, variant_of: str | None = None) -> Format:
    return Format(
        name,
        partial(writer.dump, delimiter=delimiter),
        partial(writer.losses, delimiter=delimiter),
        appetite=APPETITE,
        suffixes=(name,),
        scan=_scan,
        exactness=Exactness.IF_CHECKED,
        variant_of=variant_of,
    )


FORMATS = [_format("csv", ","), _format("tsv", "\t", variant_of="csv")]
READERS = [
    Reader(
        "csv",
        partial(_decode, expected=","),
        _BYTES_FOR,
        _claim,
        suffixes=("csv",),
        scan=_scan,
        title="CSV",
        has_headings=True,
    ),
    Reader("tsv", partial(_decode, expected="\t"), _BYTES_FOR, suffixes=("tsv",), scan=_scan, has_headings=True),
]
