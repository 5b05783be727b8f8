"""Secrets that their shape gives away, wherever they stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


# Patterns are strings, which `re` compiles on first use: most runs never need them.
# A private key ends with its last line or, if it was cut short, with the text.
PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,50}-----|\Z)"
_ISSUED = (
    r"(?<!_)eyJ[\w-]{8,}+(?:\.[\w-]*+){1,4}",  # a JWT, whose header starts with {" in base64
    r"(?:gh[pousr]|github_pat|[sr]k_(?:live|test)|whsec|do[opr]_v1|shp(?:at|ss|ca)|lin_api|sntry[su])_[\w-]{8,}",
    r"(?:glpat|gldt|glrt|xox[a-z]|xapp|sk-(?:ant|proj|live|test|or))-[\w-]{8,}",
    r"(?:npm|hf|gsk)_[A-Za-z0-9]{30,}",
    r"sk-[A-Za-z0-9]{16}[\w-]*",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?:AIza|pypi-AgE|ya29\.|hvs\.|SG\.)[\w.-]{20,}",
    r"AGE-SECRET-KEY-\w+",
)
_KNOWN_FORM = rf"{PRIVATE_KEY}|(?<![A-Za-z0-9-])(?:{'|'.join(_ISSUED)})"
_SHORTEST_RUN = 16  # below this, a random string cannot be told from an abbreviation
_RUN = rf"(?!/)[A-Za-z0-9+/_-]{{{_SHORTEST_RUN},}}"  # both alphabets of base64, but not the // of a URL
_UNBROKEN_RUN = rf"[A-Za-z0-9]{{{_SHORTEST_RUN},}}"
_SHORTEST_BASE64 = 22  # characters for 128 bits
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"  # getV2URL is get, V, 2, URL
_NOT_SECRET = r"[0-9]+|[0-9]{8}T[0-9]{6,}Z?"  # a number, a time
_DIGESTS = ("sha256:", "sha512:")
# Some services' keys have the shape of a git hash, so one stays only after words which say that it is a hash.
_GIT_HASH = r"[0-9a-f]{40}"
_NAMES_A_HASH = (
    r"(?i)(?:(?<![a-z])(?:commits?|sha1?|rev|revision|oid|tree|blob)\W{1,4}|(?<![\w.-])git (?:[^\n]*[ .])?)\Z"
)
_LOOK_BACK = 200  # characters


def shaped_spans(text: str, earlier_words: Sequence[str] = ()) -> Iterator[Span]:
    """`earlier_words` stand before the text in a command line."""
    for found in re.finditer(_KNOWN_FORM, text):
        yield Span(*found.span())
    for run in re.finditer(_RUN, text):
        if text.endswith(_DIGESTS, 0, run.start()):
            continue
        if _is_base64(run[0]):
            yield Span(*run.span())
            continue
        for part in re.finditer(_UNBROKEN_RUN, run[0]):
            start = run.start() + part.start()
            before = text[max(start - _LOOK_BACK, 0) : start]
            if _is_random(part[0]) and not _is_git_hash(part[0], chain(earlier_words, [before])):
                yield Span(start, run.start() + part.end())


def _is_git_hash(run: str, before: Iterable[str]) -> bool:
    return bool(re.fullmatch(_GIT_HASH, run) and re.search(_NAMES_A_HASH, " ".join(before)[-_LOOK_BACK:]))


def _is_random(run: str) -> bool:
    """Whether letters and digits were drawn by chance, unlike `Base64UrlEncodedSha256`."""
    if re.fullmatch(_NOT_SECRET, run):
        return False
    pieces = re.findall(_PIECE, run)
    numbers = sum(piece.isdigit() for piece in pieces)
    if len(pieces) < 4:
        return False
    # A name seldom holds three numbers. Its pieces are mostly words, and longer than those that chance makes.
    return numbers >= 3 or _share_of_words(pieces) < 0.5 or len(run) < 2.6 * len(pieces)


def _is_base64(run: str) -> bool:
    """Whether the separators in a run are base64's own, and not those of a path or a name."""
    if len(run) < _SHORTEST_BASE64:
        return False
    pieces = re.findall(_PIECE, run)
    length = sum(map(len, pieces))
    # By chance, 1 character in 32 is a separator, 2 in 5 are capitals, as many are small, and a piece is 2 long.
    cases_are_even = min(sum(map(str.isupper, run)), sum(map(str.islower, run))) >= 0.15 * length
    return length >= 0.85 * len(run) and cases_are_even and length < 3 * len(pieces) and _share_of_words(pieces) < 0.5


def _share_of_words(pieces: list[str]) -> float:
    return sum(len(piece) for piece in pieces if _is_pronounceable(piece.lower())) / sum(map(len, pieces))


def _is_pronounceable(piece: str) -> bool:
    return len(piece) >= 3 and bool(re.search("[aeiouy]", piece)) and not re.search("[^aeiouy]{5}", piece)
