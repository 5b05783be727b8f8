"""What kind of answer a response is."""

import re

from axibench.model.evidence import Probe, Sample, Tool
from axibench.model.run import Stop
from axibench.model.text import without_colour

CUT_MARK = re.compile(r"(?i)[(\[.…]\s*truncated|\btruncated[,:)\]]|(?:…|\.\.\.)\s*[(\[]\+?[\d,]+ ")
SHOWN_OF = re.compile(r"\b(?P<shown>\d+) of (?P<total>\d+)\b")


def opens_with_usage(sample: Sample) -> bool:
    return bool(re.match(r"(?i)\s*usage:", sample.text))


def is_help(sample: Sample, tool: Tool) -> bool:
    """Whether most of its lines are those of the root help page, or it opens as such a page does."""
    shown = set(filter(str.strip, sample.text.splitlines()))
    on_page = shown & set(without_colour(tool.root.page or "").splitlines())
    return len(on_page) > len(shown) / 2 or opens_with_usage(sample)


def was_hindered(probe: Sample, tool: Tool) -> bool:
    if probe.run.stopped and probe.run.stopped.reason is Stop.UNCONFINABLE:
        return True
    return probe.run.denied is not None and not _answered(probe, tool)


def _answered(probe: Sample, tool: Tool) -> bool:
    """Whether the tool got as far as an answer, whatever it was denied on the way, such as an update check."""
    run = probe.run
    if run.stopped:
        return False
    if probe.kind is Probe.VERSION and run.exit_code == 0 and run.stdout.strip():
        return True
    if run.quotes_a_denial:
        return bool(re.search(r"(?im)^\s*usage:", run.output))
    return is_help(probe, tool) or (bool(probe.words) and probe.words[-1] in run.output)
