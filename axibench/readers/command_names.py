"""A command's name: the program and its subcommands, and never an argument, since that may be a secret.

A word counts as a subcommand only where the program is known to need one, or the word is a common verb or noun.
The lists below only add detail: a word that they lack is left out.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from axibench.model.secret_places import is_credential
from axibench.model.secrets import is_secret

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
    "service stash tag task tasks ticket tool user users volume workflow worktree account alias artifact backup board "
    "bucket channel connection context dashboard database deployment device domain event extension file function "
    "group instance item key member message milestone model mr note order org page pipeline plugin queue record role "
    "rule server session site snapshot stack table team template token variable webhook workspace".split()
)
# Programs that always take a subcommand, and how many levels of them at most.
_LEVELS = dict.fromkeys(
    "apt apt-get brew cargo conda dotnet git go helm kubectl npm oc pip pip3 poetry systemctl terraform".split(), 1
) | dict.fromkeys("aws az docker gcloud gh glab podman uv".split(), 2)
_COMPOUND_VERBS = ("aws", "az", "gcloud")  # as in describe-instances
_NAME_THEN_VERB = ("service", "rc-service", "invoke-rc.d")  # even `network` is the user's name for something
_RUNNERS = re.compile(r"python[\d.]*|py|node|ruby|perl|bash|sh|deno|bun|npx|uvx")
_TAKE_VALUES = ("-C", "-c", "-R", "-n", "-p", "--repo", "--namespace", "--context", "--profile", "--prefix")
_NO_SUBCOMMANDS = frozenset(
    "awk bash cat cd chmod cp curl diff du echo env export file find grep head jq kill less ls man mkdir mv mysql nl "
    "node open perl ping printf ps psql pytest python python3 rg rm rsync ruby scp sed sh sleep sort sqlite3 ssh stat "
    "tail tar tee test touch tree uniq wc wget which xargs zsh".split()
)


@lru_cache(4096)  # a log names the same few programs again and again
def program_of(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1]
    is_name = re.fullmatch(r"[\w.+-]{1,40}|[\[:]", name) and not is_secret(name)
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
    if len(words) > 1 and words[1].startswith(("-", "+")):
        return _name(program, words[1:])
    return _remembered_name(program, tuple(words[1:3]))  # with no flag first, only these can be its subcommands


def _name(program: str, words: Sequence[str]) -> str:
    return " ".join([program, *_subcommands(program, words)])


_remembered_name = lru_cache(4096)(_name)


def _subcommands(program: str, words: Sequence[str]) -> list[str]:
    start = _past_global_flags(words)
    first, second, *_ = (*words[start.at :], "", "")
    is_subcommand = _is_common(first) or (program in _LEVELS and start.certain and _could_be_subcommand(first))
    if program in _NAME_THEN_VERB or not is_subcommand:
        # `mycli acme login` cannot be told from `mycli widgets list`, so only the verb is safe to keep.
        return [second] if second in _VERBS and first != "--" else []
    if _LEVELS.get(program) != 1 and _is_under(first, second, program):
        return [first, second]
    return [first]


class _Start(NamedTuple):
    at: int
    certain: bool  # false if a word that was skipped as a flag's value may have been the subcommand


def _past_global_flags(words: Sequence[str]) -> _Start:
    certain = True
    for at, (before, word) in enumerate(pairwise(["", *words])):
        if word == "--":
            return _Start(at, certain)
        if word.startswith(("-", "+")):
            continue
        if not before.startswith("-") or "=" in before:
            return _Start(at, certain)
        if before in _TAKE_VALUES or is_credential(before, word):
            continue
        if _is_common(word):
            return _Start(at, certain)
        certain = certain and not _could_be_subcommand(word)
    return _Start(len(words), certain)


def _is_common(word: str) -> bool:
    return word in _VERBS or word in _NOUNS or word.removesuffix("s") in _NOUNS


def _could_be_subcommand(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9:-]{0,29}", word)) and not is_secret(word)


def _is_under(group: str, word: str, program: str) -> bool:
    """Whether `word` is a subcommand of `group`, and not its argument."""
    if group == "search":  # gh search issues
        return _is_common(word)
    if group in _VERBS and group not in _NOUNS and group != "auth":
        return False
    if program in _COMPOUND_VERBS:
        return _could_be_subcommand(word) and word.partition("-")[0] in _VERBS
    return word in _VERBS
