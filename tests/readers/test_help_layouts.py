"""pnpm's and docopt's layouts, errors that pose as pages, and lines that could not be read."""

import shlex

import pytest

import axibench
from axibench.model.errors import AxibenchError
from axibench.readers.surfaces.failures import is_error
from axibench.readers.surfaces.help_page import Page
from tests.support import posix_only

ALIASES_FIRST = """Usage: t [command]

Manage your environments:
      add          Adds one. By default,
                   first, last and all
   i, install      Installs
  rm, remove       Removes

Other:
  ls, list         Lists

Manage your store:
      store path   Prints the path
      store prune  Prunes
"""
DOCOPT = """A garden.

Usage:
  garden.py bed new <name>...
  garden.py bed <name> water <litres> [--at=<hour>]
  garden.py [options] gate (open | shut) [--slowly|--fast]
  garden.py --log file report
  garden.py -h | --help

Options:
  -h --help  Show this.
"""


def paths(entries, above=""):
    return [path for each in entries for path in (above + each.name, *paths(each.verbs, f"{above}{each.name} "))]


def crawl(tmp_path, pages, otherwise="Unknown command $1"):
    cases = "".join(
        f"{shlex.quote(f'{words} --help'.strip())}) echo {shlex.quote(page)};;\n" for words, page in pages.items()
    )
    tool = tmp_path / "t"
    tool.write_text(f'#!/bin/sh\ncase "$*" in\n{cases}*) echo "{otherwise}";;\nesac\n')
    tool.chmod(0o755)
    return axibench.disclosure(command=[str(tool)], include_mutating=True)


def rows(result):
    return {row["path"]: row for row in result.to_dict()["tables"]["pages"]}


def test_aliases_first_and_groups():
    page = Page(ALIASES_FIRST, (), "t")
    assert paths(page.commands()) == ["add", "install", "remove", "list", "store", "store path", "store prune"]
    assert [each.aliases for each in page.commands()] == [(), ("i",), ("rm",), ("ls",), ()]
    assert page.commands()[-1].summary == "" and page.unread_lines() == 0


def test_a_row_with_no_summary_loses_no_section():
    page = Page("Usage: t [command]\n\nOther:\n  pack\n  publish  Sends\n  root     Prints\n")
    assert paths(page.commands()) == ["pack", "publish", "root"]


def test_names_first_that_line_up_by_chance():
    assert paths(Page("Commands:\n  build, b  Build\n  check, c  Check\n").commands()) == ["build", "check"]


def test_a_program_under_another_name_is_no_group():
    assert paths(Page("Commands:\n  cli list  List\n  cli show  Show\n", (), "t").commands()) == ["list", "show"]


@pytest.mark.parametrize("indent", ["", "    "])
def test_usage_patterns(indent):
    found = paths(Page(DOCOPT.replace("\n", "\n" + indent), (), "t").commands())
    assert found == ["bed", "bed new", "bed water", "gate", "gate open", "gate shut", "report"]


@pytest.mark.parametrize(
    "text",
    [
        "usage: t [-h] name",
        "usage: t source target\n       t source ... folder",
        "Usage: t pattern file\n       t -h | --help",
        "Usage: t [options] <file>\n       t --from list\n       t -h | --help",
    ],
)
def test_bare_arguments_are_no_commands(text):
    assert Page(text, (), "t").commands() == []


@pytest.mark.parametrize(
    "text",
    [
        "Error: not logged in",
        "error: unknown flag --help\nUsage: t list",
        "usage: t list [-h]\nt list: error: no such option",
        'Version 1\nNo results for "start"',
        " ERR_NO_MANIFEST  None was found",
        'Traceback (most recent call last):\n  File "t", line 1\nKeyError: 1',
        '{"error": "no token"}',
    ],
)
def test_errors(text):
    assert is_error(text)


@pytest.mark.parametrize(
    "text", ["Error reporting for apps", "Lists them", "Usage: t x\n\nerror: means that it failed"]
)
def test_pages_that_are_no_errors(text):
    assert not is_error(text)


@posix_only
def test_a_group_needs_no_page_and_an_error_is_none(tmp_path):
    pages = {"": ALIASES_FIRST, "add": "Error: not logged in", "store path": "Usage: t store path"}
    found = rows(crawl(tmp_path, pages))
    assert [path for path, row in found.items() if row["tokens"]] == ["", "store path"]
    assert found["add"]["reason"] == found["install"]["reason"] == found["store"]["reason"] == "no-page"


@posix_only
def test_a_lone_second_word_needs_a_page_of_its_own(tmp_path):
    root = "Commands:\n  add file    Add\n  cache dir   Print\n"
    pages = {"": root, "add": "Usage: t add", "add file": "Usage: t add", "cache dir": "Usage: t cache dir"}
    assert list(rows(crawl(tmp_path, pages))) == ["", "add", "cache", "cache dir"]


@posix_only
def test_an_error_is_no_root_page(tmp_path):
    with pytest.raises(AxibenchError, match="no licence"):
        crawl(tmp_path, {"": "Error: no licence"})


@posix_only
def test_unread_lines_are_reported(tmp_path):
    root = "Commands:\n  list     List\n  @odd     Odd\n    show   Show\n  ...      More\n"
    result = crawl(tmp_path, {"": root, "list": "Usage: t list"})
    assert rows(result)[""]["unread_lines"] == 2
    assert result.findings["unread_lines"].startswith("2 lines under a heading of commands could not be read")
