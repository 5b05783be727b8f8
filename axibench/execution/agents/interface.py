"""What every agent takes, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple

from axibench.execution.arena import Arena
from axibench.model.session import Usage
from axibench.model.trial import Caps, Halt


class Attempt(NamedTuple):
    """An agent's work on one task, before it is graded."""

    answer: str
    halt: Halt
    turns: int | None = None  # requests to the model; None, here and below, where it is not known
    usd: float | None = None
    usage: Usage | None = None  # of all its requests
    transcript: str = ""  # the text of a log that `session` reads
    suffix: str = ".json"  # of the file for that text


Act = Callable[[Arena, str, str, Caps], Attempt]  # (arena, prompt, instructions, caps); it may raise `RunCrashed`
Price = Callable[[Usage], float | None]  # the dollars of one request, or None for a model without prices
