"""The built-in agent: it asks the model, runs the tools that the model calls, and asks again.

The loop runs in our own process, so the key never enters the arena, and the model is told of no cap.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from math import fsum
from typing import TypeVar

from axibench.execution.agents.interface import Attempt, Price
from axibench.execution.agents.tools import Tools, open_tools
from axibench.execution.agents.trajectory import Trajectory
from axibench.execution.arena import Arena
from axibench.execution.endpoints import Endpoint, output_limit
from axibench.model.chat import EndpointError, Message, Reply, Role
from axibench.model.errors import AxibenchError
from axibench.model.session import Usage
from axibench.model.trial import Caps, Halt, RunCrashed

SYSTEM = "Do the user's task with the tools that you have. Nobody can answer a question. End with a short final answer."
REPLY_TOKENS = 4096  # enough for a command that writes a small file
_TICK = 0.05  # seconds between looks for an interrupt

T = TypeVar("T")


class Builtin:
    """One serves any number of runs at once."""

    def __init__(self, endpoint: Endpoint, price: Price) -> None:
        self.endpoint, self.price = endpoint, price

    def __call__(self, arena: Arena, prompt: str, instructions: str, caps: Caps) -> Attempt:
        loop = _Loop(self, arena, caps)
        try:
            with open_tools(arena, caps.seconds) as tools:
                return loop.attempt(tools, prompt, instructions)
        except AxibenchError as error:
            is_fatal = isinstance(error, EndpointError) and error.fatal
            message = f"{error.cause}. {error.fix}" if error.fix else error.cause
            raise RunCrashed(message, usd=loop.known_usd, is_fatal=is_fatal) from None


class _OutOfTimeError(Exception):
    pass


class _Loop:
    def __init__(self, agent: Builtin, arena: Arena, caps: Caps) -> None:
        self._endpoint, self._price = agent.endpoint, agent.price
        self._arena, self._caps = arena, caps
        self._deadline = time.monotonic() + caps.seconds
        self._replies: list[Reply] = []
        self._costs: list[float | None] = []  # of each reply

    @property
    def known_usd(self) -> float:
        return fsum(cost for cost in self._costs if cost is not None)

    def attempt(self, tools: Tools, prompt: str, instructions: str) -> Attempt:
        system = "\n\n".join(filter(None, [SYSTEM, instructions, *tools.instructions]))
        trajectory = Trajectory(self._endpoint.target.model, system, prompt)
        try:
            halt = self._converse(tools, [Message(Role.SYSTEM, system), Message(Role.USER, prompt)], trajectory)
        except _OutOfTimeError:
            self._arena.end_processes()
            halt = Halt.SECONDS
        return Attempt(
            answer=self._replies[-1].text if halt is Halt.ANSWERED else "",
            halt=halt,
            turns=len(self._replies),
            usd=None if None in self._costs else self.known_usd,
            usage=_total([reply.usage for reply in self._replies]),
            transcript=trajectory.text(),
        )

    def _converse(self, tools: Tools, messages: list[Message], trajectory: Trajectory) -> Halt:
        while True:
            reply = self._ask(tools, messages)
            trajectory.add_reply(reply)
            if not reply.calls:
                return Halt.ANSWERED
            if len(self._replies) >= self._caps.turns:
                return Halt.TURNS
            if self.known_usd >= self._caps.usd:
                return Halt.USD
            messages.append(reply.message)
            for call in reply.calls:
                result = self._in_time(partial(tools.answer, call))
                trajectory.add_result(result)
                messages.append(result)

    def _ask(self, tools: Tools, messages: list[Message]) -> Reply:
        # Only this run's own prefix is cached. With a shared one, the first run of a condition would pay for the rest.
        *earlier, last = messages
        cached = [*earlier, last._replace(cache=True)]
        limit = output_limit(self._endpoint.target, REPLY_TOKENS)
        reply = self._in_time(partial(self._endpoint.ask, cached, tools.offered, max_tokens=limit))
        self._replies.append(reply)
        self._costs.append(self._price(reply.usage) if reply.usage else None)
        return reply

    def _in_time(self, work: Callable[[], T]) -> T:
        """Does the work in another thread, which is left behind at the deadline or after Ctrl-C."""
        outcome: Future[T] = Future()

        def do() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:  # raised again by `result`
                outcome.set_exception(error)

        self._check_time()
        threading.Thread(target=do, daemon=True).start()
        while not wait([outcome], _TICK).done:
            self._check_time()
        return outcome.result()

    def _check_time(self) -> None:
        if self._arena.interrupted.is_set():
            raise RunCrashed("interrupted", usd=self.known_usd)
        if time.monotonic() >= self._deadline:
            raise _OutOfTimeError


def _total(usages: list[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage is not None]
    if len(known) < len(usages):
        return None
    return Usage(*map(sum, zip(*known, strict=True)))
