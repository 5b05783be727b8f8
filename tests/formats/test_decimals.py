"""Decimals keep their digits. The oracle is Decimal, behind each format's reference parser."""

import json
import pickle
import random
import tomllib
from decimal import Decimal

import pytest
import yaml

import axibench
from axibench import formats
from axibench.formats.base import Document
from axibench.formats.recognise import parse
from axibench.model.numbers import ExactDecimal, may_hold_exact, number_from
from tests.support import by

EXACT = [
    "99999999999999.99",
    "-12345678901234567890.123456789",
    "1.2345678901234567891e-5",
    "1e-400",
    "1E400",
    "4.9e-324",
]
SOURCES = {
    "json": '{"rows": [{"id": 1, "x": %s}, {"id": 2, "x": 0.5}]}',
    "jsonl": '{"id": 1, "x": %s}\n{"id": 2, "x": 0.5}',
    "yaml": "rows:\n- {id: 1, x: %s}\n- {id: 2, x: 0.5}",
    "toml": "rows = [{id = 1, x = %s}, {id = 2, x = 0.5}]",
    "toon": "rows[2]{id,x}:\n  1,%s\n  2,0.5",
}


def test_a_number_is_exact_just_when_its_float_states_another_value():
    dice = random.Random(12)
    for _ in range(5000):
        digits = str(dice.randrange(10 ** dice.randint(1, 22)))
        point = dice.randint(1, len(digits))
        text = f"{digits[:point]}.{digits[point:] or 0}" + dice.choice(["", f"e{dice.randint(-330, 330)}"])
        number = number_from(text)
        assert Decimal(str(number)) == Decimal(text)
        assert (type(number) is ExactDecimal) == (Decimal(repr(float(text))) != Decimal(text))
        assert type(number) is float or may_hold_exact(text)


def test_an_exact_decimal_compares_by_its_digits():
    low, high = number_from("0.10000000000000000001"), number_from("0.10000000000000000002")
    assert 0.1 < low < high and low != high and low != 0.1 and number_from("1e-400")
    assert {pickle.loads(pickle.dumps(low)), number_from("+1_0.000000000000000001e-2")} == {low}


@pytest.mark.parametrize("number", EXACT)
@pytest.mark.parametrize("syntax", SOURCES)
def test_every_reader_keeps_the_digits(syntax, number, tmp_path):
    (path := tmp_path / f"in.{syntax}").write_text(SOURCES[syntax] % number)
    text = axibench.encode(path, "json", fields="x", limit=1)
    assert (
        Decimal(number)
        in next(each for each in json.loads(text, parse_float=Decimal).values() if type(each) is list)[0].values()
    )


@pytest.mark.parametrize("number", EXACT)
def test_every_writer_keeps_the_digits(number):
    value = {"rows": [{"x": Decimal(number), "in": [Decimal(number)], "said": f"a, {number}, b", "text": number}]}
    assert json.loads(axibench.encode(value, "json-pretty"), parse_float=Decimal) == value
    assert tomllib.loads(axibench.encode(value, "toml"), parse_float=Decimal) == value
    node = yaml.compose(axibench.encode(value["rows"][0], "yaml")).value[0][1]
    assert node.tag.endswith("float") and Decimal(node.value) == Decimal(number)
    for name in ("toon", "toon-tab", "toon-pipe"):
        assert parse(axibench.encode(value, name), "toon").value == parse(axibench.encode(value, "json")).value
    for name in ("jsonl", "csv", "markdown", "markdown-list", "plain", "markdown-kv"):
        assert axibench.encode(value, name, fields="x,in").count(str(Decimal(number))) == 2
    fidelity = by(axibench.compare(value), "formats", "format", "fidelity")
    assert {fidelity[name] for name in ("json", "json-pretty", "yaml", "toml", "toon")} == {"lossless"}


@pytest.mark.parametrize("name", ["json", "yaml", "toml", "toon"])
def test_the_fidelity_check_sees_a_changed_last_digit(name):
    form, document = formats.resolve(name), Document({"x": number_from("99999999999999.99")})
    assert form.losses(document, form.encode(document).replace(".99", ".98")) == ("digits",)


def test_a_format_of_your_own_that_rounds_is_lossy():
    mine = formats.custom_format("mine", json.dumps, json.loads)
    assert (
        by(axibench.compare(text="[99999999999999.99]", formats=[mine]), "formats", "format", "loses")["mine"]
        == "digits"
    )


@pytest.mark.parametrize(
    ("select", "found"),
    [
        ("max(@)", "0.10000000000000000002"),
        ("sort(@)[1]", "0.10000000000000000001"),
        ("[?@ == `1e400`]", "[]"),
        ("[?@ == `0.10000000000000000001`]", "[0.10000000000000000001]"),
    ],
)
def test_select_keeps_and_compares_the_digits(select, found):
    assert (
        axibench.encode(text="[0.10000000000000000002, 0.1, 0.10000000000000000001]", format="json", select=select)
        == found
    )


def test_ordinary_decimals_stay_floats():
    assert axibench.encode(text="[1.10, 1e3, 1.500000000000000000000]", format="json") == "[1.1,1000.0,1.5]"


def test_an_exact_decimal_given_to_the_api_keeps_its_digits():
    assert axibench.encode({"x": [number_from("99999999999999.99")]}, "json").strip() == '{"x":[99999999999999.99]}'
