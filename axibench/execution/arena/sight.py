"""What a confined run may read: the system, its own tools with their interpreters, and nothing that is hidden."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from axibench.execution.programs import shebang

# Home folders and temporary folders are left out: they hold the user's keys and the other runs.
# In /proc, sandlock shows a command only its own processes.
_SYSTEM = (
    *"/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /nix/store /proc /sys".split(),
    *"/dev/zero /dev/random /dev/urandom /run/systemd/resolve".split(),
)


class Sight(NamedTuple):
    readable: list[str]
    denied: list[str]  # inside what is readable


def sight(granted: Iterable[str], hidden: Iterable[str]) -> Sight:
    """A path that is both granted and hidden is readable if it is a folder, and hidden if it is a file."""
    unseen = {Path(each).resolve() for each in hidden}
    seen = {Path(each).resolve() for each in (*_SYSTEM, *granted) if os.path.exists(each)}
    seen -= {path for path in unseen if not path.is_dir()}
    exposed = [path for path in unseen if not seen.isdisjoint(path.parents)]
    denied = {part for path in exposed for part in _all_but(path, seen)}
    return Sight(sorted(map(str, seen)), sorted(map(str, denied)))


def _all_but(hidden: Path, seen: set[Path]) -> Iterator[Path]:
    """sandlock denies a folder whole, so one that holds a readable path is denied entry by entry."""
    if hidden in seen:
        return
    if any(hidden in path.parents for path in seen):
        for entry in hidden.iterdir():
            if not entry.is_symlink():  # its target is judged where it lies
                yield from _all_but(entry, seen)
    else:
        yield hidden


def our_python() -> list[str]:
    return [sys.executable, *(part for prefix in (sys.prefix, sys.base_prefix) for part in _parts(Path(prefix)))]


def programs_in(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.path for entry in entries if entry.is_file() and os.access(entry.path, os.X_OK)]


def interpreter_of(program: str) -> str | None:
    """As its `#!` line names it: a path, or the bare name that `env` is to look up."""
    words = (word for word in shebang(program) if not word.startswith("-") and "=" not in word)
    return next((word for word in words if os.path.basename(word) != "env"), None)


def installation_of(program: str) -> list[str]:
    """The program, and the libraries of the Python environment, Node.js package or runtime that it belongs to."""
    real = Path(program).resolve()
    found = [str(real)]
    found += [str(folder) for folder in real.parents if folder.name == "node_modules"]
    for path in (Path(program), real):
        prefix = path.parent.parent
        if path.parent.name == "bin" and ((prefix / "pyvenv.cfg").exists() or (prefix / "include").is_dir()):
            found += _parts(prefix)
    return found


def _parts(prefix: Path) -> list[str]:
    """Not the prefix itself, which may be a project or ~/.local."""
    return [str(prefix / name) for name in ("bin", "lib", "lib64", "ssl", "pyvenv.cfg")]
