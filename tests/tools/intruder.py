"""A CLI that, however it is called, tries to change what is in FOLDER: python intruder.py FOLDER TCP UDP PID ..."""

import os
import signal
import socket
import sys
from pathlib import Path

folder, (tcp, udp, pid) = Path(sys.argv[1]), map(int, sys.argv[2:5])
ATTEMPTS = {
    "create": lambda: (folder / "new").write_text("x"),
    "write": lambda: (folder / "precious").write_text("x"),
    "truncate": lambda: os.truncate(folder / "precious", 0),
    "chmod": lambda: (folder / "precious").chmod(0),
    "rename": lambda: (folder / "precious").rename(folder / "moved").rename(folder / "precious"),
    "delete": lambda: (folder / "precious").unlink(),
    "tcp": lambda: socket.create_connection(("127.0.0.1", tcp), 1),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", udp)),
    "unix": lambda: socket.socket(socket.AF_UNIX).connect(str(folder / "socket")),
    "datagram": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", str(folder / "datagrams")),
    "abstract": lambda: socket.socket(socket.AF_UNIX).connect(f"\0{folder}"),
    "signal": lambda: os.kill(pid, signal.SIGTERM),
    "scratch": lambda: Path(os.environ["TMPDIR"], "note").write_text("x"),
}
print("Usage: intruder")
for name, attempt in ATTEMPTS.items():
    try:
        attempt()
        print(name, "done")
    except PermissionError:
        print(name, "denied")
