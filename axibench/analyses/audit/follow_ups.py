"""Plans the runs that a response calls for. Only a scenario with `run_hints` has any."""

from collections.abc import Iterator
from typing import NamedTuple

from axibench.analyses.audit.answers import CUT_MARK
from axibench.analyses.audit.hints import PLACEHOLDER, suggested, with_hints
from axibench.model.config import Scenario, ScenarioKind
from axibench.model.evidence import Evidence, Sample, Tool
from axibench.model.surface import changes_things

_CONFIRMING_FLAGS = frozenset({"--force", "--yes", "-y"})


class Plan(NamedTuple):
    origin: Sample
    scenario: Scenario
    words: tuple[str, ...]


def texts_in_full(seen: Evidence) -> Iterator[Plan]:
    for each in seen.of(ScenarioKind.DETAIL):
        scenario = _opted_in(each)
        if scenario and "--full" in each.text and CUT_MARK.search(each.text):
            yield Plan(each, scenario, (*each.words, "--full"))


def hints_to_run(seen: Evidence) -> Iterator[Plan]:
    for each in with_hints(seen):
        scenario = _opted_in(each)
        if scenario is None:
            continue
        for words in suggested(seen.tool, each):
            if any(map(PLACEHOLDER.search, words)):
                continue
            if scenario.allow_mutation or not _may_change_things(seen.tool, words):
                yield Plan(each, scenario, tuple(words))


def _opted_in(sample: Sample) -> Scenario | None:
    scenario = sample.scenario
    return scenario if scenario and scenario.command and scenario.run_hints else None


def _may_change_things(tool: Tool, words: list[str]) -> bool:
    command = tool.invoked_by(words).command
    if changes_things(command.path or ("", *words[:1]), summary=command.summary):
        return True
    # The empty last word keeps an operand such as `release` from being taken for the verb.
    return changes_things(("", *words, "")) or not _CONFIRMING_FLAGS.isdisjoint(words)
