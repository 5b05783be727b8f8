"""The programs that a run finds by name, and the files that they need."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence

from axibench.execution import dash
from axibench.execution.arena.sight import installation_of, interpreter_of, programs_in

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class Toolbox:
    """The user's PATH is not passed on. What a tool needs from it, such as `node`, is lent one program at a time."""

    def __init__(self, folders: Sequence[str], lent: str, confined: bool) -> None:
        self._folders, self._lent = folders, lent
        self._avoids_dash = confined and dash.has_stand_in()
        system = _SYSTEM_PATH if os.name == "posix" else (os.path.join(os.environ["SYSTEMROOT"], "System32"),)
        self._own = os.pathsep.join([lent, *folders])
        self.path = os.pathsep.join([self._own, *system])

    def stock(self) -> list[str]:
        """Makes the condition's tools ready to run, and gives the paths that they have to read."""
        if self._avoids_dash and dash.is_dash("/bin/sh"):
            self._lend("sh", dash.STAND_IN)
        needed = list(self._folders)
        for folder in self._folders:
            for program in programs_in(folder):
                needed += self.admit(program)
                name, command = os.path.basename(program), self.command([program])
                if command != [program] and shutil.which(name, path=self._own) == program:
                    self._lend(name, command)
        return needed

    def command(self, argv: Sequence[str]) -> list[str]:
        """The words that run a program, which is given by its path."""
        return dash.avoided(argv) if self._avoids_dash else list(argv)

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
            self._lend(named, [interpreter])
        return [*needed, *installation_of(interpreter)]

    def _lend(self, name: str, command: Sequence[str]) -> None:
        """A script, since Python would not find its virtual environment through a link."""
        with open(os.path.join(self._lent, name), "w", encoding="utf-8") as file:
            file.write(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        os.chmod(file.name, 0o755)
