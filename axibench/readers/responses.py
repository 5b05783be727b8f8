"""What an audited tool printed -> a Sample."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from axibench.formats import toon
from axibench.formats.recognise import parse
from axibench.formats.registry import WRITTEN, reader_named
from axibench.model.config import Scenario
from axibench.model.errors import AxibenchError, BrokenToon, MiscountedToon
from axibench.model.evidence import HintBlock, Sample, SampleKind, Syntax, ToonFault
from axibench.model.run import Run
from axibench.model.secrets import mask_words
from axibench.model.text import without_colour


def sample_of(
    kind: SampleKind, program: str, words: Sequence[str], run: Run, scenario: Scenario | None = None
) -> Sample:
    text = without_colour(run.printed).replace("\r\n", "\n")
    value, syntax, toon_fault = None, Syntax(), None
    try:
        if text.strip():
            parsed = parse(text, read_as=scenario.read_as if scenario else None)
            value, syntax = parsed.value, _syntax(parsed.syntax)
    except BrokenToon as error:
        toon_fault = ToonFault(error.cause, miscounted=isinstance(error, MiscountedToon))
    except AxibenchError:
        pass  # it is judged as text
    blocks = list(re.finditer(toon.HINT_BLOCK, text))
    return Sample(
        kind=kind,
        command=scenario.file if scenario and scenario.file else shlex.join(mask_words([program, *words])),
        words=tuple(words),
        run=run,
        scenario=scenario,
        text=text,
        body=re.sub(toon.HINT_BLOCK, "", text),
        value=value,
        syntax=syntax,
        toon_fault=toon_fault,
        hints=_hints(value, blocks),
        hint_blocks=tuple(HintBlock(int(block[1]), len(toon.hints_of(block))) for block in blocks),
    )


def _syntax(name: str) -> Syntax:
    reader = reader_named(name)
    return Syntax(
        name,
        is_toon=reader in toon.READERS,
        has_headings=reader.has_headings,
        is_written=name in WRITTEN,
        qualifiers=reader.qualifiers,
    )


def _hints(value: Any, blocks: list[re.Match[str]]) -> tuple[str, ...]:
    given = value.get("help") if type(value) is dict else None
    if given is None:
        return tuple(hint for block in blocks for hint in toon.hints_of(block))
    items = given if type(given) is list else [given]
    return tuple(each for each in items if type(each) is str)
