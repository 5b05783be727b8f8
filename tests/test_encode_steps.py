"""`encode(step=...)` prints what a what-if row counted, and `compare` gives the steps on plain text."""

import json
from pathlib import Path

import pytest

import axibench
from axibench import tokenizers

CAPTURED = Path(__file__).parents[1] / "datasets" / "captured"
PYTEST = CAPTURED / "pytest-v.txt"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pytest-v.txt", {"cap": 300}),
        ("pip-install.txt", {}),
        ("grep-n.txt", {"read_as": "text", "cap": 100, "tokenizers": "cl100k"}),
        ("ps-aux.txt", {"cap": 200, "keep": "RSS"}),
        ("mypy.txt", {}),
        ("ruff-check.json", {}),
        ("ruff-check.json", {"format": "yaml", "truncate": 20, "limit": 2}),
        ("pip-list.json", {"fields": "name"}),
        ("kubectl-deployment.yaml", {}),
        ("dpkg-query.csv", {"limit": 3}),
    ],
)
def test_every_row_can_be_printed(name, options):
    tables = axibench.profile(CAPTURED / name, **options).tables
    tokenizer = tokenizers.resolve(options.get("tokenizers", "o200k"))

    def tokens(step):
        return tokenizer.count(axibench.encode(CAPTURED / name, step=step, **options))

    rows = [*tables["what_if"], *tables["alone"], *tables.get("as_text", [])]
    assert [tokens(row["step"]) for row in rows] == [row["tokens"] for row in rows]
    assert tokens(len(tables["what_if"]) - 1) == tables["what_if"][-1]["tokens"]


def test_the_steps_on_json_inside_a_string_can_be_printed():
    rows = [{"name": f"n{n}", "size": n} for n in range(20)]
    value = {"content": [{"text": json.dumps(rows, indent=2)}], "structuredContent": {"result": rows}}
    tables, tokenizer = axibench.profile(value).tables, tokenizers.resolve("o200k")
    assert "only-drop-copy" in {row["step"] for row in tables["alone"]}
    for row in (*tables["what_if"], *tables["alone"]):
        assert tokenizer.count(axibench.encode(value, step=row["step"])) == row["tokens"]


def test_a_step_keeps_a_real_failure_whole_and_saves_half():
    text = PYTEST.read_text(encoding="utf-8")
    failure = text[text.index("= FAILURES =") : text.index("= short test summary")]
    tables = axibench.profile(PYTEST).tables
    for row in (*tables["what_if"], *tables["alone"]):
        assert failure in axibench.encode(PYTEST, step=row["step"])
    assert min(row["difference"] for row in tables["alone"]) <= -50


def test_an_unknown_step_lists_the_known_ones():
    with pytest.raises(axibench.AxibenchError) as caught:
        axibench.encode(PYTEST, step="hoist-constants")
    assert "collapse-patterns" in caught.value.fix


def test_a_cap_refuses_a_value_and_says_when_it_cannot_be_met():
    with pytest.raises(axibench.AxibenchError, match="--cap cuts text"):
        axibench.encode(CAPTURED / "pip-list.json", cap=10)
    with pytest.warns(UserWarning, match="over the cap of 10"):
        assert "assert '$12.5' == '$12.05'" in axibench.encode(PYTEST, cap=10)


def test_compare_gives_the_steps_of_plain_text_alone_or_among_values():
    steps = [(row["step"], row["tokens"]) for row in axibench.profile(PYTEST).tables["what_if"]]
    for sources in ([PYTEST], [CAPTURED / "pip-list.json", PYTEST]):
        tables = axibench.compare(*sources).tables
        assert [(row["step"], row["tokens"]) for row in tables["what_if"]] == steps
        (given,) = (row for row in tables["formats"] if row["payload"] == PYTEST.name)
        assert (given["format"], given["tokens"]) == ("as-given", steps[0][1])
