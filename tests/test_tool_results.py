"""Saved MCP tool results."""

import json

import pytest

import axibench
from axibench.model.errors import AxibenchError

ROWS = [{"id": n, "title": f"Issue {n}"} for n in range(8)]
TEXT = json.dumps(ROWS, indent=2)
IMAGE = {"type": "image", "data": "iVBORw0KGgo" * 200, "mimeType": "image/png"}


def result_of(*texts, **more):
    return {"content": [{"type": "text", "text": text} for text in texts], **more}


def parts(report):
    return [(row["part"], row["holds"], row["tokens"]) for row in report.tables["parts"]]


@pytest.mark.parametrize("wrap", [lambda result: result, lambda result: {"jsonrpc": "2.0", "id": 1, "result": result}])
def test_the_parts_are_compared_apart(wrap, write, o200k):
    path = write("r.json", json.dumps(wrap(result_of(TEXT, structuredContent={"result": ROWS}))))
    structured = json.dumps({"result": ROWS}, separators=(",", ":"))
    report = axibench.compare(path)
    assert parts(report) == [("content", "json", o200k(TEXT)), ("structuredContent", "json", o200k(structured))]
    assert "totals" not in report.tables
    for row in report.tables["formats"]:
        if row["tokens"] is not None:
            assert o200k(axibench.encode(path, row["format"], part=row["part"])) == row["tokens"]


@pytest.mark.parametrize("text", [TEXT, "ID  TITLE\n1   One\n2   Two\n3   Three", "Nothing was found."])
@pytest.mark.parametrize("options", [{}, {"format": "text"}])
def test_the_payload_inside_is_profiled_as_it_would_be_alone(text, options, write):
    inside = axibench.profile(write("r.json", json.dumps(result_of(text))), **options).tables
    alone = axibench.profile(text=text, **options).tables
    assert {name: inside[name] for name in alone} == alone


def test_a_cut_is_for_one_part():
    report = axibench.compare(result_of(TEXT, structuredContent={"total": 8}), fields="id")
    assert {row["payload"] for row in report.tables["formats"]} == {"value (content)"}


def test_a_block_for_each_row_is_a_list():
    assert json.loads(axibench.encode(result_of(*(json.dumps(row, indent=2) for row in ROWS)), "json")) == ROWS


def test_json_that_was_cut_short_is_text(o200k):
    assert parts(axibench.compare(result_of(TEXT[:90]))) == [("content", "text", o200k(TEXT[:90]))]


def test_an_image_is_never_text():
    result = {"content": [{"type": "text", "text": "A chart"}, IMAGE], "structuredContent": {"content": [IMAGE]}}
    content, structured, image = parts(axibench.profile(result))
    assert (content[2], image) == (2, ("content", "image/png", None))
    assert structured[2] < 30
    with pytest.raises(AxibenchError, match="only 1 image block"):
        axibench.compare({"content": [IMAGE]})


def test_an_error_is_said():
    assert "isError is set" in repr(axibench.compare(result_of("No such issue", isError=True)))


def test_the_envelope_can_be_measured(write, o200k):
    text = json.dumps(result_of(TEXT))
    assert axibench.profile(write("r.json", text), read_as="json").tables["what_if"][0]["tokens"] == o200k(text)


@pytest.mark.parametrize(
    "value",
    [result_of("Hi", role="assistant"), {"content": []}, {"content": [{"type": "doc"}]}, {"jsonrpc": "2.0", "id": 1}],
)
def test_other_data_is_left_whole(value):
    assert json.loads(axibench.encode(value, "json")) == value
    with pytest.raises(AxibenchError, match="no source is one"):
        axibench.compare(value, part="content")
