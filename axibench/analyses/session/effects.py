"""Whether a call could have changed what a later call sees. In doubt it could, so that a doubt flags nothing."""

import re
from enum import Enum, auto
from functools import lru_cache

from axibench.model.session import MCP_PREFIX, Call, Invocation

# These print a file or what is in it, so their output is the user's text, and says nothing about itself.
FILE_PRINTERS = frozenset("cat sed head tail nl bat less more grep egrep rg ag jq yq Get-Content Select-String".split())
_INSPECTORS = FILE_PRINTERS | frozenset("ls tree find fd wc stat file pwd which du diff cmp echo printf man".split())
_GIT_QUERIES = frozenset("status diff log show blame grep ls-files ls-tree rev-parse rev-list merge-base".split())
_GIT_VERB = re.compile(r"(?:-[Cc] \S+ |--\S+ )*(\S+)")
_READING_VERBS = frozenset("read view show get list ls search find grep glob query describe status".split())
_CHANGING_VERBS = frozenset(
    "add apply click close commit create delete edit install mark merge move mv patch pop press push remove replace "
    "restart rm send set start stop update write".split()
)
_NOTE_TAKERS = re.compile(r"(?i)todo|^update_plan$|^Task(?:Create|Update)$|^report_intent$|^think$")
_UNSAFE_METHOD = re.compile(r"(?:-X|--request=|--method=)?(?:POST|PUT|PATCH|DELETE)")
_REQUEST_BODY = re.compile(r"-[dFT]|--(?:data|form|json|upload-file|post-)")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
# What the commands that print do not show: a write to a file, a later stage of a pipeline, or a silent command.
_SIDE_EFFECT = re.compile(
    r">(?![>&]| ?/dev/null)|\$\(|`|\b(?:tee|xargs|mkdir|export|source|sleep)\b|\| ?(?:ba|z)?sh\b"
    r"| -(?:delete|exec)| --in-place|\b(?:sed|yq)(?: -\w+)* -[A-Za-z]*i"
)


class Effect(Enum):
    READS = auto()
    UNKNOWN = auto()
    CHANGES = auto()  # running it twice is not asking twice
    TAKES_NOTES = auto()  # the agent's own to-do list, which no other tool reads


def effect_of(call: Call) -> Effect:
    ran = call.invocation
    if call.poll:
        return Effect.CHANGES  # its command ran on meanwhile
    if ran.commands:
        return _of_shell(ran)
    if call.arguments[:1] == ("view",):  # an editor tool that also shows files
        return Effect.READS
    return _of_tool(ran.name)


@lru_cache(1024)
def _of_tool(name: str) -> Effect:
    if not name.startswith(MCP_PREFIX) and _NOTE_TAKERS.search(name):
        return Effect.TAKES_NOTES
    words = {word.lower() for word in _WORD.findall(name.rpartition("__")[2])}
    if words & _READING_VERBS and not words & _CHANGING_VERBS:
        return Effect.READS
    return Effect.CHANGES


def _of_shell(ran: Invocation) -> Effect:
    effects = {_of_command(words) for words in ran.commands}
    if Effect.CHANGES in effects or _SIDE_EFFECT.search(_QUOTED.sub("", ran.line)):
        return Effect.CHANGES
    return Effect.UNKNOWN if Effect.UNKNOWN in effects else Effect.READS


def _sends_data(program: str, words: tuple[str, ...]) -> bool:
    """An HTTP request that is not meant to be safe to repeat."""
    if any(map(_UNSAFE_METHOD.fullmatch, words)):
        return True
    return program in ("curl", "wget") and any(map(_REQUEST_BODY.match, words))


def _of_command(words: tuple[str, ...]) -> Effect:
    program = words[0].rpartition("/")[2]
    if program in _INSPECTORS or "--help" in words:
        return Effect.READS
    if program == "git":
        verb = _GIT_VERB.match(" ".join(words[1:6]))
        return Effect.READS if verb and verb[1] in _GIT_QUERIES else Effect.CHANGES
    if _sends_data(program, words):
        return Effect.CHANGES
    leading = {program, *words[1:3]}  # as far as the verb of `gh pr view`
    if leading & _CHANGING_VERBS:
        return Effect.CHANGES
    is_go_get = (program, *words[1:2]) == ("go", "get")  # which installs
    return Effect.READS if leading & _READING_VERBS and not is_go_get else Effect.UNKNOWN
