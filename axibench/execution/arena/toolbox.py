"""The programs that a run finds by name, and the files that they need."""

import os
import shutil
import sys
from collections.abc import Sequence

from axibench.execution.arena.sight import installation_of, interpreter_of

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class Toolbox:
    """The user's PATH is not passed on. What a tool needs from it, such as `node`, is lent one program at a time."""

    def __init__(self, folders: Sequence[str], lent: str) -> None:
        self._lent = lent
        system = _SYSTEM_PATH if os.name == "posix" else (os.path.join(os.environ["SYSTEMROOT"], "System32"),)
        self._own = os.pathsep.join([*folders, lent])
        self.path = os.pathsep.join([self._own, *system])

    def locate(self, program: str) -> str:
        """A program that the configuration names: the condition's own, or else the one that the user would get."""
        if os.path.dirname(program):
            return program
        if found := shutil.which(program, path=self._own):
            return found
        if program in ("python", "python3"):  # the user's may be a version manager's shim, which needs their home
            return sys.executable
        return os.path.abspath(found) if (found := shutil.which(program)) else program

    def admit(self, program: str) -> list[str]:
        """Lends the program its interpreter, and gives the paths that the two have to read."""
        needed = installation_of(program)
        named = interpreter_of(program)
        if named is None:
            return needed
        interpreter = self.locate(named)
        if not os.path.isabs(interpreter):
            return needed
        if not os.path.dirname(named) and shutil.which(named, path=self._own) is None:
            self._lend(named, interpreter)
        return [*needed, *installation_of(interpreter)]

    def _lend(self, name: str, program: str) -> None:
        """A script, since Python would not find its virtual environment through a link."""
        import shlex

        with open(os.path.join(self._lent, name), "w", encoding="utf-8") as file:
            file.write(f'#!/bin/sh\nexec {shlex.quote(program)} "$@"\n')
        os.chmod(file.name, 0o755)
