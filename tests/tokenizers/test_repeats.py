import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import axibench
from axibench.tokenizers import openai, repeats

NAMES = ["o200k", "cl100k"]
PIECES = [*"aZ079 '\n\r\t/\".,|é日²٣\u0301", '",', '"\n', " |", "'s", "  ", "123456", "the", "HTTP"]


@pytest.mark.parametrize("name", NAMES)
def test_every_group_of_digits_is_one_token(name, stock):
    groups = [f"{number:0{width}}" for width in (1, 2, 3) for number in range(10**width)]
    assert {len(stock[name].encode_ordinary(group)) for group in groups} == {1}


@pytest.mark.parametrize("name", NAMES)
@given(text=st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_the_parts_have_the_tokens_of_the_whole_with_any_separator(name, stock, text):
    encode = stock[name].encode_ordinary
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(repeats, "_SHORTEST", 0)
        for separator in repeats._SEPARATORS:
            patch.setattr(repeats, "_SEPARATORS", (separator,))
            parts = repeats.parts_of(text)
            assert sum(len(encode(part)) * times for part, times in parts.items()) == len(encode(text))


@pytest.mark.parametrize("options", [{"domain": "pods"}, {"domain": "runs"}, {"language": "ja"}])
def test_a_long_list_is_counted_exactly_without_the_bulk_engine(options, o200k):
    rows = axibench.generate("list", rows=400, **options)
    texts = [json.dumps(rows, ensure_ascii=False, indent=indent) for indent in (None, 2)]
    counter = openai.Counter("o200k")
    assert counter.count_all(texts) == list(map(o200k, texts))
    assert counter._bulk is None
    assert sum(map(len, repeats.parts_of(texts[1]))) < len(texts[1]) * 0.8
