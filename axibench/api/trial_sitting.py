"""Carries out the runs of a trial that are missing, under a budget."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from time import perf_counter

from axibench.api import trial_grading
from axibench.api.runs import Runs
from axibench.api.trial_order import Slot
from axibench.api.trial_transcripts import Transcripts
from axibench.execution import programs
from axibench.execution.agents.interface import Act
from axibench.execution.arena import Arena, layout_of, open_arena
from axibench.execution.runner import Progress
from axibench.model.errors import AxibenchError
from axibench.model.runs import Ending, Fact, Job, Limits, Outcome, Remedy, RunSummary
from axibench.model.secrets import known_secrets, mask_text
from axibench.model.trial import COUNTED, CUT_SHORT, AgentKind, Halt, Plan, RunCrashed, TrialRun
from axibench.readers.trial_runs import run_of

_KEPT_OF_AN_ANSWER = 2000  # characters at its end; the transcript has it all
_LEAST_CHECK_TIME = 30.0  # seconds, however short the agent's own cap is


class Sitting:
    """One invocation's share of a trial."""

    def __init__(self, plan: Plan, act: Act, transcripts: Transcripts, confined: bool) -> None:
        self._plan, self._act, self._transcripts, self._confined = plan, act, transcripts, confined
        self._secrets = known_secrets([], os.environ)
        self._is_interrupted = self._is_out_of_money = False
        self._remainder = 0.0  # of the budget, once that no longer covers a run's cap
        self._costs: list[float] = []  # of the runs so far

    def run(self, slots: Sequence[Slot], saved: Runs, limits: Limits, progress: Progress | None) -> RunSummary:
        """A command may or may not report its usage. Its first run shows whether a budget can hold it."""
        if self._plan.agent.kind is not AgentKind.COMMAND or limits.usd is None:
            return self._within(slots, saved, limits, progress)
        opener = next(each for each in slots if not saved.answered(each.key))
        first = self._within([opener], saved, limits, None)
        if first.ending is not Ending.FINISHED:
            return first
        is_silent = saved.answered(opener.key) and saved.outcomes[opener.key].usd is None
        left = None if is_silent else max(limits.usd - first.usd, 0.0)
        others = [each for each in slots if each is not opener]
        return _joined(first, self._within(others, saved, limits._replace(usd=left), progress))

    def _within(self, slots: Sequence[Slot], saved: Runs, limits: Limits, progress: Progress | None) -> RunSummary:
        """Each run holds its whole cap back from the budget. What is then left goes to one run at a time."""
        cap = self._plan.caps.usd
        held = 0.0 if limits.usd is None else cap
        jobs = [Job(each.key, partial(self._outcome, each, cap), held) for each in slots]
        first = saved.run(jobs, limits, progress, self._interrupt)
        if first.ending is not Ending.BUDGET or limits.usd is None or first.usd >= limits.usd:
            return first
        self._remainder = limits.usd - first.usd
        jobs = [Job(each.key, partial(self._outcome_on_the_remainder, each)) for each in slots]
        last = saved.run(jobs, limits._replace(concurrency=1, usd=self._remainder), progress, self._interrupt)
        if self._is_out_of_money and last.ending is not Ending.INTERRUPTED:
            last = last._replace(ending=Ending.BUDGET)
        return _joined(first, last)

    def _interrupt(self) -> None:
        self._is_interrupted = True
        programs.end_all()

    def _outcome_on_the_remainder(self, slot: Slot) -> Outcome:
        if self._remainder < max(self._costs, default=0.0):  # it might be paid for and never graded
            self._is_out_of_money = True
            return _cut_short(slot, 0.0, "the budget ran out")
        cap = min(self._remainder, self._plan.caps.usd)
        outcome = self._outcome(slot, cap)
        if outcome.usd is None and outcome.error is None:  # as the runner does, assume the worst
            self._remainder -= cap
        self._remainder -= outcome.usd or 0.0
        if outcome.facts.get("halt") == Halt.USD and cap < self._plan.caps.usd:
            self._is_out_of_money = True
            return _cut_short(slot, outcome.usd, "the budget ran out")
        return outcome

    def _outcome(self, slot: Slot, usd_cap: float) -> Outcome:
        try:
            with open_arena(layout_of(self._plan, slot.condition, slot.task, self._confined)) as arena:
                if self._is_interrupted:  # while the arena was being made
                    arena.interrupt()
                outcome = self._attempt(slot, arena, usd_cap)
        except RunCrashed as crash:
            outcome = self._error(slot, crash)
        except AxibenchError as error:
            outcome = self._error(slot, RunCrashed(str(error)))
        self._costs.append(outcome.usd or 0.0)
        if self._is_interrupted:  # its commands were killed, so its grade would mean nothing
            return _cut_short(slot, outcome.usd, "interrupted")
        return outcome

    def _attempt(self, slot: Slot, arena: Arena, usd_cap: float) -> Outcome:
        caps = self._plan.caps._replace(usd=usd_cap)
        timeout = max(caps.seconds, _LEAST_CHECK_TIME)
        trial_grading.set_up(arena, slot.condition.setup, timeout)
        by_the_set_up = _events(arena)
        started = perf_counter()
        attempt = self._act(arena, slot.task.prompt, self._instructions(slot), caps)
        seconds = perf_counter() - started
        events = _events(arena) - by_the_set_up
        try:
            success = trial_grading.succeeded(arena, slot.task, attempt, timeout)
        except RunCrashed as crash:
            raise RunCrashed(str(crash), usd=attempt.usd) from None
        facts = _place(slot) | {"success": success, "turns": attempt.turns, "seconds": round(seconds, 3)}
        facts |= {COUNTED + name: events[name] for name in self._plan.counters}
        facts |= {"halt": attempt.halt.value, "model": self._plan.agent.model, "baseline": self._plan.baseline}
        facts["answer"] = mask_text(attempt.answer, self._secrets)[-_KEPT_OF_AN_ANSWER:]
        is_cut_short = self._is_interrupted or (attempt.halt is Halt.USD and usd_cap < self._plan.caps.usd)
        if attempt.transcript and not is_cut_short:
            facts["transcript"] = self._transcripts.keep(slot, attempt.transcript, attempt.suffix)
        return Outcome(facts, attempt.usd)

    def _instructions(self, slot: Slot) -> str:
        if slot.task.expect is None or self._plan.agent.kind is AgentKind.COMMAND:
            return slot.condition.instructions
        return f"{slot.condition.instructions}\n\n{trial_grading.ANSWER_FORM}".lstrip()

    def _error(self, slot: Slot, crash: RunCrashed) -> Outcome:
        remedy = Remedy.STOP if crash.is_fatal else Remedy.RETRY
        return Outcome(_place(slot), crash.usd, mask_text(str(crash), self._secrets), remedy)


def runs_of(slots: Sequence[Slot], outcomes: Mapping[str, Outcome]) -> Iterator[TrialRun]:
    for slot in slots:
        outcome = outcomes.get(slot.key)
        if outcome is not None and not outcome.facts.get(CUT_SHORT):
            yield run_of({**outcome.facts, "usd": outcome.usd, "error": outcome.error})


def _joined(first: RunSummary, last: RunSummary) -> RunSummary:
    return last._replace(
        answered=first.answered + last.answered,
        requests=first.requests + last.requests,
        usd=first.usd + last.usd,
        error=last.error or first.error,
    )


def _place(slot: Slot) -> dict[str, Fact]:
    return {"task": slot.task.name, "condition": slot.condition.name, "repeat": slot.repeat}


def _cut_short(slot: Slot, usd: float | None, why: str) -> Outcome:
    return Outcome(_place(slot) | {CUT_SHORT: True}, usd, why, Remedy.STOP)


def _events(arena: Arena) -> Counter[str]:
    try:
        with open(arena.counters, encoding="utf-8", errors="replace") as file:
            return Counter(line.strip() for line in file)
    except OSError:  # an unconfined agent can remove it
        return Counter()
