import random
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axibench import AxibenchError, native, tokenizers
from axibench.tokenizers import claude
from tests.support import CAPTURED, needs_claude

GENERATIONS = pytest.mark.parametrize(("name", "version", "frame"), [("claude", "4.8", 6), ("claude-legacy", "3.0", 7)])
PIECES = [*"aB '\n\t1.-_\"é日\u0301\r\x1b’\u00a0😀٣(:\0—st", "ll", "re", "HTTP", "foo", "  ", "23", "\n\n"]
PIECES += [*"→–…•─│└\ue000\x85\u0338", "\r\n", "\n  7\t", "\n12→", "Foo", "fooBar", "\n" * 9, "\f", "\ud800"]
texts = st.lists(st.sampled_from(PIECES) | st.text(min_size=1, max_size=3), min_size=1, max_size=14).map("".join)


@needs_claude
@GENERATIONS
@given(batch=st.lists(texts, min_size=5, max_size=10))
def test_counts_equal_ctoks(name, version, frame, batch):
    import ctok

    assert tokenizers.resolve(name).count_all(batch) == [ctok.token_count(text, version) - frame for text in batch]


@needs_claude
@GENERATIONS
def test_real_output_counts_as_in_ctok(name, version, frame):
    import ctok

    for path in CAPTURED.iterdir():
        text = path.read_text("utf-8")
        assert tokenizers.resolve(name).count(text) == ctok.token_count(text, version) - frame


@needs_claude
@GENERATIONS
def test_no_piece_reaches_across_the_edge_of_a_word_number_or_line(name, version, frame):
    import ctok

    crossing = re.compile(r"[^⟩]⟨bow⟩|⟨eow⟩.|[0-9][^0-9]|[^0-9][0-9]|\n[^\n]|[^\n]\n|\s\S|\S\s", re.DOTALL | re.ASCII)
    pieces = [
        piece for piece, proof in ctok.pieces(version).items() if proof["kind"] != "prefix" and "⟨0x" not in piece
    ]
    assert len(pieces) > 10_000
    assert not list(filter(crossing.search, pieces))


@needs_claude
@GENERATIONS
def test_all_numbers_of_one_length_cost_the_same(name, version, frame):
    numbers = {piece for piece in native.ctok_model(version).vocab if re.search("[0-9]", piece)}
    assert numbers == {"".join(digits) for length in (1, 2, 3) for digits in product("0123456789", repeat=length)}


@needs_claude
@GENERATIONS
@pytest.mark.parametrize("pieces", [PIECES, [*"  \t''(),.\"→as1", "  ", "Foo"]], ids=["any", "code"])
def test_texts_of_many_lines_count_as_in_ctok(name, version, frame, pieces):
    import ctok

    dice = random.Random(16)
    for _ in range(700):
        lines = ["".join(dice.choices(pieces, k=dice.choice([0, 1, 3, 8]))) for _ in range(dice.randrange(2, 7))]
        text = "\n".join(lines)
        assert tokenizers.resolve(name).count(text) == ctok.token_count(text, version) - frame, ascii(text)


@needs_claude
@GENERATIONS
def test_every_short_gap_between_words_and_numbers_counts_as_in_ctok(name, version, frame):
    import ctok

    for gap in map("".join, product(["", " ", "\t", "'", ")", "→"], repeat=4)):
        for left, right in [("A", "HTTP"), ("7", "s"), ("Foo", "7"), ("IO", "X")]:
            text = f"a\n{left}{gap}{right}\na"
            assert tokenizers.resolve(name).count(text) == ctok.token_count(text, version) - frame, ascii(text)


@needs_claude
@GENERATIONS
def test_the_model_is_the_one_that_ctok_loads(name, version, frame):
    from ctok.main import _family, _model

    ours, theirs = native.ctok_model(version), _model(_family(version))
    assert ours.trie.root == theirs.trie.root
    assert ours.bytes.tokens == theirs.bytes.tokens
    for field in vars(theirs).keys() - {"trie", "bytes", "_char_cost_cache"}:
        assert getattr(ours, field) == getattr(theirs, field)


def test_without_ctok_the_error_says_what_is_needed(monkeypatch):
    monkeypatch.setattr(claude, "available", lambda: False)
    with pytest.raises(AxibenchError, match=r"Python 3\.12"):
        claude.load.__wrapped__("claude")
