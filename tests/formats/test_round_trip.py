"""Whatever `compare` calls lossless, `encode` writes and our own reader reads back equal."""

from decimal import Decimal

from hypothesis import example, given
from hypothesis import strategies as st

import axibench
from axibench.formats import WRITTEN
from axibench.model.errors import AxibenchError
from axibench.readers.payloads import from_text
from tests.support import AWKWARD, by, numbers

# Text that some reader gives a meaning to.
MEANINGFUL = [
    *["1234e56", "3.10", "1.50", "-0", "1e400", "0x1F", "1_000", "+1", ".5", "5.", ".inf", "NaN", "~", "True", "<<"],
    *["2023", "2024", "2027-01-02T03:04:05Z", "10:00:00", "a;b", "a; b", "a, b", "# a", "# a: b", "a # b", "sep=;"],
    *["!Ref", "!Ref a", "&a", "*a", "---", "...", "```", "[2]: a,b", "help[1]: a", "a = 1", "a.b", "-", "=", "'a'"],
    *["a\r\nb", "a\n\nb", "a\n", " a", "a ", "\ufeffa", "\x1b[1ma", "\0", "\x85", "\u2028", "\xa0", "1,5"],
]
strings = st.sampled_from(AWKWARD + MEANINGFUL) | st.text(st.characters(codec="utf-8"), max_size=6)
words = st.sampled_from(["a", "b", "two words"])
keys = st.sampled_from(["id", "name", "help", "version", "items"]) | words | strings
long_decimals = st.from_regex(r"-?[1-9][0-9]{0,18}\.[0-9]{0,22}[1-9](e-?[1-4][0-9]{2})?", fullmatch=True)
figures = numbers | long_decimals.map(Decimal)
scalars = st.none() | st.booleans() | figures | strings


@st.composite
def tables(draw):
    """Columns of one type each, since only those can be lossless in CSV."""
    names = draw(st.lists(keys, min_size=1, max_size=3, unique=True))
    kinds = st.sampled_from([strings, words, st.just(""), figures, st.integers(0, 2100), st.booleans()])
    return draw(st.lists(st.fixed_dictionaries({name: draw(kinds) for name in names}), min_size=1, max_size=4))


trees = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
)
payloads = st.one_of(
    tables(),
    st.dictionaries(keys, scalars, min_size=1, max_size=3),
    st.dictionaries(keys, tables() | st.lists(strings, max_size=2) | trees, max_size=3),
    st.lists(trees, max_size=3),
)


def exactly(value):
    """For comparing: true is not 1, "1" is not 1, and a number is the digits that it states."""
    if isinstance(value, dict):
        return {(type(key), key): exactly(item) for key, item in value.items()}
    if isinstance(value, list):
        return [exactly(item) for item in value]
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return Decimal(str(value))
    return (type(value), value)


def suffix_of(name):
    return ".toon" if name == "hybrid" else "." + name.partition("-")[0]


def disagreements(value):
    for name, fidelity in by(axibench.compare(value, formats=list(WRITTEN)), "formats", "format", "fidelity").items():
        if fidelity != "lossless":
            continue
        text = axibench.encode(value, name) + "\n"
        for suffix in (suffix_of(name), ""):
            try:
                payload = from_text("written", text, suffix)
            except AxibenchError as error:
                if suffix:  # without one, a text may be too ambiguous to read
                    yield name, suffix, text, error.cause
                continue
            # TOML with nothing but empty tables, such as ["a b"], is valid JSON too, and nobody doubts that reading.
            is_json = name == "toml" and payload.syntax in ("json", "jsonl")
            is_announced = not suffix and (payload.notes or is_json)
            if exactly(payload.value) != exactly(value) and not is_announced:
                yield name, suffix, text, payload.value


@given(payloads)
@example([{"a": "1", "b": "x"}, {"a": "", "b": ""}, {"a": "z", "b": "y"}])
@example([{"id": "a", "name": "name", "[1]": "a"}])
@example([{"a": 1}])
@example({})
@example({":0": None, "a b:c": 1})
@example({"a": {}, "b": "0x1F"})
@example({"007": 6.369378175777078e16, "a:b": 1})
@example({"help": [{"run": "a"}]})
@example({"version": "3.10", "commit": "1234e56", "<<": {"a": 1}})
@example({"help": ["a", 1], "items": []})
def test_what_is_called_lossless_reads_back_equal(value):
    assert list(disagreements(value)) == []
