"""Opens the board through the interface that it was made for."""

import sys

from . import axi, cli, server, store
from .board import Interface, Refused

STYLES = {Interface.JSON: cli.Style, Interface.AXI: axi.Axi, Interface.FOLDED: axi.Folded, Interface.PRUNED: axi.Pruned}


def _interface() -> Interface:
    try:
        return store.load(store.find()).interface
    except Refused:  # help needs no board, and any other command will say what is wrong
        return Interface.AXI


def main(words: list[str]) -> int:
    interface = _interface()
    if interface is not Interface.MCP:
        return cli.main(STYLES[interface](), words)
    if words != ["serve"]:
        print("error: this board opens only through the tracker's MCP tools", file=sys.stderr)
        return cli.MISUSED
    server.serve()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
