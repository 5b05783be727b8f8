"""Seeded questions about any payload, with answers computed from its value."""

from axibench.generators.questions.drawing import draw

__all__ = ["draw"]
