"""What to say of runs that were read from a file, with no configuration."""

from collections.abc import Sequence

from axibench.model.text import plural


def opening(path: str, models: Sequence[str]) -> dict[str, str]:
    lines = {"runs": path}
    if models:
        lines["model"] = ", ".join(models)
    return lines


def cautions(copies: int, replaced: int, models: Sequence[str]) -> list[str]:
    lines = []
    if copies:
        lines.append(f"left out {plural(copies, 'duplicate line')}, so that each run counts once")
    if replaced:
        lines.append(
            f"left out {plural(replaced, 'run')} that a changed configuration ran again. "
            "Give the configuration too, to be sure of only its runs"
        )
    if len(models) > 1:
        lines.append("the runs name several models, so a difference may be the model's and not the interface's")
    return lines
