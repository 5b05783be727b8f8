"""Every write to standard output. It either delivers the whole text or raises."""

import os
import sys


class WriteFailed(Exception):
    """Standard output did not take the whole text."""


def write(text: str) -> None:
    """Through a buffer of its own: under PYTHONUNBUFFERED, `sys.stdout` drops the rest of a short write in silence."""
    if sys.stdout is not sys.__stdout__:  # the calling program has put its own stream there
        sys.stdout.write(text)
        return
    if sys.stdout is None:
        raise WriteFailed("it is closed")
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(text.encode("utf-8", "backslashreplace"))
    except BrokenPipeError:
        pass  # the reader has what it wanted, as with `| head`
    except OSError as error:
        raise WriteFailed(os.strerror(error.errno) if error.errno else str(error)) from None


def write_line(text: str) -> None:
    write(text + "\n")


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def report_failure(failure: WriteFailed) -> int:
    """Says so on standard error, the only place left, and gives the exit code."""
    message = f"error: cannot write to standard output: {failure}\nhelp: Free some space, or write it elsewhere\n"
    try:  # noqa: SIM105 - importing contextlib would slow --version
        os.write(2, message.encode())
    except OSError:
        pass
    return 1
