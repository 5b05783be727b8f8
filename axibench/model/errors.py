"""The errors a user can meet. Each names its cause and, where there is one, its fix."""

from collections.abc import Iterable


class AxibenchError(Exception):
    """The work could not be done. The CLI prints it and exits 1."""

    exit_code = 1

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}. {self.fix}" if self.fix else self.cause

    def about(self, subject: str) -> "AxibenchError":
        """The same error, saying which input it concerns."""
        return type(self)(f"{subject}: {self.cause}", self.fix)


class UsageError(AxibenchError):
    """The request itself is wrong. The CLI exits 2."""

    exit_code = 2


class NotStructured(AxibenchError):
    """The text is prose, a log or a padded table: it can be counted and profiled, but holds no value."""


class BrokenToon(AxibenchError):
    """The text is meant as TOON, and does not decode."""


class MiscountedToon(BrokenToon):
    """An array's `[N]` is not the number of items that follow it."""


class RunTooLong(AxibenchError):
    """A text has an unbroken run that its tokenizer cannot afford."""


class Unsupported(AxibenchError):
    """A format cannot hold this payload."""


class UnreadableLog(Exception):
    """A log of a known kind cannot be measured. `session` names the file, and reads the others."""

    def __init__(self, name: str, why: str) -> None:
        """`name` is the harness's or the form's. `why` is a clause, such as "it holds no tool results"."""
        super().__init__(name, why)
        self.name = name
        self.why = why

    def __str__(self) -> str:
        return f"{self.name}: {self.why}"


class LossWarning(UserWarning):
    """The text was written, but without something that its source had."""


def unknown(what: str, name: str, choices: Iterable[str]) -> UsageError:
    return UsageError(f"unknown {what} '{name}'", f"Choose from: {', '.join(choices)}")


def missing_extra(what: str, extra: str) -> AxibenchError:
    """Once axibench is installed, from a wheel or a URL too, pip finds the extra's packages by that name."""
    fix = f"Run `pip install 'axibench[{extra}]'` in the environment where axibench is installed"
    return AxibenchError(f"{what} needs the {extra} extra", fix)
