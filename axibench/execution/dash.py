"""Keeps dash, which is `/bin/sh` on Debian and Ubuntu, away from sandlock's supervisor.

It holds up some system calls while it inspects them, and a child that ends meanwhile interrupts the call. dash
does not try it again, so its pipelines fail or hang at random (multikernel/sandlock#235). bash does try again.
"""

import os
import shutil
from collections.abc import Sequence

from axibench.execution.programs import shebang

STAND_IN = ("/bin/bash", "--posix", "-O", "xpg_echo")  # bash, behaving as dash does


def has_stand_in() -> bool:
    return os.path.exists(STAND_IN[0])


def is_dash(program: str) -> bool:
    return os.path.isabs(program) and os.path.basename(os.path.realpath(program)) == "dash"


def avoided(argv: Sequence[str]) -> list[str]:
    """The same command, run by bash wherever dash would have run it. The program is given by its path."""
    if not has_stand_in() or not os.access(argv[0], os.X_OK):
        return list(argv)
    if is_dash(argv[0]):
        return [*STAND_IN, *argv[1:]]
    interpreter, *options = shebang(argv[0]) or [""]
    if os.path.basename(interpreter) == "env" and options:
        interpreter = shutil.which(options.pop(0)) or ""
    return [*STAND_IN, *options, *argv] if is_dash(interpreter) else list(argv)
