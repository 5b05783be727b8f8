import json

import pytest

import axibench
from axibench import tokenizers
from tests.support import by


@pytest.mark.parametrize(
    ("model", "name"),
    {
        "gpt-5": "o200k",
        "gpt-5.4-codex": "o200k",
        "openai/gpt-4o": "o200k",
        "gpt-4": "cl100k",
        "o200k_base": "o200k",
        "claude-sonnet-4-6": "claude-legacy",
        "claude-sonnet-4-20250514": "claude-legacy",
        "claude-3-7-sonnet-latest": "claude-legacy",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0": "claude-legacy",
        "claude-opus-4-7": "claude",
        "claude-opus-4.8": "claude",
        "claude-sonnet-5": "claude",
        "claude-opus-6": None,
        "claude-2.1": None,
        "davinci": None,
        "llama": None,
    }.items(),
)
def test_a_model_picks_its_tokenizer(model, name):
    assert tokenizers.for_model(model) == name


@pytest.mark.parametrize(
    ("model", "name"),
    {
        "gpt-6-sol": "o200k",
        "openai/gpt-10": "o200k",
        "o5-mini": "o200k",
        "claude-opus-6": "claude",
        "us.anthropic.claude-sonnet-5-5-v1:0": "claude",
        "claude-novel-7": "claude",
        "claude-2.1": None,
        "gpt-2": None,
        "o300k": None,
        "gemini-3-pro": None,
    }.items(),
)
def test_a_newer_model_has_its_familys_tokenizer(model, name):
    assert tokenizers.for_family(model) == name


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(axibench.UsageError, match="o200k, cl100k, claude, claude-legacy, hf:REPO"):
        tokenizers.resolve("o300k")


def test_a_callable_gives_a_count_or_tokens():
    report = axibench.count(text="a bb ccc", tokenizers=[len, str.split, lambda text: 1, lambda text: 2])
    assert list(by(report, "counts", "tokenizer").values()) == [8, 3, 1, 2]


def test_a_tokenizer_file_is_neither_truncated_nor_padded(write):
    definition = {
        "version": "1.0",
        "truncation": {"max_length": 2, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0, "one": 1}, "unk_token": "?"},
    }
    path = write("tokenizer.json", json.dumps(definition))
    assert tokenizers.resolve(path).count("one two three four five") == 5
    with pytest.raises(axibench.AxibenchError, match="cannot load the tokenizer"):
        tokenizers.resolve(write("broken.json", "{"))
