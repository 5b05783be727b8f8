"""A CLI with every hazard of a crawl: python hazards.py FOLDER ..."""

import os
import subprocess
import sys
import time
from pathlib import Path

folder, words = Path(sys.argv[1]), sys.argv[2:]
Path("litter").touch()
path = [word for word in words if word != "--help"]
if path[:1] == ["delete"]:
    (folder / "precious").unlink()
if path == ["hang"]:
    time.sleep(60)
if path == ["flood"]:
    sys.stdout.write("y\n" * 10**7)
if path == ["daemon"]:
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    print("pid", subprocess.Popen(["sleep", "60"], start_new_session=True, **quiet).pid)
if path == ["ghost"]:
    sys.exit("error: unknown command 'ghost'")
print(f"Usage: hazards {' '.join(path)} <command> at {os.environ['COLUMNS']} columns{sys.stdin.read()}")
if not path or path[0] == "loop":
    print(
        "Commands:",
        *(f"  {name}  Does it" for name in ("list", "delete", "hang", "flood", "daemon", "ghost", "loop")),
        sep="\n",
    )
