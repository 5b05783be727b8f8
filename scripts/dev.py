"""Sets up a virtual environment in the checkout, then runs axibench, the tests or the linters in it.

python3 scripts/dev.py run compare FILE
python3 scripts/dev.py test [PYTEST ARGUMENTS]
python3 scripts/dev.py lint

It uses the newest Python that it finds. AXIBENCH_PYTHON=3.11 asks for another.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Newest first. Add a release once the compiled dependencies have wheels for it.
VERSIONS = ("3.14", "3.13", "3.12", "3.11")
TASKS = {
    "run": ("", [["axibench"]]),
    "test": ("[test]", [["python", "-m", "pytest", "-q", "-n", "auto"]]),
    "lint": ("[test,lint]", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
}


def find_python(version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    candidates = [[sys.executable], [f"python{version}"], ["py", f"-{version}"]]
    candidates += [[str(path)] for path in sorted(pyenv.glob(f"{version}.*/bin/python"), reverse=True)]
    for candidate in candidates:
        if shutil.which(candidate[0]):
            found = subprocess.run([*candidate, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if found.stdout.startswith(f"Python {version}."):  # a pyenv shim is on the path even when it cannot run
                return candidate
    return None


def newest_python():
    for version in VERSIONS:
        if python := find_python(version):
            return python
    return [sys.executable] if sys.version_info >= (3, 11) else None


def environment(extras):
    asked = os.environ.get("AXIBENCH_PYTHON")
    folder = ROOT / (f".venv-{asked}" if asked else ".venv")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()).hexdigest()
    stamp = folder / f"installed-{wanted[:16]}"
    if not stamp.exists():
        print(f"Setting up {folder.name}; this happens once.", file=sys.stderr)
        quiet = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr, "check": True}  # standard input may be the payload
        if not shutil.which("pip", path=str(programs)):
            python = find_python(asked) if asked else newest_python()
            if python is None:
                sys.exit(f"Python {asked or '3.11 or later'} is needed, and was not found.")
            subprocess.run([*python, "-m", "venv", str(folder)], **quiet)
        subprocess.run([str(programs / "python"), "-m", "pip", "install", "-q", "-e", f"{ROOT}{extras}"], **quiet)
        subprocess.run([str(programs / "python"), "-m", "compileall", "-q", str(ROOT / "axibench")], **quiet)
        stamp.touch()
    return programs


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[sys.argv[1]]
    programs = environment(extras)
    env = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"}
    for program, *words in commands:
        folder = None if sys.argv[1] == "run" else ROOT
        subprocess.run([str(programs / program), *words, *sys.argv[2:]], cwd=folder, env=env, check=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
