"""The entry point: answers --version before anything else is imported, then hands over to the CLI."""

import sys


def main() -> None:
    if sys.argv[1:] in (["--version"], ["-V"], ["-v"]):
        from axibench import __version__

        print(__version__)
        return
    import gc

    gc.disable()  # a run is short and makes few cycles; collecting would only rescan the payload
    if {"--", "audit", "check"}.isdisjoint(sys.argv):  # no other program will inherit it
        import os

        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy's idle threads spin on the other cores
    from axibench.cli.main import run

    status = run(sys.argv[1:])
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


if __name__ == "__main__":
    main()
