"""A snapshot of schema 1 may hold diagnostics as the keys and values that they were once taken for."""

import json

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
