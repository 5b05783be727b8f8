"""The files that a command reads, which none of its outputs may replace."""

import os
import re
from collections.abc import Iterable, Sequence

from axibench.readers.files import files_under

# What stands between a file's name and the rest of a word, in `--in=a.json`, `@a.json` or `sh -c "jq . <a.json"`.
_AROUND_A_NAME = r"""[\s=@,;:|&<>()'"`]+"""


def named_or_inside(paths: Iterable[str]) -> list[str]:
    """Each path, and for a folder each file below it."""
    found = []
    for path in map(os.path.expanduser, paths):
        found += files_under(path) if os.path.isdir(path) else [path]
    return found


def given_to(argv: Sequence[str], folder: str | None = None) -> list[str]:
    """Whatever in a command's words could name a file, for a command that runs in that folder."""
    names = set()
    for word in argv:
        names |= {word, word.partition("=")[2], word.removeprefix("@"), *re.split(_AROUND_A_NAME, word)}
        names |= {quoted for _, quoted in re.findall(r"""(['"])([^'"]*)\1""", word)}
        if re.match(r"-\w.", word):
            names.add(word[2:])  # -fa.json
    return [os.path.join(folder or "", os.path.expanduser(name)) for name in sorted(names) if name and "\0" not in name]
