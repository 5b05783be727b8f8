"""A payload -> the questions to ask about it, and the text that each format shows with each question."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench import formats as registry
from axibench.analyses.answerable import unanswerable
from axibench.api import options, sources
from axibench.api.encode import written
from axibench.cuts import Cuts
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Format
from axibench.generators.questions import draw
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.findings.quiz import Sheet
from axibench.model.payload import Payload
from axibench.model.questions import Question, Version
from axibench.model.runs import digest
from axibench.tokenizers.base import Tokenizer

FORMATS = ("json", "toon", "csv", "yaml")  # few, since each is paid for
QUESTIONS = 100  # enough to show a gap of about nine points
MOST_QUESTIONS = 20_000  # enough to show a gap of under one point


class Lineup(NamedTuple):
    formats: dict[str, Format | str]  # by name; the text as given has no Format
    baseline: str


class Wanted(NamedTuple):
    generated: int
    seed: int
    own: Sequence[Question]


class Page(NamedTuple):
    """The payload, or a version of it, in one format."""

    text: str
    tokens: int
    digest: str


Pages = dict[Version | None, dict[str, Page]]  # by version, then by format


def lineup_of(formats: Any, baseline: FormatSpec) -> Lineup:
    """The baseline is always in it."""
    specs = options.listed("formats", formats) or list(FORMATS)
    encoded = options.distinct(registry.resolve(spec) for spec in specs if spec != AS_GIVEN)
    named: dict[str, Format | str] = {form.name: form for form in encoded}
    if AS_GIVEN in (*specs, baseline):
        named[AS_GIVEN] = AS_GIVEN
    if isinstance(baseline, str) and baseline in named:
        return Lineup(named, baseline)
    reference = registry.resolve(baseline)
    return Lineup({reference.name: reference} | named, reference.name)


def prepare(whole: Payload, cuts: Cuts, lineup: Lineup, wanted: Wanted, tokenizer: Tokenizer) -> tuple[Sheet, Pages]:
    """The questions come from the whole payload, and the pages from what the cuts leave of it."""
    if whole.syntax == "text":
        fix = "Give structured output, such as JSON, or name its format with --read-as"
        raise AxibenchError(f"{whole.name} is plain text, which has no formats to compare", fix)
    shown = sources.narrowed(whole, None, cuts)
    generated = _generated(whole, wanted, with_versions=AS_GIVEN not in lineup.formats)
    questions = [*generated, *wanted.own]
    if not questions:
        raise AxibenchError(f"there is no question to ask about {whole.name}", "Add your own with --questions-file")
    lost = unanswerable(questions, whole.value, cuts) if cuts.steps() else []
    lost_ids = set(map(id, lost))  # a list for an answer makes a question unhashable
    asked = [each for each in questions if id(each) not in lost_ids]

    payloads: dict[Version | None, Payload] = {None: shown}
    for version in dict.fromkeys(each.version for each in asked if each.version):
        payloads[version] = Payload(shown.name, version.of(shown.value))
    pages: Pages = {version: {} for version in payloads}
    unsupported = {}
    for name, form in lineup.formats.items():
        try:
            texts = {version: written(payload, form) for version, payload in payloads.items()}
        except AxibenchError as error:
            if name == lineup.baseline or isinstance(error, UsageError):
                raise
            unsupported[name] = error.cause
            continue
        for which, text in texts.items():
            pages[which][name] = Page(text, tokenizer.count(text), digest(text))
    tokens = {name: page.tokens for name, page in pages[None].items()}
    return Sheet(asked, lost, wanted.generated - len(generated), tokens, lineup.baseline, unsupported), pages


def _generated(payload: Payload, wanted: Wanted, with_versions: bool) -> list[Question]:
    if with_versions:
        return draw(payload.value, wanted.generated, wanted.seed)
    # No shorter version of the text as given was ever printed, and every format must get the same questions.
    plenty = draw(payload.value, 2 * wanted.generated, wanted.seed)
    return [each for each in plenty if each.version is None][: wanted.generated]
