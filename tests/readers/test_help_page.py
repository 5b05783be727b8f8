import pytest
from hypothesis import given
from hypothesis import strategies as st

from axibench.model.surface import changes_things, words_to_run
from axibench.readers.surfaces.help_page import Page

LAYOUTS = {
    "cobra": "Usage:\n  t [command]\n\nAvailable Commands:\n  list  List\n  show  Show\n\nFlags:\n  -h, --help  help\n\n"
    "Additional help topics:\n  t guide  Read me\n",
    "cobra groups": "Usage:\n  t [command]\n\nEveryday:\n  list  List\n\nRarely:\n  show  Show\n\nEnvironment:\n  home  Where\n",
    "own template": 'USAGE\n  t <command>\n\nCORE COMMANDS\n  list:  List\n  show:  Show\n\nALIAS COMMANDS\n  l:  Alias for "list"\n\n'
    "HELP TOPICS\n  colours:  About colours\n",
    "clap": "Commands:\n    list, l    List them\n    show       Show one, with a line\n               that wraps\n    ...        See --list\n",
    "clap, long": "Commands:\n  list\n          List them\n  show\n          Show one\n",
    "commander": "Usage: t [options] [command]\n\nCommands:\n  list|ls [options]  List\n  show <id>          Show\n",
    "yargs": "t <command>\n\nCommands:\n  t [file]     Open  [default]\n  t list       List  [aliases: ls]\n  t show <id>  Show\n",
    "oclif": "VERSION\n  t/1.0\n\nUSAGE\n  $ t [COMMAND]\n\nTOPICS\n  list  Lists\n\nCOMMANDS\n  list  List\n  show  Show\n",
    "comma list": "t <command>\n\nUsage:\n\nt list   list them\n\nAll commands:\n\n    list,\n    show\n\nSee the config in:\n    here\n",
    "axi": "usage: t [command]\ncommands[3]:\n  (none)=home, list, show <id> [a, b]\nflags[1]:\n  --help\nexamples:\n  t list\n",
    "axi inline": "commands[2]: list,show\n",
    "axi table": "commands[2]{name,summary}:\n  list,List them\n  show,Show one\n",
    "git": "usage: t <command>\n\nThese are common commands:\n\nlook around (see also: t help x)\n   list  List\n\ngo deep\n   show  Show\n",
    "wrapped to the margin": f"Commands:\n  list  {'word ' * 13}\nsomething long.\n  show  Show\n\n -V  Version\n",
    "typer's own panels": "Usage: t COMMAND\n╭─ Commands ─╮\n│ list  List │\n╰────────────╯\n╭─ Config files ─╮\n│ show  Show     │\n╰────────────────╯\n",
    "a list that is not commands": "Usage: t COMMAND\n\nCommands:\n  list  List\n  show  Show\n\nOutput formats for the list command:\n  json  As JSON\n",
    "coloured": "\x1b[1mCommands:\x1b[0m\r\n\t\x1b[36mlist\x1b[0m\tList\r\n\tshow*\tShow\r\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    assert [each.name for each in Page(LAYOUTS[layout], (), "t").commands()] == ["list", "show"]


@pytest.mark.parametrize(
    "text",
    [
        "usage: t [-h] {a,b}\n\npositional arguments:\n  {a,b}  the mode\n",
        "Usage: t COMMAND\n\nArguments:\n  command  What to run\n",
        "This command does the following:\n  Reads the file, sorts it, and then writes it out again.\n",
        "This command runs a test.\n\nFor example, e.g.:\n\n    t remote: -q\n",
        "Usage: t FILE\n\nInteractive commands:\n  q  quit\n  n  next\n",
        "Usage: t run\n\nCommand options:\n  fast  Go fast\n",
    ],
)
def test_nothing_is_invented(text):
    assert Page(text, (), "t").commands() == []


def test_a_groups_page_may_repeat_its_path():
    assert [
        each.name for each in Page("Commands:\n  t tag add <name>  Add\n  t tag ls  List\n", ("tag",), "t").commands()
    ] == ["add", "ls"]
    assert [each.name for each in Page("COMMANDS\n  tag:add  Add\n", ("tag",), "t").commands()] == ["tag:add"]
    assert words_to_run(("tag", "tag:add")) == ["tag:add"]


def test_arguments_and_flags():
    page = Page(
        "Usage: t copy [OPTIONS] --to DIR <src> [DEST]\n\nOptions:\n  -f, --force  Unlike --gentle\n  -q  Quiet\n\nGlobal Flags:\n  --debug\n",
        ("copy",),
    )
    assert (page.args(), page.flags()) == (("<src>", "[dest]"), ("--force", "-q"))


def test_names_that_say_they_change_things():
    assert all(
        changes_things((name,))
        for name in (
            "delete",
            "db:migrate",
            "autoupdate",
            "dropdb",
            "forcePush",
            "unpublish",
            "release",
            "rmdir",
            "del",
            "moveto",
        )
    )
    assert not any(changes_things((name,)) for name in ("list", "settings", "address", "deployments", "preset"))
    assert changes_things(("zap",), summary="Deletes every row") and not changes_things(("zap",), summary="Shows it")
    assert not changes_things(("release",), "issue pr run release repo label gist search".split())


@given(
    st.lists(
        st.sampled_from([*" \n,:|[]{}<>()-.│\t", "  ", "Commands:\n", "usage: ", "t", "list", " ...", "{a,b}", "--x"])
    ).map("".join)
)
def test_any_text_is_a_page(text):
    page = Page(text, ("list",), "t")
    assert all(each.name in text and not each.name.startswith("-") for each in page.commands())
    assert all(flag in text for flag in page.flags()) and isinstance(page.args(), tuple)


def test_cobras_longest_name_has_one_space_after_it():
    page = Page("Available Commands:\n  list        List the files\n  listremotes List all the remotes in the file\n")
    assert [each[:2] for each in page.commands()][1] == ("listremotes", "List all the remotes in the file")


def test_aliases():
    page = Page("Commands:\n  d, delete  One\n  x|remove <id>  Two\n  zz (destroy)  Three\n")
    assert [each.aliases for each in page.commands()] == [("delete",), ("remove",), ("destroy",)]
