"""One step of a profile's what-if, on a value or on a text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from axibench.model.findings.profile import Step, StepLoss


class Edit(NamedTuple):
    """A step, and how to take it."""

    step: Step
    apply: Callable[[Any], Any]
    loss: StepLoss | None = None
    setting: str = ""
    asked: bool = False  # taken even where it saves nothing
    adds_data: bool = False  # so the format that suited the value may no longer suit it, or keep it
