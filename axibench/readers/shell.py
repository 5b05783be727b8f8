"""A shell line -> the commands in it that print, seen through `cd x &&`, variables, sudo, npx and the like."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import tree_sitter
import tree_sitter_bash

from axibench.model.session import Invocation
from axibench.readers.command_names import command_name, program_of

Words = tuple[str, ...]
ShellLine = str | Words  # as it was typed, or the words of one command

_SILENT = frozenset(
    "cd pushd popd export set unset source . echo printf sleep true false : [ test wait exit mkdir".split()
)


class _Flags(NamedTuple):
    """Of a program that runs another. After any other flag, the next word could be a value, so it is not named."""

    valued: str = ""  # with spaces between
    switches: str = ""


class _Line(NamedTuple):
    commands: list[Words]  # each one whose output leads a pipeline or stands alone
    piped: bool = False
    looped: bool = False


_UV = _Flags(
    valued="--from --with --python -p --project --directory --extra --group --only-group --package --env-file --index",
    switches="-q --quiet --frozen --locked --offline --isolated --no-sync --no-project --all-extras --dev --no-dev -m",
)
_NPX = _Flags(valued="-p --package --registry", switches="-y --yes --no --no-install -q --quiet --silent --offline")
_WRAPPERS: dict[Words, _Flags] = {
    ("sudo",): _Flags(valued="-u -g -C -D -h -p --user", switches="-E -H -n -S -i"),
    ("env",): _Flags(valued="-u -C", switches="-i"),
    ("timeout",): _Flags(valued="-k -s --signal", switches="--foreground --preserve-status"),
    ("nice",): _Flags(valued="-n"),
    ("stdbuf",): _Flags(switches="-oL -eL -o0 -e0"),
    **dict.fromkeys([("uvx",), ("uv", "run")], _UV),
    **dict.fromkeys([("npx",), ("bunx",), ("npm", "exec")], _NPX),
    **{(runner, "run"): _Flags(valued="--spec") for runner in ("poetry", "pipx", "pdm", "pipenv")},
    **{(runner, verb): _NPX for runner in ("pnpm", "yarn", "bundle") for verb in ("exec", "dlx")},
    **{(python, "-m"): _Flags() for python in ("python", "python3", "py")},
    **{(program,): _Flags(switches="-p") for program in ("time", "nohup", "command", "exec")},
}
_WRAPPING_PROGRAMS = frozenset(words[0] for words in _WRAPPERS)
_SETTING_OR_DURATION = re.compile(r"[\w-]+=|-?[\d.]+[smhd]?$")
_DEEPEST = 3  # shells within shells that are looked into; the limit bounds the work on a hostile line
_NOT_OUTPUT = frozenset(
    "command_substitution process_substitution function_definition heredoc_body comment file_redirect "
    "variable_assignment".split()
)
_PLAIN_WORDS = re.compile(rb"[\w./-]+(?: [\w./:,@=+-]+)*")  # a command with nothing to unquote or set apart
_ESCAPED = re.compile(r'\\([\\"$`])')  # within double quotes
_FEEDERS = (b"echo ", b"printf ", b"yes")
_LOOPS = ("for_statement", "while_statement", "c_style_for_statement")
_LONGEST = 20_000  # characters that are parsed; what follows is almost always a here-document


@lru_cache(4096)
def invocation(command: ShellLine, nesting: int = 0) -> Invocation:
    line = _walk(command) if isinstance(command, str) else _Line([command])
    piped, looped = line.piped, line.looped
    commands: list[Words] = []
    for words in filter(None, map(_unwrapped, line.commands)):
        script = _script(words)
        if script is None or nesting > _DEEPEST:
            commands.append(words)
        else:
            inner = invocation(script, nesting + 1)
            commands += inner.commands
            piped, looped = piped or inner.piped, looped or inner.several
    printing = [words for words in commands if program_of(words[0]) not in _SILENT] or commands[-1:]
    names = list(dict.fromkeys(map(command_name, printing))) or ["(shell)"]
    name = f"{names[0]} + others" if len(names) > 1 else names[0]
    text = command if isinstance(command, str) else " ".join(command)
    return Invocation(name, tuple(printing), piped, looped or len(printing) > 1, text)


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())


def _walk(line: str) -> _Line:
    source = line[:_LONGEST].encode("utf-8", "replace")
    waiting = [tree_sitter.Parser(_language()).parse(source).root_node]
    commands, piped, looped = [], False, False
    while waiting:
        node = waiting.pop()
        kind = node.type
        if kind == "command":
            commands.append(_words(node, source))
        elif kind == "pipeline":
            piped = True
            if node.children[0].type not in ("|", "|&"):  # as it is after a here-document
                waiting += _leading_stage(node.named_children, source)
        elif kind not in _NOT_OUTPUT:
            looped = looped or kind in _LOOPS
            waiting += reversed(node.named_children)
    return _Line(commands, piped, looped)


def _words(command: tree_sitter.Node, source: bytes) -> Words:
    if plain := _PLAIN_WORDS.fullmatch(source, command.start_byte, command.end_byte):
        return tuple(plain[0].decode().split())
    parts = [command.child_by_field_name("name"), *command.children_by_field_name("argument")]
    return tuple([_word(part, source) for part in parts if part])


def _leading_stage(stages: list[tree_sitter.Node], source: bytes) -> list[tree_sitter.Node]:
    """The stage that a pipeline's output comes from, if it has one. An `echo` at its head only feeds that stage."""
    if stages and stages[0].type == "command" and source.startswith(_FEEDERS, stages[0].start_byte, stages[0].end_byte):
        return stages[1:2]
    return stages[:1]


def _word(node: tree_sitter.Node, source: bytes) -> str:
    kind = node.type
    if kind in ("command_name", "concatenation"):
        return "".join([_word(child, source) for child in node.children])
    text = source[node.start_byte : node.end_byte].decode("utf-8", "replace")
    if kind == "string":
        return _ESCAPED.sub(itemgetter(1), text[1:-1])
    return text[1:-1] if kind == "raw_string" else text


def _unwrapped(words: Words) -> Words:
    while words and program_of(words[0]) in _WRAPPING_PROGRAMS:
        head = (program_of(words[0]), *words[1:2])
        wrapper = head if head in _WRAPPERS else head[:1]
        if wrapper not in _WRAPPERS:
            break
        rest = _after_flags(words[len(wrapper) :], _WRAPPERS[wrapper])
        if not rest or rest[0].startswith("-"):
            return (*wrapper, "--", *rest) if rest else words
        words = (re.sub(r"(?<=\w)(@|==).*", "", rest[0]), *rest[1:])
    return words


def _after_flags(words: Words, flags: _Flags) -> Words:
    valued, switches = flags.valued.split(), flags.switches.split()
    at = 0
    while at < len(words):
        word = words[at]
        if word in valued:
            at += 2
        elif word in switches or word == "--" or _SETTING_OR_DURATION.match(word):
            at += 1
        else:
            break
    return words[at:]


def _script(words: Words) -> str | None:
    """The script of `bash -lc SCRIPT`."""
    if program_of(words[0]) in ("bash", "sh", "zsh", "dash"):
        for flag, script in pairwise(words[1:]):
            if re.fullmatch(r"-[a-z]*c[a-z]*", flag):
                return script
    return None
