"""The advice on a table whose padding costs more than any other format would save."""

import re

import pytest

import axibench
from tests.support import cli, on_terminal

WORDS = "alder birch cedar damson elm fir ginkgo hazel ironwood juniper katsura larch".split()


@pytest.fixture
def table(write):
    rows = [
        f"{'ii':<8}{f'lib{word}{n}':<36}{f'{n}.{len(word)}.{n * 7}-{n + 3}+deb12u{n}':<36}the {word} library"
        for n, word in enumerate(WORDS * 3)
    ]
    return write("packages.txt", "\n".join([f"{'STATE':<8}{'NAME':<36}{'VERSION':<36}DESCRIPTION", *rows]))


def test_profile_closes_with_what_the_text_steps_save(table, o200k):
    text = table.read_text()
    before, after = o200k(text), o200k(re.sub(" +", " ", text))
    findings = axibench.profile(table, keep=["VERSION", "DESCRIPTION"], drop=["STATE"]).findings
    assert findings["kept_as_text"].startswith(f"{before:,} → {after:,} tokens")
    assert re.fullmatch(r"\[\]\.STATE, \d+ tokens, of those that could go", findings["costliest_field"])


def test_the_plot_holds_the_cheapest_format_against_the_input_too(table):
    title = axibench.compare(table).plot().axes[0].get_title().replace("\n", " ")
    assert "below json and" in title and "the input as given" in title


def test_a_long_next_step_keeps_its_command_on_one_line_and_its_purpose_on_the_next(table):
    lines = on_terminal("compare", table, columns=60).splitlines()
    at = next(number for number, line in enumerate(lines) if "Run `axibench" in line)
    assert lines[at].count("`") == 2
    assert re.search(r"^  .*to \w", lines[at + 1])


@pytest.mark.parametrize("words", [["--plot", "formats"], ["--table", "formats", "-o", "a.png"]])
def test_choosing_for_a_file_that_is_not_written_is_a_usage_error(table, tmp_path, words):
    done = cli("compare", table, *words, cwd=tmp_path)
    assert done.returncode == 2 and "there is none to write" in done.stdout
