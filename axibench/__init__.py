"""What a CLI costs an AI agent, why, and what to change. Each public name loads on first use."""

__version__ = "0.2.0"

TYPE_CHECKING = False  # `import typing` alone would slow `--version` by a third
if TYPE_CHECKING:
    from axibench.api.audit import audit as audit
    from axibench.api.check import check as check
    from axibench.api.compare import compare as compare
    from axibench.api.count import count as count
    from axibench.api.disclosure import disclosure as disclosure
    from axibench.api.encode import encode as encode
    from axibench.api.generate import generate as generate
    from axibench.api.profile import profile as profile
    from axibench.api.quiz import quiz as quiz
    from axibench.api.report import Report as Report
    from axibench.api.report import report as report
    from axibench.api.session import session as session
    from axibench.api.trial import trial as trial
    from axibench.claims import study as study
    from axibench.formats import custom_format as custom_format
    from axibench.model.errors import AxibenchError as AxibenchError
    from axibench.model.errors import UsageError as UsageError

_IN_API = (
    "audit",
    "check",
    "compare",
    "count",
    "disclosure",
    "encode",
    "generate",
    "profile",
    "quiz",
    "session",
    "trial",
)
_HOMES = {
    **{name: f"api.{name}" for name in _IN_API},
    **dict.fromkeys(("Report", "report"), "api.report"),
    **dict.fromkeys(("AxibenchError", "UsageError"), "model.errors"),
    "custom_format": "formats",
    "study": "claims",
}
_MEASURING = ("audit", "check", "compare", "count", "disclosure", "profile", "quiz", "session", "study", "trial")
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'axibench' has no attribute {name!r}")
    from importlib import import_module

    from axibench.model import engines

    value = getattr(import_module(f"axibench.{_HOMES[name]}"), name)
    if name in _MEASURING:
        value = engines.recording()(value)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
