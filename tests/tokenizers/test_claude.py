import random
import re
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axibench import AxibenchError, tokenizers
from axibench.native.ctok_steps import Ctok, ctok_model
from axibench.tokenizers import claude, claude_bulk, claude_plain
from axibench.tokenizers.claude_segments import LONGEST_SEGMENT, Segments
from tests.support import CAPTURED, needs_claude

GENERATIONS = pytest.mark.parametrize(("name", "version", "frame"), [("claude", "4.8", 6), ("claude-legacy", "3.0", 7)])
PIECES = [*"aB '\n\t1.-_\"é日\u0301\r\x1b’\u00a0😀٣(:\0—st", "ll", "re", "HTTP", "foo", "  ", "23", "\n\n"]
PIECES += [*"→–…•─│└\ue000\x85\u0338", "\r\n", "\n  7\t", "\n12→", "Foo", "fooBar", "\n" * 9, "\f", "\ud800"]
texts = st.lists(st.sampled_from(PIECES) | st.text(min_size=1, max_size=3), min_size=1, max_size=14).map("".join)


@cache
def engine(version, is_large):
    """As a small job is counted, or a large one. Which the tokenizer takes depends on what it has counted before."""
    segments = Segments(version)
    segments._plain._characters = claude_plain._ENGINE_FROM if is_large else -(10**12)
    return claude_bulk.Bulk(segments).count_all if is_large else lambda texts: list(map(segments.count, texts))


def assert_as_in_ctok(texts, version, frame):
    import ctok

    expected = {text: ctok.token_count(text, version) - frame if text else 0 for text in texts}
    for is_large in (False, True):
        counts = engine(version, is_large)(texts)
        assert [text for text, count in zip(texts, counts, strict=True) if count != expected[text]] == []


@needs_claude
@GENERATIONS
@given(batch=st.lists(texts, min_size=5, max_size=10))
def test_counts_equal_ctoks(name, version, frame, batch):
    assert_as_in_ctok(["", *batch], version, frame)
    assert tokenizers.resolve(name).count_all(batch) == engine(version, False)(batch)


@needs_claude
@GENERATIONS
def test_real_output_counts_as_in_ctok(name, version, frame):
    assert_as_in_ctok([path.read_text("utf-8") for path in CAPTURED.iterdir()], version, frame)


@needs_claude
@GENERATIONS
def test_a_contraction_holds_across_a_character_that_ctok_drops(name, version, frame):
    assert_as_in_ctok(["we'l\x1bl go", "we'r\re", "we'l\x1bx"], version, frame)


@needs_claude
@GENERATIONS
@pytest.mark.parametrize("window", [3, 7, 50])
def test_a_window_may_end_anywhere(name, version, frame, window, monkeypatch):
    monkeypatch.setattr(claude_bulk, "_WINDOW", window)
    dice = random.Random(window)
    assert_as_in_ctok(["".join(dice.choices([*PIECES, "'ll", "'s", "l"], k=30)) for _ in range(60)], version, frame)


@needs_claude
@GENERATIONS
@pytest.mark.parametrize("unit", ["a", "é", " "])
@pytest.mark.parametrize("times", [1, 12])
def test_an_unbroken_run_is_refused(name, version, frame, unit, times):
    with pytest.raises(AxibenchError, match="unbroken run"):
        tokenizers.resolve(name).count(f"x{unit * (times * LONGEST_SEGMENT + 1)}x")


@needs_claude
@GENERATIONS
@given(text=texts)
def test_our_steps_through_ctok_are_its_own(name, version, frame, text):
    import ctok

    assert steps(version).content(text) == ctok.token_count(text, version) - frame


steps = cache(Ctok)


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
    numbers = {piece for piece in ctok_model(version).vocab if re.search("[0-9]", piece)}
    assert numbers == {"".join(digits) for length in (1, 2, 3) for digits in product("0123456789", repeat=length)}


@needs_claude
@GENERATIONS
@pytest.mark.parametrize("pieces", [PIECES, [*"  \t''(),.\"→as1", "  ", "Foo"]], ids=["any", "code"])
def test_texts_of_many_lines_count_as_in_ctok(name, version, frame, pieces):
    dice, batch = random.Random(16), []
    for _ in range(700):
        lines = ["".join(dice.choices(pieces, k=dice.choice([0, 1, 3, 8]))) for _ in range(dice.randrange(2, 7))]
        batch.append("\n".join(lines))
    assert_as_in_ctok(batch, version, frame)


@needs_claude
@GENERATIONS
def test_every_short_gap_between_words_and_numbers_counts_as_in_ctok(name, version, frame):
    gaps = map("".join, product(["", " ", "\t", "\n", "'", ")", "→"], repeat=4))
    sides = [("A", "HTTP"), ("7", "s"), ("Foo", "7"), ("IO", "X")]
    assert_as_in_ctok([f"a\n{left}{gap}{right}\na" for gap, (left, right) in product(gaps, sides)], version, frame)


@needs_claude
@GENERATIONS
def test_the_model_is_the_one_that_ctok_loads(name, version, frame):
    from ctok.main import _family, _model

    ours, theirs = ctok_model(version), _model(_family(version))
    assert ours.bytes.tokens == theirs.bytes.tokens
    for field in vars(theirs).keys() - {"trie", "bytes", "_char_cost_cache"}:
        assert getattr(ours, field) == getattr(theirs, field)


def test_without_ctok_the_error_says_what_is_needed(monkeypatch):
    monkeypatch.setattr(claude, "available", lambda: False)
    with pytest.raises(AxibenchError, match=r"Python 3\.12"):
        claude.load.__wrapped__("claude")
