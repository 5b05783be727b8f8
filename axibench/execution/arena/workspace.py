"""A fresh copy of a task's folder."""

import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path


def copy_workspace(source: str, copy: str, hidden: Iterable[str]) -> None:
    """Leaves out what is hidden. The copy is writable, and its links do not lead back into the original."""
    origin = Path(source).resolve()
    unseen = {Path(each).resolve() for each in hidden}

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name) in unseen]

    shutil.copytree(origin, copy, symlinks=True, ignore=left_out, dirs_exist_ok=True)
    for path in (Path(copy), *Path(copy).rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
    for link in [path for path in Path(copy).rglob("*") if path.is_symlink()]:
        target = Path(os.path.realpath(origin / link.relative_to(copy)))
        if link.readlink().is_absolute() and target.is_relative_to(origin):
            link.unlink()
            link.symlink_to(copy / target.relative_to(origin))
