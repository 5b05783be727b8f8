"""Opens the board through the interface that it was made for."""

import sys

from . import axi, cli, server, store
from .board import Interface, Refused

STYLES = {Interface.JSON: cli.Style, Interface.AXI: axi.Axi, Interface.FOLDED: axi.Folded, Interface.PRUNED: axi.Pruned}


def main(words: list[str]) -> int:
    try:
        folder = store.find()
        interface = store.load(folder).interface
    except Refused as error:
        print(f"error: {error}", file=sys.stderr)
        return cli.REFUSED
    if interface is not Interface.MCP:
        return cli.main(STYLES[interface](folder), words)
    if words != ["serve"]:
        print("error: this board opens only through the tracker's MCP tools", file=sys.stderr)
        return cli.MISUSED
    server.serve(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
