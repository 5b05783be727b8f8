"""Which row of a CSV is its header, which character splits it, and what its cells hold."""

import io

import pandas
import pytest

import axibench
from axibench import AxibenchError
from axibench.formats.recognise import parse
from tests.support import by, cli, typed

PETS = [{"pet": "cat", "legs": 4}, {"pet": "hen", "legs": 2}]
HOMES = [{"pet": "cat", "home": "sofa"}, {"pet": "hen", "home": "coop"}]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (",home\ncat,sofa\nhen,coop", [{"": "cat", "home": "sofa"}, {"": "hen", "home": "coop"}]),
        (",pet\n0,cat\n1,hen", [{"": 0, "pet": "cat"}, {"": 1, "pet": "hen"}]),
        ("pet,\ncat,sofa\nhen,coop", [{"pet": "cat", "": "sofa"}, {"pet": "hen", "": "coop"}]),
        ("farm,2019,2020\nhill,2001,1950", [{"farm": "hill", "2019": 2001, "2020": 1950}]),
        ("farm,2020\nhill,2001\nvale,7", [{"farm": "hill", "2020": 2001}, {"farm": "vale", "2020": 7}]),
        ("path,200,404\n/a,310,120", [{"path": "/a", "200": 310, "404": 120}]),
        ("# of legs,pet\nfour,cat\n2,hen", [{"# of legs": "four", "pet": "cat"}, {"# of legs": "2", "pet": "hen"}]),
        ("#,pet\n1,cat", [{"#": 1, "pet": "cat"}]),
        ("pet\ncat; grey\nhen; red", [{"pet": "cat; grey"}, {"pet": "hen; red"}]),
        ("pet\ncat|grey\nhen\ndog", [{"pet": "cat|grey"}, {"pet": "hen"}, {"pet": "dog"}]),
        ("pet,a;b\ncat,c;d;e", [{"pet": "cat", "a;b": "c;d;e"}]),
        ('pet,say\ncat,"mi\r\naow"\r\n', [{"pet": "cat", "say": "mi\r\naow"}]),
        ('pet,say\r\ncat,"mi\r\naow"\r\n', [{"pet": "cat", "say": "mi\naow"}]),
        ('pet,home\n"",\n,\ncat,sofa', [{"pet": "", "home": ""}, {"pet": "cat", "home": "sofa"}]),
    ],
)
def test_the_first_row_is_the_header(text, rows):
    parsed = parse(text, ".csv")
    assert (typed(parsed.value), parsed.notes) == (typed(rows), ())


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Animals\npet,legs\ncat,4\nhen,2", PETS),
        ("Animals\npet;legs\ncat;4\nhen;2", PETS),
        ("Animals,\npet,legs\ncat,4\nhen,2", PETS),
        ("Animals\npet,home\ncat,sofa\nhen,coop", HOMES),
        ("Animals;\n;\npet;home\ncat;sofa\nhen;coop", HOMES),
        ("# total: 2\npet,home\ncat,sofa\nhen,coop", HOMES),
        ("# counted today, by hand\npet,home\ncat,sofa\nhen,coop", HOMES),
        ("# total: 1\npet\ncat", [{"pet": "cat"}]),
        ("Animals,,\npet,home,food\ncat,sofa,fish", [{"pet": "cat", "home": "sofa", "food": "fish"}]),
    ],
)
def test_the_rows_below_prove_a_title(text, rows):
    parsed = parse(text, ".csv")
    assert parsed.value == rows
    assert parsed.notes == ("1 line above the header read as a title, not as data",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pet\ncat;grey\nhen;red", "line 1 may be the header of one column, or a title"),
        ("pet\ncat, grey\nhen, red", "line 1 may be the header of one column, or a title"),
        ("1,cat,4\n2,hen,2", "no header: line 1 holds '1'"),
        ("cat,2019\nhen,2021", "no header"),
        ("a,b\ncat,1,2\nhen,3,4", "line 2: 3 cells under a header of 2"),
        (",,home\na,cat,sofa\nb,hen,coop", "2 columns have no name"),
        ('pet,home\ncat,"sofa\n', "broken CSV at line 2"),
    ],
)
def test_a_doubt_is_named(text, message):
    with pytest.raises(AxibenchError, match=message):
        parse(text, ".csv")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "frame",
    [
        pandas.DataFrame(PETS),
        pandas.DataFrame(HOMES, index=["x", "y"]),
        pandas.DataFrame([[5, 3], [1, 2]]),
        pandas.DataFrame({2023: [1.5, 2.25], 2024: [2000, 3]}, index=["x", "y"]),
    ],
)
def test_what_pandas_saves_reads_as_pandas_reads_it(frame, separator):
    text = frame.to_csv(sep=separator)
    expected = pandas.read_csv(io.StringIO(text), sep=separator).rename(columns={"Unnamed: 0": ""})
    assert parse(text, ".csv").value == expected.to_dict("records")


def test_a_cell_keeps_its_digits(write):
    text = "item,usd\na,99999999999999.99\nb,0.12345678901234567890123\nc,1e-400"
    assert cli("encode", write("prices.csv", text), "-f", "csv").stdout.strip() == text
    assert "0.12345678901234567890123}" in axibench.encode(text=text, format="json")


@pytest.mark.parametrize(
    ("rows", "text", "loses"),
    [
        ([{"a": "x", "b": "y"}, {"a": "", "b": ""}], 'a,b\nx,y\n"",', ""),
        ([{"a": "x;y"}, {"a": " "}], 'a\n"x;y"\n" "', ""),
        ([{"a": "x\r\ny"}], 'a\n"x\r\ny"', ""),
        ([{" a": "x"}], " a\nx", "field names"),
        ([{"7": 8}], "7\n8", "field names"),
        ([{"a": "\x1b[1mx"}], "a\n\x1b[1mx", "values"),
    ],
)
def test_the_verdict_is_the_readers(rows, text, loses):
    assert axibench.encode(rows, "csv") == text
    assert by(axibench.compare(rows, formats="csv"), "formats", "format", "loses") == {"csv": loses}


def test_a_column_with_no_name_has_its_tokens_in_a_profile(write):
    tokens = by(axibench.profile(write("homes.csv", ",home\ncat,sofa\nhen,coop\n")), "fields", "path")
    assert tokens['[].""'] == 2
