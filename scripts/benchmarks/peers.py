"""Other people's programs that axibench is timed against."""

import subprocess
from pathlib import Path

from benchmarks.timing import Argv


def installed(program: str, package: str, folder: Path) -> Path:
    """From this npm package, into the folder. One on PATH may be another release, or python-toon's `toon`."""
    install: Argv = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, package]
    subprocess.run(install, check=True)
    return folder / "node_modules/.bin" / program
