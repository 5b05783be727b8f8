import pytest

from axibench import AxibenchError, cuts

ISSUES = {
    "total_count": 847,
    "items": [
        {"number": 1, "user": {"login": "a", "id": 7}, "labels": [{"name": "x", "id": 1}], "a.b": 0, "kind": "bug"},
        {"number": 2, "user": None, "labels": [], "a.b": False, "kind": "bug"},
    ],
}


def test_fields_reach_into_objects_and_lists_and_keep_the_envelope():
    assert cuts.keep_fields(ISSUES, ["user.login", "items[].labels[].name", "a.b"]) == {
        "total_count": 847,
        "items": [
            {"user": {"login": "a"}, "labels": [{"name": "x"}], "a.b": 0},
            {"user": None, "labels": [], "a.b": False},
        ],
    }
    assert cuts.keep_fields({"task": {"a": 1, "b": 2}}, ["b"]) == {"task": {"b": 2}}
    assert cuts.keep_fields(ISSUES, ["user", "user.id"]) == cuts.keep_fields(ISSUES, ["user.id", "user"])


@pytest.mark.parametrize(("typo", "offer"), [("numbr", "number"), ("login", "user.login")])
def test_an_unknown_field_offers_the_nearest(typo, offer):
    with pytest.raises(AxibenchError, match=f"Nearest: {offer}"):
        cuts.keep_fields(ISSUES, [typo])


def test_truncation_gives_the_size_and_never_lengthens():
    assert cuts.truncate(["x" * 99, "y" * 12], 10) == ["x" * 10 + "... (truncated, 99 chars total)", "y" * 12]


def test_limit_gives_the_total():
    assert cuts.limit([1, 2, 3], 2) == {"count": "2 of 3", "items": [1, 2]}
    assert cuts.limit({"count": 9, "rows": [{"a": 1}, {"a": 2}]}, 1) == {
        "shown_count": "1 of 2",
        "count": 9,
        "rows": [{"a": 1}],
    }
    assert cuts.limit([1], 2) == [1]


def test_zero_and_false_are_not_empty():
    assert cuts.drop_empty(ISSUES)["items"][1] == {"number": 2, "a.b": False, "kind": "bug"}


def test_only_truly_constant_columns_are_hoisted():
    assert cuts.hoist_constants(ISSUES)["every_row"] == {"kind": "bug"}


def test_select():
    assert cuts.select(ISSUES, "items[].number") == [1, 2]
    for expression, message in [("nothing", "total_count, items"), ("items[", "JMESPath")]:
        with pytest.raises(AxibenchError, match=message):
            cuts.select(ISSUES, expression)


def test_limit_cuts_a_map_of_objects_too():
    packages = {name: {"version": "1"} for name in "abcdef"}
    cut = cuts.limit({"name": "x", "dependencies": packages}, 1)
    assert cut == {"count": "1 of 6", "name": "x", "dependencies": {"a": {"version": "1"}}}


def test_a_mistyped_field_in_a_projection_is_no_saving():
    with pytest.raises(AxibenchError, match=r"matches nothing.*items\.title"):
        cuts.select({"items": [{"title": "a"}]}, "items[].titel")
