import pytest

from axibench.model.line_patterns import failing_lines, line_patterns, pattern_of, reports_failure, shown_pattern


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        ("tests/test_a.py::TestB::test_c[x y-1] PASSED     [  3%]", "<path>::<name> PASSED [<n>%]"),
        ("test_a.py::test_c \x1b[32mPASSED\x1b[0m [100%]\r", "<path>::<name> PASSED [<n>%]"),
        ("2024-03-01 12:00:01,123 INFO took 12.5ms", "<time> INFO took <n>"),
        ("Jan  4 13:16:33 web sshd[412]: from 10.0.0.1", "<time> web sshd[<n>]: from <n>"),
        ('[10/Oct/2000:13:55:36 -0700] "GET /a?b=c" 200', '[<time>] "GET <path>" <n>'),
        ("Date:   Mon Jan 4 13:16:33 2027 +0000", "Date: <time>"),
        ("job 123e4567-e89b-12d3-a456-426614174000 at 3670d34", "job <id> at <id>"),
        ("Get:1 https://example.org/debian [12.1 kB]", "Get:<n> <url> [<n>]"),
        ("10%\r50%\rdone", "done"),
        ("   ", ""),
    ],
)
def test_what_varies_becomes_a_placeholder(line, pattern):
    assert pattern_of(line) == pattern


def test_a_word_that_keeps_changing_is_a_name_unless_it_is_a_failure():
    words = ["serde", "libc", "rand", "log", "syn", "failed"]
    found = line_patterns("\n".join(f"Compiling {word} v1.0.{at}" for at, word in enumerate(words)))
    assert found == [*["Compiling <name> <n>"] * 5, "Compiling failed <n>"]


def test_a_shown_pattern_holds_no_part_of_a_secret():
    secret = "-".join(["correct", "h0rse", "staple"])
    line = f"using {secret} now"
    assert shown_pattern(pattern_of(line), line, [secret]) == "using *** now"


@pytest.mark.parametrize(
    "line",
    [
        "tests/a.py::test_b FAILED [ 50%]",
        "ValueError: no",
        "thread 'main' panicked at src/main.rs:2:5:",
        "E   assert 1 == 2",
        "not ok 3 - adds",
        "  ✗ adds",
        '"GET /a HTTP/1.1" 503 12',
        "level=error msg=x",
        "src/a.py:3:1: F401 unused import",
        "a.c:3:1: warning: unused",
        "npm ERR! code 1",
        "passed: 0 failed: 3",
        "0 errors, 2 warnings",
        "make: *** [all] Stop.",
        "tests/test_a.py ..F.   [ 40%]",
    ],
)
def test_a_failure_is_seen(line):
    assert reports_failure(line)
    assert failing_lines(f"fine\n{line}\nfine") == [False, True, False]


@pytest.mark.parametrize(
    "line",
    [
        "test_error_handling PASSED",
        "tests/a.py::test_b[ValueError] PASSED",
        "0 errors",
        "test result: ok. 3 passed; 0 failed",
        "cc -Werror -c src/errors.c",
        '"GET /a HTTP/1.1" 200 503',
        "  ✓ throws an error",
    ],
)
def test_a_mention_is_no_failure(line):
    assert not reports_failure(line)
    assert failing_lines(line) == [False]


@pytest.mark.parametrize(
    "report",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nKeyError: 1',
        "error[E0308]: types\n --> a.rs:2:5\n  |\n2 |     1\n  |     ^",
        "panic: no\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:5 +0x1d",
        "=== FAILURES ===\n___ test_a ___\n\n    def test_a():\n--- Captured stdout call ---\nhello",
    ],
)
def test_a_report_is_kept_whole(report):
    before, *inside, after = failing_lines(f"start\n{report}\n=== end ===")
    assert all(fails for line, fails in zip(report.split("\n"), inside, strict=True) if line)
    assert not before
    assert not after
