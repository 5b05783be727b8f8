"""A command's name: the program and its subcommands, and never an argument, since that may be a secret.

A word counts as a subcommand only where the program is known to need one, or the word is a common verb or noun.
"""

import re
from collections.abc import Sequence

from axibench.model.text import SECRET

_VERBS = frozenset(
    "add apply audit auth block build cancel check checkout checks clean clone close comment commit compare config "
    "copy count create delete deploy describe diff disable done download edit enable exec export fetch find fmt format "
    "generate get help history import info init inspect install lint list log login logout logs ls merge migrate move "
    "open outdated plan profile prune ps publish pull push query ready remove rename reopen rerun reset restart review "
    "rm run scan search serve set show start stats status stop sync test uninstall up down update upgrade upload "
    "validate verify version view watch".split()
)
_NOUNS = frozenset(
    "api app branch cache cluster code commits compose container containers db env gist image images issue issues job "
    "jobs label labels mod network node package pip pod pods pr project prs release remote repo repos run runs secret "
    "service stash tag task tasks ticket tool user users volume workflow worktree".split()
)
# Programs that always take a subcommand, and how many levels of them at most.
_LEVELS = dict.fromkeys(
    "apt apt-get brew cargo conda dotnet git go helm kubectl npm oc pip pip3 poetry systemctl terraform".split(), 1
) | dict.fromkeys("aws az docker gcloud gh glab podman uv".split(), 2)
_RUNNERS = re.compile(r"python[\d.]*|py|node|ruby|perl|bash|sh|deno|bun|npx|uvx")
_TAKE_VALUES = ("-C", "-c", "-R", "-n", "-p", "--repo", "--namespace", "--context", "--profile", "--prefix")
_NO_SUBCOMMANDS = frozenset(
    "awk bash cat cd chmod cp curl diff du echo env export file find grep head jq kill less ls man mkdir mv mysql nl "
    "node open perl ping printf ps psql pytest python python3 rg rm rsync ruby scp sed sh sleep sort sqlite3 ssh stat "
    "tail tar tee test touch tree uniq wc wget which xargs zsh".split()
)


def program_of(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1]
    is_name = re.fullmatch(r"[\w.+-]{1,40}|[\[:]", name) and not re.search(SECRET, name)
    return name.removesuffix(".exe") if is_name else "(computed)"


def tool_words(argv: Sequence[str]) -> list[str]:
    """The start of a command line that names the tool: `python -m mytool`, or just `gh`."""
    later = (at for at, word in enumerate(argv) if at and not word.startswith("-"))
    runs_a_tool = _RUNNERS.fullmatch(program_of(argv[0])) and {"-c", "-e", "-lc"}.isdisjoint(argv[1:3])
    return list(argv[: next(later, 0) + 1 if runs_a_tool else 1])


def tool_name(argv: Sequence[str]) -> str:
    return program_of(tool_words(argv)[-1])


def name_of_run(argv: Sequence[str]) -> str:
    """For a command that the user gave us, whose script is the tool."""
    return command_name(argv[len(tool_words(argv)) - 1 :])


def command_name(words: Sequence[str]) -> str:
    program = program_of(words[0])
    if program in _NO_SUBCOMMANDS:
        return program
    names: list[str] = []
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        known = word in _VERBS or word in _NOUNS
        after_flag = before.startswith("-") and "=" not in before
        if word == "--":
            break
        if not names and (word.startswith(("-", "+")) or (after_flag and (not known or before in _TAKE_VALUES))):
            continue  # a global flag, or its value
        if len(names) == _LEVELS.get(program, 2) or not re.fullmatch(r"[a-z][a-z0-9:-]{0,29}", word):
            break
        if not names:
            certain = known or program in _LEVELS or (after in _VERBS and not re.search(r"\d", word))
        else:
            group = names[0] in _NOUNS or names[0] not in _VERBS or (names[0] in ("search", "auth") and known)
            verb = re.split("[-:]", word)[0] in _VERBS and (known or program in _LEVELS)
            certain = group and (verb or (names[0] == "search" and known)) and (names[0] != "run" or known)
        if not certain:
            break
        names.append(word)
    return " ".join([program, *names])
