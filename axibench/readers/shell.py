"""A shell line -> the commands in it that print, seen through `cd x &&`, variables, sudo, npx and the like."""

import re
from functools import cache, lru_cache
from itertools import pairwise

import tree_sitter
import tree_sitter_bash

from axibench.model.session import Invocation
from axibench.readers.command_names import command_name, program_of

Words = tuple[str, ...]

_SILENT = frozenset(
    "cd pushd popd export set unset source . echo printf sleep true false : [ test wait exit mkdir".split()
)
# What runs another command: its flags that take a value, and its switches. After any other flag, the next word could
# be a value or the program, so it is not named.
_UV = (
    "--from --with --python -p --project --directory --extra --group --only-group --package --env-file --index",
    "-q --quiet --frozen --locked --offline --isolated --no-sync --no-project --all-extras --dev --no-dev -m",
)
_NPX = ("-p --package --registry", "-y --yes --no --no-install -q --quiet --silent --offline")
_WRAPPERS: dict[Words, tuple[str, str]] = {
    ("sudo",): ("-u -g -C -D -h -p --user", "-E -H -n -S -i"),
    ("env",): ("-u -C", "-i"),
    ("timeout",): ("-k -s --signal", "--foreground --preserve-status"),
    ("nice",): ("-n", ""),
    ("stdbuf",): ("", "-oL -eL -o0 -e0"),
    **dict.fromkeys([("uvx",), ("uv", "run")], _UV),
    **dict.fromkeys([("npx",), ("bunx",), ("npm", "exec")], _NPX),
    **{(runner, "run"): ("--spec", "") for runner in ("poetry", "pipx", "pdm", "pipenv")},
    **{(runner, verb): _NPX for runner in ("pnpm", "yarn", "bundle") for verb in ("exec", "dlx")},
    **{(python, "-m"): ("", "") for python in ("python", "python3", "py")},
    **{(program,): ("", "-p") for program in ("time", "nohup", "command", "exec")},
}
_NOT_OUTPUT = ("command_substitution", "process_substitution", "function_definition", "heredoc_body", "comment")
_LOOPS = ("for_statement", "while_statement", "c_style_for_statement")
_LONGEST = 20_000  # characters that are parsed; what follows is almost always a here-document


@lru_cache(4096)
def invocation(command: str | Words, nesting: int = 0) -> Invocation:
    found, piped, looped = _walk(command) if isinstance(command, str) else ([command], False, False)
    commands: list[Words] = []
    for words in filter(None, map(_unwrapped, found)):
        script = _script(words)
        if script is None or nesting > 3:
            commands.append(words)
        else:
            inner = invocation(script, nesting + 1)
            commands += inner.commands
            piped, looped = piped or inner.piped, looped or inner.several
    printing = [words for words in commands if program_of(words[0]) not in _SILENT] or commands[-1:]
    names = list(dict.fromkeys(map(command_name, printing))) or ["(shell)"]
    return Invocation(names[0] + " + others" * (len(names) > 1), tuple(printing), piped, looped or len(printing) > 1)


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())


def _walk(line: str) -> tuple[list[Words], bool, bool]:
    """Each command whose output leads a pipeline or stands alone, and whether there was a pipe, and a loop."""
    waiting = [tree_sitter.Parser(_language()).parse(line[:_LONGEST].encode("utf-8", "replace")).root_node]
    commands, piped, looped = [], False, False
    while waiting:
        node = waiting.pop()
        if node.type == "command":
            parts = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
            commands.append(tuple(_word(part) for part in parts if part))
        elif node.type == "pipeline":
            piped = True
            if node.children[0].type not in ("|", "|&"):  # as it is after a here-document
                stages = node.named_children
                feeds_only = stages[0].type == "command" and (stages[0].text or b"").startswith(
                    (b"echo ", b"printf ", b"yes")
                )
                waiting += stages[feeds_only:][:1]
        elif node.type not in _NOT_OUTPUT:
            looped = looped or node.type in _LOOPS
            waiting += reversed(node.named_children)
    return commands, piped, looped


def _word(node: tree_sitter.Node) -> str:
    text = (node.text or b"").decode("utf-8", "replace")
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_word, node.children))
    if node.type == "string":
        return re.sub(r'\\([\\"$`])', r"\1", text[1:-1])
    return text[1:-1] if node.type == "raw_string" else text


def _unwrapped(words: Words) -> Words:
    while words:
        head = (program_of(words[0]), *words[1:2])
        wrapper = head if head in _WRAPPERS else head[:1]
        if wrapper not in _WRAPPERS:
            break
        rest, (valued, switches) = list(words[len(wrapper) :]), map(str.split, _WRAPPERS[wrapper])
        while rest and (rest[0] in (*valued, *switches, "--") or re.match(r"[\w-]+=|-?[\d.]+[smhd]?$", rest[0])):
            del rest[: 1 + (rest[0] in valued)]
        if not rest or rest[0].startswith("-"):
            return (*wrapper, "--", *rest) if rest else words
        words = (re.sub(r"(?<=\w)(@|==).*", "", rest[0]), *rest[1:])
    return words


def _script(words: Words) -> str | None:
    """The script of `bash -lc SCRIPT`."""
    if program_of(words[0]) in ("bash", "sh", "zsh", "dash"):
        for flag, script in pairwise(words[1:]):
            if re.fullmatch(r"-[a-z]*c[a-z]*", flag):
                return script
    return None
