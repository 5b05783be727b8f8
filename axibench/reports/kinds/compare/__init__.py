"""A comparison of formats, in tables and words."""

from axibench.reports.kinds.compare.result import present

__all__ = ["present"]
