"""XML is read without losing a word, and written so that a namespace-aware parser accepts it."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import axibench
from axibench.formats.anatomy.dissection import dissect
from axibench.formats.base import Document
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.fields import field_tree
from tests.formats.test_round_trip import payloads
from tests.support import CAPTURED, by

JUNIT = CAPTURED / "pytest-junit.xml"
DOCUMENTS = {
    '<a><b n="1"><c>x</c></b><b n="2"><c>y</c><c>z</c></b></a>': {
        "a": {"b": [{"@n": 1, "c": ["x"]}, {"@n": 2, "c": ["y", "z"]}]}
    },
    '<a><b>x</b><b id="é">y</b><b/></a>': {"a": {"b": [{"#text": "x"}, {"@id": "é", "#text": "y"}, {}]}},
    "<p>One <b>two</b> <i>three</i>.</p>": {"p": {"#content": ["One ", {"b": "two"}, " ", {"i": "three"}, "."]}},
    "<dict>\n <key>a</key><true/>\n <key>b</key><integer>2</integer>\n</dict>": {
        "dict": {"#content": [{"key": "a"}, {"true": ""}, {"key": "b"}, {"integer": 2}]}
    },
    "<a><![CDATA[<b> &x;]]> &amp; c</a>": {"a": "<b> &x; & c"},
    '<rss xmlns:dc="urn:dc"><dc:creator>Ann</dc:creator></rss>': {"rss": {"@xmlns:dc": "urn:dc", "dc:creator": "Ann"}},
    "<a version='1.0' t='0.50' id='007' on='True' ok='true' x='nan'/>": {
        "a": {"@version": "1.0", "@t": "0.50", "@id": "007", "@on": "True", "@ok": True, "@x": "nan"}
    },
    '\n<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>é</a>': {"a": "é"},
    "<a>key: value</a>": {"a": "key: value"},
}


def fidelity(value):
    return by(axibench.compare(value, formats=["xml"]), "formats", "format", "fidelity")["xml"]


@pytest.mark.parametrize(("text", "value"), DOCUMENTS.items())
def test_a_document_is_read_and_written_back(text, value):
    assert parse(text).value == value
    assert parse(axibench.encode(value, "xml")).value == value
    assert fidelity(value) == "lossless"


def test_the_cases_of_a_junit_report_are_rows():
    rows = Document(parse(JUNIT.read_text("utf-8")).value).collection.rows
    assert [row["@name"] for row in rows] == [case.get("name") for case in ElementTree.parse(JUNIT).iter("testcase")]
    assert sum("failure" in row for row in rows) == 1
    written = axibench.encode(JUNIT, "xml")
    assert ElementTree.canonicalize(written) == ElementTree.canonicalize(from_file=JUNIT)


def test_a_profile_charges_each_attribute():
    tokens = by(axibench.profile(JUNIT), "fields", "path", "tokens")
    case = "testsuites.testsuite.testcase[]"
    assert tokens[f"{case}.@name"] > tokens[f"{case}.@time"] > tokens[f"{case}.failure.@message"] > 0


@pytest.mark.parametrize("text", [*DOCUMENTS, '<!DOCTYPE a [<!-- ] > --><!ELEMENT a ANY>]><?p é?><a b=">"\n/>'])
def test_the_scanner_labels_every_byte(text):
    value = parse(text).value
    anatomy = dissect(text, "xml", field_tree(value), Document(value), written=False)
    assert len(anatomy.letters) == len(anatomy.data)
    keys = bytes(byte for byte, letter in zip(anatomy.data, anatomy.letters, strict=True) if letter == ord("k"))
    assert keys.decode().startswith(next(iter(value)))


@pytest.mark.parametrize("aside", ["<!-- why -->", "<?style href='a'?>", '<!DOCTYPE a SYSTEM "a.dtd">'])
def test_what_is_not_data_is_a_named_loss(aside):
    assert parse(f"{aside}<a>b</a>").has_comments
    assert not parse("<?xml version='1.0'?><a>b</a>").has_comments


@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "beside.txt"'])
def test_entities_are_refused(entity):
    with pytest.raises(AxibenchError, match="entity 'e'"):
        parse(f"<!DOCTYPE a [<!ENTITY e {entity}>]><a>&e;</a>")


def test_depth_is_limited():
    with pytest.raises(AxibenchError, match="deeper"):
        parse("<a>" * 5000 + "</a>" * 5000)


@pytest.mark.parametrize(
    "text",
    [
        "<!DOCTYPE html>\n<html><p>a, b<br>\nc, d</html>",
        '<!DOCTYPE html SYSTEM "x.dtd">\n<html title="a&nbsp;b"/>',
        '<?xml version="1.0"?>\n<a><b>cut short',
    ],
)
def test_markup_that_is_not_well_formed_stays_text(text):
    with pytest.raises(NotStructured, match="broken XML on line"):
        parse(text)


words = st.sampled_from(["", " ", "one", "two words", "1", "2.50", "true", "<&>"])
tags = st.sampled_from(["a", "b", "c"])


@st.composite
def elements(draw, depth=3):
    element = ElementTree.Element(draw(tags), draw(st.dictionaries(tags, words, max_size=2)))
    element.text = draw(words)
    for child in draw(st.lists(elements(depth - 1), max_size=3)) if depth else []:
        child.tail = draw(st.just("") | words)
        element.append(child)
    return element


@given(elements())
def test_no_word_is_lost_or_moved(element):
    text = ElementTree.tostring(element, "unicode")
    written = axibench.encode(parse(text).value, "xml")
    assert ElementTree.canonicalize(written, strip_text=True) == ElementTree.canonicalize(text, strip_text=True)


@given(payloads)
def test_any_value_is_well_formed(value):
    root = ElementTree.fromstring(axibench.encode(value, "xml"))
    if "two words" in json.dumps(value, default=str):
        assert re.search("two( |_x0020_)words", ElementTree.tostring(root, "unicode"))


@pytest.mark.parametrize("key", ["", "1st", "a b", "a:b", "_x0041_", "_x_", "名前", "😀", "@", "@a:b", "json-list"])
def test_any_key_comes_back(key):
    for value in ({key: "x"}, [{key: "x", "n": 1}]):
        ElementTree.fromstring(axibench.encode(value, "xml"))
        assert fidelity(value) == "lossless"


@pytest.mark.parametrize("inner", [None, "1", "\x1b", [], ["only"], [[1, 2], [3, 4]], {}])
def test_what_xml_cannot_tell_apart_is_lossy(inner):
    assert fidelity({"a": inner, "b": 1}) == "lossy"
