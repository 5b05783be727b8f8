"""A snapshot of schema 1 may hold diagnostics as the keys and values that they were once taken for."""

import json

import pytest

import axibench

SNAPSHOT = {"parts": {'"a.py"': 0, '"b.py"': 0, "(root)": 13}, "rows": None, "tokens": 13}


def statuses(folder, text):
    (folder / "lint.txt").write_text(text)
    (folder / "axibench.toml").write_text('[[scenario]]\nkind = "list"\nfile = "lint.txt"\n')
    saved = {"kind": "snapshot", "schema": 1, "tokenizer": "o200k", "scenarios": {"lint.txt": SNAPSHOT}}
    (folder / "axibench.snapshot.json").write_text(json.dumps(saved))
    return [row["status"] for row in axibench.check().to_dict()["tables"]["budgets"]]


def test_the_same_text_passes_and_a_loss_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert statuses(tmp_path, "a.py:1: bad\nb.py:2: worse\n") == ["pass"]
    assert statuses(tmp_path, "a.py:1: bad\n") == ["fail"]


def test_a_header_that_was_taken_for_a_title_has_lost_no_field(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(SNAPSHOT, "parts", {"(root)": 3, "[]": 2, "[].Oslo": 7, "[].elm": 4})
    monkeypatch.setitem(SNAPSHOT, "rows", 2)
    monkeypatch.setitem(SNAPSHOT, "tokens", 30)
    assert statuses(tmp_path, ",tree,city\n0,elm,Oslo\n1,fir,Rome\n2,oak,Bern\n") == ["pass"]
    assert statuses(tmp_path, ",tree\n0,elm\n1,fir\n2,oak\n") == ["fail"]


def test_json_before_a_notice_keeps_its_fields_guarded(tmp_path, monkeypatch):
    def status(rows, notice):
        (tmp_path / "out.txt").write_text(json.dumps(rows) + notice)
        return axibench.check().tables["budgets"][0]["status"]

    monkeypatch.chdir(tmp_path)
    rows = [{"id": number, "message": "a long enough message"} for number in range(30)]
    (tmp_path / "axibench.toml").write_text('[[scenario]]\nkind = "list"\nfile = "out.txt"\n')
    (tmp_path / "out.txt").write_text(json.dumps(rows) + "\nnew version out")
    axibench.check(update=True)
    assert status(rows, "\nnew version out") == "pass"
    assert status([{"id": row["id"]} for row in rows], "\nnew version out") == "fail"
    assert status(rows, "") == "pass"
    axibench.check(update=True)
    assert status(rows, "\nnew version out") == "fail"


@pytest.mark.parametrize("layout", ["Fetching...\n{array}", "{lines}\nDone.", "{lines}"])
def test_rows_pass_as_they_go_down_to_one_and_fail_without_a_field(tmp_path, monkeypatch, layout):
    def status(rows, **options):
        text = layout.format(array=json.dumps(rows), lines="\n".join(map(json.dumps, rows)))
        (tmp_path / "out.txt").write_text(text)
        return axibench.check(**options).tables["budgets"][0]["status"]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "axibench.toml").write_text('[[scenario]]\nkind = "list"\nfile = "out.txt"\n')
    rows = [{"id": number, "message": "a long enough message"} for number in range(3)]
    status(rows, update=True)
    assert status([{"id": row["id"]} for row in rows]) == "fail"
    assert status(rows[:2]) == status(rows[:1]) == "pass"
