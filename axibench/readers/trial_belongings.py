"""The folders that a condition's tools plainly belong to, and so can read without being told."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from axibench.execution.arena.sight import interpreter_of, programs_in
from axibench.model.trial import Condition, Words

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".sh")  # run by an interpreter, so seldom executable


def with_belongings(
    conditions: Sequence[Condition], agent: Words, folder: str, checks: Iterable[str]
) -> tuple[Condition, ...]:
    """Only folders below the configuration's are added, and none that holds a check or what is another condition's.

    A `path` folder is no obstacle, since it is hidden from the other conditions wherever it lies.
    """
    root, secret = Path(folder).resolve(), {Path(each).resolve() for each in checks}
    on_a_path = {Path(each).resolve() for condition in conditions for each in condition.path}
    near: dict[str, set[Path]] = {}
    owned: dict[str, set[Path]] = {}
    for condition in conditions:
        programs = _programs(condition, agent)
        near[condition.name] = {each.resolve() for program in programs for each in _near(program)} - on_a_path
        exposed = {each for each in map(Path.resolve, programs) if each.parent not in on_a_path}
        owned[condition.name] = exposed | near[condition.name] | {Path(each).resolve() for each in condition.readable}

    anyones = {each for paths in owned.values() for each in paths}
    widened = []
    for condition in conditions:
        foreign = secret | (anyones - owned[condition.name])
        added = [each for each in near[condition.name] if _is_part_of(each, root) and not _holds_any(each, foreign)]
        widened.append(condition._replace(readable=(*condition.readable, *sorted(map(str, added)))))
    return tuple(widened)


def _programs(condition: Condition, agent: Words) -> set[Path]:
    """Not the data files that a command names, which may lie beside answers."""
    words = [*agent, *(word for server in condition.mcp for word in server.command)]
    named = [word for word in words if os.path.isabs(word) and (word.endswith(_SCRIPTS) or os.access(word, os.X_OK))]
    stocked = [each for folder in condition.path for each in programs_in(folder)]
    return {Path(each) for each in (*named, *stocked) if os.path.isfile(each)}


def _near(program: Path) -> Iterator[Path]:
    """Its real folder, the one above a `bin`, and the sources that its Python environment has installed in place."""
    folder = program.resolve().parent
    if not _is_environment(folder.parent):
        yield folder.parent if folder.name == "bin" else folder
    for python in (program, Path(interpreter_of(str(program)) or program)):
        if _is_environment(python.parent.parent):
            for listing in python.parent.parent.glob("lib/*/site-packages/*.pth"):
                lines = listing.read_text(encoding="utf-8", errors="replace").splitlines()
                yield from (Path(line) for line in lines if os.path.isabs(line) and os.path.isdir(line))


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists()


def _is_part_of(folder: Path, root: Path) -> bool:
    """Not a hidden folder: below a home folder, one such as .cargo holds credentials beside its `bin`."""
    return root in folder.parents and not any(part.startswith(".") for part in folder.relative_to(root).parts)


def _holds_any(folder: Path, paths: set[Path]) -> bool:
    return any(folder in each.parents for each in paths)
