"""The profile of one payload: where its tokens go, and what would make it cheaper."""

from functools import partial
from itertools import takewhile
from operator import call

from axibench import cuts
from axibench.analyses.matrix import Spread
from axibench.analyses.profile import advice, embedded, what_if, what_if_text
from axibench.analyses.profile.costs import costs_of
from axibench.analyses.profile.parts import Subject, take_apart
from axibench.analyses.profile.traits import marks_of
from axibench.formats.base import Format
from axibench.model.fields import Field, field_tree
from axibench.model.findings.profile import Costs, Mark, Profile, Stage, WhatIf
from axibench.tokenizers.base import Tokenizer

_LARGE = 2**17  # characters, from which it pays to work in two processes
_SEEN_INSIDE_STRINGS = ("json", "json-pretty", "jsonl")  # whose scanner labels the JSON that a string holds
_RECOUNTS = 20  # about how often the text is counted: once for each format, kind of syntax and step


def profile(
    subject: Subject,
    form: Format | None,
    asked: cuts.Cuts,
    tokenizer: Tokenizer,
    spread: Spread = map,
    steering: advice.Steering = advice.UNSTEERED,
    cap: int | None = None,
) -> Profile:
    """With a `form`, every step is measured in it. Where no cuts are `asked` for, fields are suggested."""
    tokenizer.expect(_RECOUNTS * len(subject.text))
    root = field_tree(subject.payload.value)
    marks = marks_of(root)

    advised = advice.advise(root, marks, asked, steering)
    if subject.is_plain_text:
        parts = take_apart(subject, tokenizer, savings=True, root=root)
        costs = costs_of(parts, marks)
        tried = what_if_text.TextSteps(subject.payload, tokenizer, cap).measure()
        return _concluded(subject, costs, tried, advised)

    inner = embedded.find(subject.payload)
    if inner and subject.syntax in _SEEN_INSIDE_STRINGS:
        root = field_tree(inner.as_data(subject.payload.value))
        marks = marks_of(root)
    edits = what_if.edits_for(asked, advised.suggested, inner)
    jobs = [
        partial(_measure_costs, subject, tokenizer, root, marks),
        partial(what_if.measure_steps, subject.payload, form, edits, tokenizer, spread),
    ]
    # Other tokenizers keep state, such as a memo or a connection, that another process would not share.
    each = spread if tokenizer.sizes and len(subject.text) > _LARGE else map
    done = {type(outcome): outcome for outcome in each(call, jobs)}  # they finish in any order
    tried = done[WhatIf]
    if what_if_text.takes_text_steps(subject.payload):
        tried = tried._replace(as_text=what_if_text.TextSteps(subject.payload, tokenizer, cap).in_turn())
    return _concluded(subject, done[Costs], tried, advised)


def _measure_costs(subject: Subject, tokenizer: Tokenizer, root: Field, marks: dict[Field, tuple[Mark, ...]]) -> Costs:
    return costs_of(take_apart(subject, tokenizer, savings=True, root=root), marks)


def _concluded(subject: Subject, costs: Costs, tried: WhatIf, advised: advice.Advice) -> Profile:
    start, *stages = tried.in_turn
    before_any_loss = list(takewhile(lambda stage: stage.is_lossless, stages))
    from_first_loss = stages[len(before_any_loss) :]
    costliest = advice.costliest_field(advised, costs)
    return Profile(
        costs=costs,
        what_if=tried,
        is_plain_text=subject.is_plain_text,
        written_as=subject.syntax if subject.written else None,
        costliest_field=costliest,
        is_outweighed=costliest is not None and advice.most_needed_tokens(advised, costs) > costliest.inclusive,
        losing_nothing=_last_if_cheaper(before_any_loss, start),
        with_every_step=_last_if_cheaper(from_first_loss, start),
        staying_text=_last_if_cheaper(list(tried.as_text), tried.as_text[0]) if tried.as_text else None,
        suggested_fields=advised.suggested,
        suggestion=advice.kept_and_dropped(advised, costs),
    )


def _last_if_cheaper(stages: list[Stage], start: Stage) -> Stage | None:
    if stages and stages[-1].tokens < start.tokens:
        return stages[-1]
    return None
