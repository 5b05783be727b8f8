"""Passes texts through the user's own filter: a command, or a function."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from axibench.model.errors import AxibenchError, UsageError
from axibench.model.run import Filtered, Stop
from axibench.model.secrets import mask_words

_FIXES = {
    Stop.MISSING: "It is run without a shell; for a pipeline, use sh -c '...'",
    Stop.TIMED_OUT: "It must read standard input to its end and then exit; --timeout allows more time",
    Stop.TOO_MUCH_OUTPUT: "It must print what it makes of standard input, and then exit",
}


class CommandFilter(NamedTuple):
    """Run as the user wrote it, once for each text, with the text on standard input."""

    argv: tuple[str, ...]
    timeout: float

    def filter_all(self, texts: Sequence[str]) -> Iterator[Filtered]:
        from concurrent.futures import ThreadPoolExecutor

        from axibench.execution import programs, workers

        threads = ThreadPoolExecutor(workers.cores())
        try:
            yield from threads.map(self._filter, texts)
        except KeyboardInterrupt:
            threads.shutdown(wait=False, cancel_futures=True)
            programs.end_all()
            raise
        finally:
            threads.shutdown(cancel_futures=True)

    def _filter(self, text: str) -> Filtered:
        from axibench.execution import programs

        run = programs.run(self.argv, self.timeout, stdin=text.encode(errors="replace"))
        if run.stopped:  # it would most likely do the same for each of thousands of results
            cause = f"the filter {mask_words(self.argv)[0]} {run.stopped.message}"
            raise AxibenchError(cause, _FIXES[run.stopped.reason])
        if run.exit_code:
            return Filtered(failure=f"exit code {run.exit_code}")
        return Filtered(run.stdout)


class FunctionFilter(NamedTuple):
    """Called for one text at a time, since it may not be safe in threads."""

    function: Callable[[str], str]

    def filter_all(self, texts: Sequence[str]) -> Iterator[Filtered]:
        return map(self._filter, texts)

    def _filter(self, text: str) -> Filtered:
        try:
            filtered: object = self.function(text)
        except Exception as error:  # its message may quote the text, so only its kind is kept
            return Filtered(failure=type(error).__name__)
        if not isinstance(filtered, str):
            raise UsageError(f"the filter returned {type(filtered).__name__}, not text", "Have it return a str")
        return Filtered(filtered)
