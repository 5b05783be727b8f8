"""YAML's two formats and its reader. PyYAML is slow to import, so it is loaded only to read or to scan."""

from functools import partial

from axibench.formats import toon
from axibench.formats.base import Appetite, Exactness, Format, Indentation, Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.formats.yaml import writer

_SUFFIXES = ("yaml", "yml")
_UNFOLDED = 2**31 - 1  # the widest line that the emitter accepts
_PYYAML_WIDTH = 80
_BYTES_FOR = {"[": 104, "{": 140, "- ": 70, ":": 110, ",": 40}  # measured on CPython 3.13


def _decode(text: str, guessing: bool) -> Parsed:
    from axibench.formats.yaml import reader

    return Parsed(reader.read(text, guessing), "yaml", has_comments=reader.has_comments(text))


def _claim(sample: Sample) -> Claim:
    if not sample.opens_as_outline:
        return Claim.NO
    # A header that TOON has turned down lists names between commas, and must not pass for a row of CSV.
    return Claim.SURE if sample.has_counted_header else Claim.POSSIBLE


def _doubts(sample: Sample, parsed: Parsed) -> tuple[str, ...]:
    if toon.writes_as(sample.text, other_than=parsed.value):
        return ("read as YAML; in a file named .toon, the same text would hold other values",)
    return ()


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.yaml.anatomy import scan_yaml

    return scan_yaml(specimen.text, specimen.root)


_YAML = Format(
    "yaml",
    partial(writer.dump, width=_UNFOLDED),
    writer.losses,
    keeps_tags=True,
    appetite=Appetite(Indentation.BLOCKS),
    reference="pyyaml",
    suffixes=_SUFFIXES,
    scan=_scan,
    exactness=Exactness.BY_DESIGN,
    is_slow=True,
)
FORMATS = [
    _YAML,
    _YAML._replace(
        name="yaml-folded", encode=partial(writer.dump, width=_PYYAML_WIDTH), suffixes=(), variant_of="yaml"
    ),
]
READERS = [Reader("yaml", _decode, _BYTES_FOR, _claim, _SUFFIXES, _scan, title="YAML", doubts=_doubts)]
