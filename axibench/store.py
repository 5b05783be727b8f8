"""Every write to disk. A file is replaced whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress

from axibench.model.errors import AxibenchError, UsageError


def check_target(path: str, inputs: Iterable[str] = ()) -> None:
    """Refuses a path that cannot be written, or that was read for this result."""
    if os.path.exists(path) and any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
        raise UsageError(f"the output {path} is also an input", "Choose another output path")
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise AxibenchError(f"cannot write {path}: its folder does not exist", "Create it, or choose another path")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise AxibenchError(f"cannot write {path}: it is not a writable file", "Choose another path")


def write(path: str, content: str | bytes, inputs: Iterable[str] = ()) -> None:
    check_target(path, inputs)
    target = os.path.realpath(path)  # a link keeps pointing at its file
    draft = os.path.join(os.path.dirname(target), f".axibench-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise AxibenchError(f"cannot write {path}: {error.strerror}", "Choose another path") from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def is_folder(path: str) -> bool:
    """Whether a path is one, or is written as one."""
    return os.path.isdir(path) or not os.path.splitext(path)[1]


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise AxibenchError(f"cannot make the folder {path}: {error.strerror}", "Choose another path") from None
