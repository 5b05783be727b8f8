"""A Result as a picture: one module a kind of result, and one style for all."""

from axibench.reports.plots.drawing import available, draw

__all__ = ["available", "draw"]
