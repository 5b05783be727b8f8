"""Every write to disk. A file is replaced whole or not at all, or else it grows a line at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from axibench.model.errors import AxibenchError, UsageError

_PRIVATE_FOLDER, _PRIVATE_FILE, _GROUP_AND_OTHERS = 0o700, 0o600, 0o077
_BLOCK = 4096  # bytes that even a tiny file takes on most disks


def check_target(path: str, inputs: Iterable[str] = ()) -> None:
    """Refuses a path that cannot be written, or that was read for this result."""
    if os.path.exists(path) and any(_is_or_holds(each, path) for each in inputs):
        raise UsageError(f"the output {path} is also an input", "Choose another output path")
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise AxibenchError(f"cannot write {path}: its folder does not exist", "Create it, or choose another path")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise AxibenchError(f"cannot write {path}: it is not a writable file", "Choose another path")


def _is_or_holds(given: str, path: str) -> bool:
    """A command may read any file in a folder that it is given. Outputs go to the current one, so that is left out."""
    if not os.path.isdir(given):
        return os.path.exists(given) and os.path.samefile(path, given)
    folder = os.path.join(os.path.realpath(given), "")
    return os.path.realpath(path).startswith(folder) and not os.path.join(os.getcwd(), "").startswith(folder)


def write(path: str, content: str | bytes, inputs: Iterable[str] = ()) -> None:
    check_target(path, inputs)
    target = os.path.realpath(path)  # a link keeps pointing at its file
    draft = _draft_beside(target)
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with suppress(OSError):
            os.remove(draft)


@contextmanager
def appending(path: str) -> Iterator[Callable[[bytes], None]]:
    """A function that adds a line to a UTF-8 file, which only this user can read if it is new.

    Each line is one write at the file's end. So it outlives a kill, and does not mix with another process's lines.
    """
    try:
        file = open(path, "a+b", buffering=0, opener=_open_private)  # noqa: SIM115  # closed below
    except OSError as error:
        raise _unwritable(path, error) from None

    def append(line: bytes) -> None:
        try:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # the last line was cut short, or saved without its end
                line = b"\n" + line
            line += b"\n"
            while line:  # a disk that fills up takes a part, and reports the error on the next write
                line = line[file.write(line) :]
        except OSError as error:
            raise _unwritable(path, error) from None

    with file:
        from json import detect_encoding

        file.seek(0)
        if detect_encoding(file.read(4)) not in ("utf-8", "utf-8-sig"):
            raise AxibenchError(f"cannot add to {path}: it is not UTF-8", "Save it as UTF-8")
        yield append
        with suppress(OSError):  # some file systems cannot, and the lines are written all the same
            os.fsync(file.fileno())


def is_folder(path: str) -> bool:
    """Whether a path is one, or is written as one."""
    return os.path.isdir(path) or not os.path.splitext(path)[1]


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise AxibenchError(f"cannot make the folder {path}: {error.strerror}", "Choose another path") from None


def claim_private_folder(path: str) -> bool:
    """Makes it if need be. False unless it now belongs to this user, and is closed to all others."""
    try:
        os.makedirs(path, _PRIVATE_FOLDER, exist_ok=True)
        if os.name == "posix":  # Windows closes a user's local folders by other means
            found = os.stat(path)
            if found.st_uid != os.geteuid():
                return False
            if found.st_mode & _GROUP_AND_OTHERS:
                os.chmod(path, _PRIVATE_FOLDER)
    except OSError:
        return False
    return True


def write_private(path: str, content: bytes) -> None:
    """Raises OSError. It does not wait for the disk, so it suits only a file whose damage can be seen and repaired."""
    draft = _draft_beside(path)
    try:
        with open(draft, "xb", opener=_open_private) as file:
            file.write(content)
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.remove(draft)


def trim_folder(path: str, limit: int) -> None:
    """Removes the files that were used longest ago, until the rest take at most `limit` bytes."""
    files = {}
    with suppress(OSError), os.scandir(path) as entries:
        for entry in entries:
            with suppress(OSError):  # another run may have removed it
                files[entry.path] = entry.stat(follow_symlinks=False)
    total = 0
    for file in sorted(files, key=lambda file: -max(files[file].st_atime, files[file].st_mtime)):
        total += max(files[file].st_size, _BLOCK)
        if total > limit:
            with suppress(OSError):
                os.remove(file)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, _PRIVATE_FILE)


def _unwritable(path: str, error: OSError) -> AxibenchError:
    return AxibenchError(f"cannot write {path}: {error.strerror}", "Choose another path")


def _draft_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".axibench-{os.urandom(6).hex()}.tmp")
