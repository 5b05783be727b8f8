"""Sorts a surface's commands into resources: the things that a task touches, such as issues or releases."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from axibench.model.surface import MCP, Command, Surface

_NOT_NOUNS = frozenset(
    "add all an and assign by close create delete dismiss edit for from get in list manage mark move new of on or read "
    "remove request resolve run search select set start stop submit take the to update with write".split()
)
_PLURAL_ENDINGS = {"s": "", "es": "", "ies": "y", "ses": "sis"}  # issues, branches, entries, analyses


def resources_of(surface: Surface) -> dict[str, list[Command]]:
    """What can be run under each top-level command. MCP tools are flat, so they go by the nouns in their names."""
    children = surface.children()
    leaves = [command for command in surface.commands if not children[command.path]]
    if surface.kind == MCP:
        nouns = _commonest_nouns([leaf.name for leaf in leaves])
    else:
        nouns = [re.split("[: ]", leaf.name)[0] for leaf in leaves]
    resources: dict[str, list[Command]] = defaultdict(list)
    for noun, leaf in zip(nouns, leaves, strict=True):
        resources[noun or surface.name].append(leaf)
    return resources


def _commonest_nouns(names: Sequence[str]) -> list[str]:
    """For each name, the one of its nouns that most other names have too."""
    as_written = [_nouns_in(name) for name in names]
    vocabulary = {word for words in as_written for word in words}
    nouns = [[_singular(word, vocabulary) for word in words] for words in as_written]
    uses = Counter(word for words in nouns for word in set(words))
    # A word in every name, such as `browser`, tells no two tools apart.
    telling = [[word for word in words if uses[word] < len(names)] for words in nouns]
    return [max(words, key=uses.__getitem__, default=name) for words, name in zip(telling, names, strict=True)]


def _nouns_in(name: str) -> list[str]:
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    words = re.findall(r"[a-z0-9]+", snake_case) or [name]
    return [word for word in words if word not in _NOT_NOUNS]


def _singular(word: str, vocabulary: set[str]) -> str:
    """Only a singular that some tool's name has too, since spelling cannot tell `issues` from `status` or `redis`."""
    for plural_ending, ending in _PLURAL_ENDINGS.items():
        singular = word.removesuffix(plural_ending) + ending
        if word.endswith(plural_ending) and singular in vocabulary:
            return singular
    return word
