"""XML, read and written. Every guess asks this module, so the parser is imported only when it is needed."""

from axibench.formats.base import Appetite, Document, Exactness, Format, Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.formats.round_trip import by_decoding

_BYTES_FOR = {"<": 200, "=": 200}  # the tree and the value are held at once
_DECODER_BYTES = 300  # for each node
_TAG_BYTES = 30  # for each node: a name is written twice, where other formats write it once


def _parse(text: str, guessing: bool = False) -> Parsed:
    from axibench.formats.xml.reader import read

    return read(text)


def _dump(document: Document) -> str:
    from axibench.formats.xml.writer import write

    return write(document)


def _claim(sample: Sample) -> Claim:
    """Markup that is not well-formed stays text, and is not offered to the readers of tables."""
    return Claim.SURE if sample.is_markup else Claim.NO


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.xml.anatomy import scan_xml

    return scan_xml(specimen.text, specimen.root)


READERS = [Reader("xml", _parse, _BYTES_FOR, _claim, ("xml",), _scan, title="XML")]
FORMATS = [
    Format(
        "xml",
        _dump,
        by_decoding(lambda text: _parse(text).value, node_bytes=_DECODER_BYTES),
        appetite=Appetite(node_bytes=_TAG_BYTES),
        suffixes=("xml",),
        scan=_scan,
        exactness=Exactness.IF_CHECKED,
        is_slow=True,
    )
]
