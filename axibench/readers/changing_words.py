"""Whether a command line reads as one that changes things.

This catches a slip before it is saved as a scenario. It confines nothing: a user's command runs as written.
"""

import os
import re
from collections.abc import Iterator, Sequence

from axibench.model.surface import changes_things
from axibench.readers.command_names import program_of, tool_words

# Beside one of these, a word that is both noun and verb is the noun: `release list`, but `release v2`.
_READS = frozenset("check describe diff get history info inspect list log logs ls search show status view".split())
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "fish")
_INTERPRETERS = r"python[\d.]*|py|node|ruby|perl|deno|bun"
_DATA_FILE = r"(?i).+\.(?:cfg|conf|csv|db|ini|json|jsonl|lock|log|md|toml|toon|tsv|txt|xml|ya?ml)"


def changing_word(argv: Sequence[str]) -> str | None:
    """The first word that says so: in the program's name, a subcommand, a flag, an argument or a shell's script."""
    words = list(_words(argv))
    only_reads = not _READS.isdisjoint(words)
    for word in words:
        may_be_a_noun = only_reads or word.startswith("-")
        # `changes_things` takes such a word as a verb only at the end of a path.
        if changes_things((word, "") if may_be_a_noun else (word,)):
            return word
    return None


def _words(argv: Sequence[str]) -> Iterator[str]:
    """Less what says nothing of the action: folders, data files, `--no-` flags, and source code."""
    has_shell = any(program_of(word) in _SHELLS for word in argv)
    has_interpreter = any(re.fullmatch(_INTERPRETERS, program_of(word)) for word in argv)
    tool = tool_words(argv)
    for before, word in zip(["", *argv], argv, strict=False):
        if has_shell and re.fullmatch(r"-[a-z]*c", before):
            yield from _words(re.findall(r"""[^\s;&|()'"`]+""", word) or [""])
        elif has_interpreter and before in ("-c", "-e") and re.search(r"[\s(]", word):
            continue
        elif word in tool or not (word.startswith("--no-") or re.fullmatch(_DATA_FILE, word)):
            yield word if " " in word and word not in tool else os.path.basename(word.rstrip("/"))
