"""The reader of `key: value` blocks. It leaves to TOON and YAML what they read rightly."""

import re

from axibench.formats.base import Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample

_NAME = "key-value"
_BYTES_FOR = {"\n": 600}  # a match and a member for each line
_KEY_AT_MARGIN = r"(?m)^([^\W\d][^:\n]{0,60}):(?:[ \t]|$)"
_KEY_ANYWHERE = r"(?m)^[ \t]*+[^\W\d][^:\n]{0,60}:[ \t]"
_KEY_FOR_PEOPLE = r"(?m)^[A-Z]\w*+(?: \w+)*(?: +:|:  | \w+:)"  # padded, or of several words
_NUMBER_SIGN = r"(?m)^[^#\n]*[^#\s] #\w"  # `Fix #12`, which YAML would take for a comment


def _decode(text: str, guessing: bool) -> Parsed:
    from axibench.formats.key_value import reader

    return Parsed(reader.read(text, guessing), _NAME)


def _claim(sample: Sample) -> Claim:
    if not re.search(_KEY_ANYWHERE, sample.head) or sample.has_counted_header:
        return Claim.NO
    keys = re.findall(_KEY_AT_MARGIN, sample.head.partition("\n---")[0])
    if len(set(keys)) < len(keys):
        return Claim.LIKELY
    if re.search(_NUMBER_SIGN, sample.head) and re.search(_KEY_FOR_PEOPLE, sample.head):
        return Claim.LIKELY
    return Claim.LAST_RESORT


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.key_value.anatomy import scan_key_value

    return scan_key_value(specimen)


READERS = [Reader(_NAME, _decode, _BYTES_FOR, _claim, scan=_scan, title="`key: value` lines", has_headings=True)]
