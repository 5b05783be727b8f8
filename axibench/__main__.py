"""The entry point: answers --version before anything else is imported, then hands over to the CLI."""

import gc
import os
import sys

from axibench import __version__
from axibench.cli import stdout


def main() -> None:
    try:
        status = _answer(sys.argv[1:])
    except stdout.WriteFailed as failure:
        status = stdout.report_failure(failure)
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def _answer(argv: list[str]) -> int:
    if argv in (["--version"], ["-V"], ["-v"]):
        stdout.write_line(__version__)
        return 0
    gc.disable()  # a run is short and makes few cycles; collecting would only rescan the payload
    if {"--", "audit", "check"}.isdisjoint(argv):  # no other program will inherit it
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy's idle threads spin on the other cores
    from axibench.cli.main import run

    return run(argv)


if __name__ == "__main__":
    main()
