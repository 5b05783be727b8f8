"""The texts that each way of showing a surface would print, and their token counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from axibench import formats
from axibench.formats.base import Document
from axibench.model.surface import MCP, Command, Path, Surface
from axibench.tokenizers.base import Tokenizer

FOLD_LEVELS = ("names", "names and required arguments", "signatures")
_NOT_NOUNS = frozenset(
    "add all an and assign by close create delete dismiss edit for from get in list manage mark move new of on or read "
    "remove request resolve run search select set start stop submit take the to update with write".split()
)


class Resource(NamedTuple):
    name: str
    leaves: list[Command]  # what can be run
    is_group: bool


class Sizes(NamedTuple):
    resources: list[Resource]
    pages: dict[Path, int]
    manifest: int  # every command: as schema rows or, for MCP, as the definitions that a model is given
    schema: int  # every command as schema rows
    slices: list[int]  # the manifest, a resource at a time
    folds: list[list[int]]  # for each level, each resource's verbs as its bare response would show them
    names: int  # of every command
    home: int  # the resources, and the signatures of commands that stand alone
    listings: list[int]  # for MCP, which has no group pages: each resource's names and summaries


def measure(surface: Surface, tokenizer: Tokenizer) -> Sizes:
    resources = resources_of(surface)
    leaves = [leaf for resource in resources for leaf in resource.leaves]
    whole = _definitions if surface.kind == MCP else schema_rows
    read = [command for command in surface.commands if command.page is not None]
    index = [each.name if each.is_group else _signature(each.leaves[0]) for each in resources]
    batches = [
        [command.page or "" for command in read],
        [whole(leaves), schema_rows(leaves), _listing([leaf.name for leaf in leaves]), _listing(index)],
        [whole(resource.leaves) for resource in resources],
        [
            _toon([{"name": leaf.name, "summary": leaf.summary} for leaf in each.leaves])
            for each in resources
            if surface.kind == MCP
        ],
        *(
            [
                fold(surface.name if surface.kind != MCP else "call", each.leaves, level) if each.is_group else ""
                for each in resources
            ]
            for level in range(len(FOLD_LEVELS))
        ),
    ]
    counts = iter(tokenizer.count_all([text for batch in batches for text in batch]))
    pages, (manifest, schema, names, listed), slices, listings, *folds = (
        list(islice(counts, len(batch))) for batch in batches
    )
    by_path = {command.path: tokens for command, tokens in zip(read, pages, strict=True)}
    return Sizes(resources, by_path, manifest, schema, slices, folds, names, listed, listings)


def resources_of(surface: Surface) -> list[Resource]:
    """Each top-level command with all below it. MCP tools are flat, so they go by the commonest noun in their names."""
    children = surface.children()
    leaves = [command for command in surface.commands if not children[command.path]]
    nouns = (
        _nouns([leaf.name for leaf in leaves])
        if surface.kind == MCP
        else [re.split("[: ]", leaf.name)[0] for leaf in leaves]
    )
    groups: dict[str, list[Command]] = defaultdict(list)
    for noun, leaf in zip(nouns, leaves, strict=True):
        groups[noun or surface.name].append(leaf)
    return [Resource(name, members, len(members) > 1 or len(members[0].path) > 1) for name, members in groups.items()]


def schema_rows(commands: Sequence[Command]) -> str:
    rows = [
        {
            "path": each.name,
            "summary": each.summary,
            "args": " ".join(each.args),
            "flags": " ".join(each.flags),
            "exit": each.exits,
        }
        for each in commands
    ]
    known = any(each.exits for each in commands)
    return _toon(rows if known else [dict(list(row.items())[:-1]) for row in rows])


def fold(program: str, verbs: Sequence[Command], level: int) -> str:
    """Names are a list. With arguments, each is a line that can be run."""
    if level == 0:
        return _listing([" ".join(verb.path[1:] or verb.path) for verb in verbs])
    if level == 1:
        lines = (" ".join([program, *verb.path, *(arg for arg in verb.args if arg.startswith("<"))]) for verb in verbs)
        return "\n  ".join([f"commands[{len(verbs)}]:", *lines])
    return _toon([{"usage": f"{program} {_signature(verb)}", "summary": verb.summary} for verb in verbs])


def _signature(command: Command) -> str:
    return " ".join([*command.path, *command.args, *command.flags])


def _definitions(commands: Sequence[Command]) -> str:
    return f"[{','.join(command.page or '' for command in commands)}]"


def _listing(items: Sequence[str]) -> str:
    return f"commands[{len(items)}]: {', '.join(items)}"


def _toon(rows: list[dict[str, str]]) -> str:
    return formats.resolve("toon").encode(Document({"commands": rows}))


def _nouns(names: Sequence[str]) -> list[str]:
    split = [re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()) or [name] for name in names]
    stems = [
        [re.sub(r"(?<=[^s])s$", "", re.sub("ies$", "y", word)) for word in words if word not in _NOT_NOUNS]
        for words in split
    ]
    uses = Counter(word for words in stems for word in set(words))
    # A word in every name, such as `browser`, tells no two tools apart.
    telling = [[word for word in words if uses[word] < len(names)] for words in stems]
    return [max(words, key=uses.__getitem__, default=name) for words, name in zip(telling, names, strict=True)]
