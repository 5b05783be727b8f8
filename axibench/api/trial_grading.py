"""Whether a run did its task: by the expected value, by a check command, or by both."""

from axibench.analyses.answers import mark
from axibench.execution.agents.interface import Attempt
from axibench.execution.arena import Arena
from axibench.model.questions import Mark
from axibench.model.run import Run
from axibench.model.traces import has_trace
from axibench.model.trial import Halt, RunCrashed, Task, Words

# Agents explain themselves, and a value inside an explanation cannot be marked. Every condition is told the same.
ANSWER_FORM = 'If you are asked a question, end your reply with a line of "Answer:" and the value alone.'
_PASSED, _FAILED = 0, 1  # exit codes, as `test`, `grep` and `diff` use them; any other is a crash
_QUOTED = 200  # characters of a broken command's last line


def set_up(arena: Arena, commands: tuple[Words, ...], timeout: float) -> None:
    for command in commands:
        run = arena.run_as_written(command, timeout)
        if run.stopped or run.exit_code:
            raise _crash("the set-up", run)


def succeeded(arena: Arena, task: Task, attempt: Attempt, timeout: float) -> bool:
    """A run that reached a cap has failed, whatever it had done by then."""
    if attempt.halt is not Halt.ANSWERED:
        return False
    if task.expect is not None:
        expected = task.expect if isinstance(task.expect, str) else list(task.expect)
        if mark(attempt.answer, expected, task.prompt) is not Mark.RIGHT:
            return False
    if not task.check:
        return True
    arena.end_processes()  # so that nothing of the agent's changes the workspace, or watches the check
    run = arena.run_as_written(task.check, timeout, stdin=attempt.answer.encode(errors="replace"))
    if run.stopped or run.exit_code not in (_PASSED, _FAILED) or _threw(run):
        raise _crash("the check", run)
    return run.exit_code == _PASSED


def _threw(run: Run) -> bool:
    """Python and Node.js exit with 1 on any exception. Of those, only a failed assertion is a verdict."""
    return run.exit_code == _FAILED and has_trace(run.stderr) and "AssertionError" not in run.stderr


def _crash(what: str, run: Run) -> RunCrashed:
    how = run.stopped.message if run.stopped else f"exited with {run.exit_code}"
    said = run.stderr.strip().rpartition("\n")[2][:_QUOTED]
    return RunCrashed(f"{what} {how}: {said}" if said else f"{what} {how}")
