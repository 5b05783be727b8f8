"""The commands that a tool's hints suggest."""

import re
import shlex
from collections.abc import Iterator

from axibench.model.config import ScenarioKind
from axibench.model.evidence import Evidence, Sample, Tool

PLACEHOLDER = re.compile(r"<[^<>]*>|\.\.\.|…|^\[.*\]$")


def with_hints(seen: Evidence) -> list[Sample]:
    kinds = [kind for kind in ScenarioKind if kind is not ScenarioKind.HOOK]
    return [each for each in (*seen.of(*kinds), *seen.mistakes) if each.hints]


def suggested(tool: Tool, sample: Sample) -> Iterator[list[str]]:
    """The words after the tool's name, in each command that the hints suggest."""
    names = _names(tool)
    for hint in sample.hints:
        for line in re.findall(r"`([^`]+)`", hint) or [hint.removeprefix("Run ")]:
            try:
                program, *words = shlex.split(re.sub(r"<[^<>]*>", lambda holder: holder[0].replace(" ", "-"), line))
            except ValueError:  # an open quote, or no word at all
                continue
            if re.split(r"[/\\]", program)[-1].partition(".")[0] in names:
                yield words


def _names(tool: Tool) -> set[str]:
    """Hints call it what its usage line does, which need not be its file's name."""
    names = {tool.name.partition(".")[0]}
    if usage := re.search(r"(?i)usage:?\s+(?:\$ )?([\w-]+)", tool.root.page or ""):
        names.add(usage[1])
    return names
