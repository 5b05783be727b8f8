"""What a quiz would cost, and what it found, in words."""

from axibench.reports.kinds.quiz.plan import present_plan
from axibench.reports.kinds.quiz.result import present
from axibench.reports.kinds.quiz.sheet import Setting

__all__ = ["Setting", "present", "present_plan"]
