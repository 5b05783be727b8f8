"""JSON that is held inside a string."""

import json

import pytest

import axibench
from axibench.formats.anatomy.dissection import dissect
from axibench.formats.base import Document
from axibench.model.fields import field_tree

FILES = [{"name": f'é😀 "{at}"\\.txt', "size": at * 1000} for at in range(12)]


def result_of(text, copy):
    return {"content": [{"type": "text", "text": text}], "structuredContent": copy}


def tables(value, **options):
    return {
        name: table.rows for name, table in axibench.profile(value, read_as="json", **options).result.tables.items()
    }


@pytest.mark.parametrize("tokenizer", ["o200k", "claude"])
def test_its_fields_are_listed_and_add_up(tokenizer):
    found = tables(result_of(json.dumps(FILES, indent=2), {"result": FILES}), tokenizers=tokenizer)
    own = {row["path"]: row["tokens"] for row in found["fields"]}
    assert own["content[].text[].name"] > own["content[].text[].size"] > 0
    assert sum(own.values()) == found["what_if"][0]["tokens"]


@pytest.mark.parametrize("inner_ascii", [True, False])
@pytest.mark.parametrize("outer_ascii", [True, False])
def test_each_byte_goes_to_its_field(inner_ascii, outer_ascii):
    text = json.dumps(
        {"a": json.dumps(FILES, indent=1, ensure_ascii=inner_ascii) + "\n", "b": 7}, ensure_ascii=outer_ascii
    )
    anatomy = dissect(text, "json", field_tree({"a": FILES, "b": 7}), Document(json.loads(text)), written=False)
    values = {"a[].size": b"", "b": b""}
    for owner, start, end in zip(anatomy.owners, [0, *anatomy.ends], anatomy.ends, strict=False):
        if owner.path in values:
            values[owner.path] += bytes(anatomy.data[at] for at in range(start, end) if anatomy.letters[at] == ord("v"))
    assert values == {"a[].size": "".join(str(each["size"]) for each in FILES).encode(), "b": b"7"}


def test_each_step_counts_the_text_that_it_describes():
    indented, compact = json.dumps(FILES, indent=2), json.dumps(FILES, separators=(",", ":"))
    alone = {
        row["change"]: row["tokens"]
        for row in tables(result_of(indented, {"content": indented}), format="json")["alone"]
    }
    expected = {
        "compact the JSON inside strings": result_of(compact, {"content": compact}),
        "write the JSON inside strings as data": result_of(FILES, {"content": FILES}),
        "drop the copy in structuredContent": {"content": [{"type": "text", "text": indented}]},
    }
    for change, value in expected.items():
        text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        assert alone[change] == axibench.count(text=text, tokenizers="o200k").result.tables["counts"].rows[0]["tokens"]


def test_data_that_differs_is_no_copy():
    found = tables(result_of(json.dumps(FILES), {"result": FILES[:3]}))
    assert not [row for row in found["alone"] if "copy" in row["change"]]


@pytest.mark.parametrize("text", ['{"cut": ', "[1]", "[a, b]", '{"a": "\\ud800"}', "[" * 5000 + "]" * 5000])
def test_other_strings_stay_strings(text):
    assert [row["path"] for row in tables({"text": text})["fields"]] == ["(root)", "text"]
