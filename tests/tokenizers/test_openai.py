import base64
import hashlib
import inspect
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from tiktoken_ext import openai_public

import axibench
from axibench.tokenizers import openai
from axibench.tokenizers.vocabulary import Vocabulary
from tests.support import CAPTURED

NAMES = ["o200k", "cl100k"]
PIECES = [*"aZ09 '\n\r\t/\".,é日²\u0301\u088f\0😀", "'s", "'LL", "  ", "123456", "<|endoftext|>", "the", "HTTP", "\n\n"]
texts = st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8"), max_size=4), max_size=20).map("".join)


@pytest.fixture(scope="module", params=NAMES)
def bulk(request):
    counter = openai.Counter(request.param)
    counter.expect(10**9)
    return request.param, counter


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_form_gives_back_the_file_that_tiktoken_pins(name):
    vocabulary = Vocabulary(name)
    ranks = sorted((vocabulary._ranks[key], token) for token, key in vocabulary._trie.items())
    rebuilt = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in ranks)
    assert hashlib.sha256(rebuilt).hexdigest() in inspect.getsource(getattr(openai_public, f"{name}_base"))
    assert rebuilt == Path(vocabulary.rank_file).read_bytes()


@pytest.mark.parametrize("name", NAMES)
def test_the_size_of_every_token_is_tiktokens(name, stock):
    ranks = stock[name]._mergeable_ranks
    assert Vocabulary(name).sizes().tolist() == list(map(len, sorted(ranks, key=ranks.get)))


@pytest.mark.parametrize("name", NAMES)
def test_the_pattern_is_tiktokens(name, stock):
    assert openai.PATTERNS[name] == stock[name]._pat_str


@pytest.mark.parametrize("name", NAMES)
@given(batch=st.lists(texts, min_size=1, max_size=5))
def test_the_light_route_equals_tiktoken(name, stock, batch):
    counter = openai.Counter(name)
    assert counter.count_all(batch) == [len(stock[name].encode_ordinary(text)) for text in batch]
    assert counter.sizes(batch[0]) == list(
        map(len, stock[name].decode_tokens_bytes(stock[name].encode_ordinary(batch[0])))
    )
    assert counter._bulk is None


@given(text=texts)
def test_the_bulk_route_equals_tiktoken_however_it_is_cut(bulk, stock, text):
    name, counter = bulk
    expected = list(map(len, stock[name].decode_tokens_bytes(stock[name].encode_ordinary(text))))
    assert counter.sizes(text) == expected
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openai, "_CHUNK", 1)
        assert counter.count_all([text]) == [len(expected)]


def test_gigatoken_equals_tiktoken_on_every_character_it_is_given(bulk, stock):
    name, counter = bulk
    proven = re.sub(openai.UNPROVEN, "", "".join(map(chr, range(0x110000))))
    text = "".join(f"a{each}b A{each}B{each}'s 1{each}2 {each}{each}.\n" for each in proven)
    assert counter._bulk.encode(text).tolist() == stock[name].encode_ordinary(text)


def test_a_process_that_keeps_counting_changes_engine_and_not_counts(stock):
    counter = openai.Counter("o200k")
    lines = [line for path in sorted(CAPTURED.iterdir()) for line in path.read_text("utf-8").splitlines()]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda line: counter.count_all([line])[0], lines))
    assert found == [len(stock["o200k"].encode_ordinary(line)) for line in lines]
    assert counter._bulk is not None


@pytest.mark.parametrize("text", ["a <|endoftext|>", "half \ud83d a character", "\ud83d\ude00", "x" * 300_000, ""])
def test_awkward_text(text, o200k):
    assert axibench.count(text=text).tables["counts"][0]["tokens"] == o200k(text)


def test_a_million_spaces_are_counted_though_tiktoken_gives_up(o200k):
    found = axibench.count(text=" " * 10**6 + "x").tables["counts"][0]["tokens"]
    assert found == o200k(" " * 128) * ((10**6 - 1) // 128) + o200k(" " * ((10**6 - 1) % 128)) + o200k(" x")


def test_a_run_past_the_limit_is_refused():
    with pytest.raises(axibench.AxibenchError, match="unbroken run"):
        axibench.count(text="A" * (openai.LONGEST_RUN + 1))


def test_another_release_of_tiktoken_is_reached_through_its_public_api(stock, monkeypatch):
    monkeypatch.setattr("axibench.native.TIKTOKEN_RELEASE", "0.0.0")
    monkeypatch.delattr("axibench.native._compiled_core")
    text = "It's 2027: ログイン <|endoftext|> {}\n"
    assert openai.Counter("o200k").count_all([text]) == [len(stock["o200k"].encode_ordinary(text))]


@pytest.mark.parametrize("name", ["o200k", "cl100k"])
@given(text=st.text(st.characters(max_codepoint=127) | st.sampled_from("aZ9 \n'sLl"), max_size=60))
def test_the_pattern_for_ascii_splits_as_the_whole_one(name, text):
    whole = openai.PATTERNS[name]
    assert regex.findall(openai._for_ascii(whole), text) == regex.findall(whole, text)


def test_a_count_is_right_when_other_letters_follow_ascii(o200k):
    counter = openai.Counter("o200k")
    for text in ("It's plain, 12345 times", "Größe ÉCOLE's ١٢٣٤", "plain again"):
        assert counter.count_all([text]) == [o200k(text)]
