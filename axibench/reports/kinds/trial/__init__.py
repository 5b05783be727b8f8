"""What a trial found, in words."""

from axibench.reports.kinds.trial.result import present

__all__ = ["present"]
