"""Where one run of a trial takes place: its own workspace, home, tools and environment, and its confinement."""

from axibench.execution.arena.arena import Arena, open_arena
from axibench.execution.arena.layout import Layout, layout_of

__all__ = ["Arena", "Layout", "layout_of", "open_arena"]
