"""The steps on text, and the promise that none drops a failure."""

import random

import pytest

from axibench.cuts import collapse, paths, tidy
from axibench.cuts.cap import cap


def words(text):
    return len(text.split())


STEPS = [
    tidy.strip_colour,
    tidy.drop_redraws,
    paths.group_hits,
    paths.state_prefix_once,
    tidy.drop_box_drawing,
    tidy.squeeze_padding,
    collapse.collapse_patterns,
    lambda text: cap(text, 30, words),
]
# In each report, every line that must survive holds a `#`, which the test makes a number of its own.
REPORTS = [
    'Traceback (most recent call last):\n  File "/srv/app/lib/a.py", line #, in f\n    go(#)\nStop: at #\n',
    "=== FAILURES ===\n___ test_# ___\n\nx = #\n\nserved item # in 3ms\nE   assert #\n=== short test summary info ===",
    "src/f#.js\n  1:11  error  Missing semicolon #  semi\n",
    "/srv/app/lib/a.py:#:1: F401 `os` imported but unused",
    "/srv/app/lib/a.go:#: unkeyed fields\n/srv/app/lib/a.go:#: unkeyed fields",
    "error[E0308]: mismatched types #\n --> src/main.rs:#:5\n  |\n4 |     let x = #;\n",
    "panic: boom #\n\ngoroutine # [running]:\nmain.f(#)\n\t/srv/app/lib/main.go:# +0x1d\n",
    "TypeError: x# is not a function\n    at f (/srv/app/lib/a.js:#:3)",
    "\x1b[31mERROR\x1b[0m request # was lost",
    "fetching 10%\rfetch # failed at 20%\rfetching 100%",
    "warning: option # is old",
]
ROUTINES = ["served item {} in 3ms", "tests/test_a.py::test_{}   PASSED", "copied   /srv/app/lib/{}.txt", "│ {} │ ok │"]


@pytest.mark.parametrize("seed", range(60))
def test_no_step_drops_a_failure_or_what_belongs_to_it(seed):
    dice = random.Random(seed)
    parts, needed = [], []
    for _ in range(dice.randint(1, 14)):
        routine = dice.choice(ROUTINES)
        parts += [routine.format(dice.randrange(999)) for _ in range(dice.randrange(40))]
        first, *rest = dice.choice(REPORTS[: dice.randint(1, len(REPORTS))]).split("#")
        for piece in rest:
            needed.append(str(700_000 + len(needed)))
            first += needed[-1] + piece
        parts.append(first)
    text = in_turn = dice.choice(["\n", "\r\n"]).join("\n".join(parts).split("\n"))
    for step in STEPS:
        in_turn = step(in_turn)
        for shorter in (step(text), in_turn):
            assert [number for number in needed if number not in shorter] == []


def test_the_same_finding_in_many_files_is_never_a_count():
    text = "\n\n".join(f"f{n}.js\n  1:11  error  Missing semicolon  semi" for n in range(30))
    assert collapse.collapse_patterns(text) == cap(text, 10, words) == text


def test_a_rare_line_and_a_rare_state_outlast_their_pattern():
    lines = [f"GET /items/{n} 200 {n}ms" for n in range(100)]
    lines[40], lines[70] = "GET /items/40 404 40ms", "cache was rebuilt"
    count, *kept = collapse.collapse_patterns("\n".join(lines)).split("\n")
    assert count.startswith("[98 lines like: GET") and kept == [lines[40], lines[70]]


def test_only_progress_is_redrawn():
    assert tidy.drop_redraws("a\n10%\r50%\r100%\r\nb") == "a\n100%\nb"
    assert tidy.drop_redraws("one\rtwo\rthree") == "one\ntwo\nthree"


def test_padding_goes_and_indentation_stays():
    assert tidy.squeeze_padding("  a    b  \n+    c\nx.py:3:    d") == "  a b\n+    c\nx.py:3:    d"


def test_paths_are_written_once():
    assert paths.group_hits("a.py:1:x\na.py:2:y\nb.py:3:z") == "a.py\n 1:x\n 2:y\nb.py:3:z"
    text = "/srv/app/lib/a /srv/app/lib/b\n/srv/app/lib/c/d http://h/srv/app/lib/e"
    assert paths.state_prefix_once(text) == "@/ stands for /srv/app/lib/\n@/a @/b\n@/c/d http://h/srv/app/lib/e"


@pytest.mark.parametrize("between", ["\n", " "])
@pytest.mark.parametrize("most", [20, 100, 999])
def test_a_cap_is_filled_from_both_ends(most, between):
    capped = cap(between.join(f"line {n}" for n in range(1000)), most, words)
    assert most - 5 <= words(capped) <= most
    assert capped.startswith("line 0") and capped.endswith("line 999") and "left out]" in capped
