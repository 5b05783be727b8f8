"""What `profile` finds: where a payload's tokens go, what each change saves, and what differs between two payloads."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from axibench.model.columns import Delta, Share


class Trait(Enum):
    """Something that all of a field's values have in common."""

    ALWAYS_NULL = auto()
    ALWAYS_EMPTY = auto()
    CONSTANT = auto()
    URL = auto()
    TIMESTAMP = auto()
    ID = auto()
    LONG_TEXT = auto()


class CopyOf(NamedTuple):
    """The field has the same values as an earlier one."""

    path: str


Mark = Trait | CopyOf


class FieldCost(NamedTuple):
    path: str
    name: str  # the last step of the path
    depth: int  # 0 for the root
    tokens: int  # its own, without its children's
    inclusive: int  # with its children's
    share: float | None  # `inclusive`, as a percentage of the whole text
    saves: int  # what removing it saves
    marks: tuple[Mark, ...]


class SyntaxCost(NamedTuple):
    kind: str  # such as keys, quotes or indentation
    tokens: int
    share: Share | None
    saves: int | None  # None for the tokens that no one kind accounts for


class Costs(NamedTuple):
    """One text's tokens, divided in two ways. Each adds up to the total."""

    total: int
    fields: list[FieldCost]  # the root first, each field above its children, and the costlier of two siblings first
    syntax: list[SyntaxCost]  # the costliest first
    by_removal: bool  # the tokenizer does not know its boundaries, so each part was measured by removing it


class Step(Enum):
    """A change that is tried."""

    START = auto()  # none yet
    BEST_LOSSLESS_FORMAT = auto()
    FORMAT = auto()
    REFORMAT = auto()  # to the format that is cheapest after the cuts
    COMPACT_INNER_JSON = auto()  # JSON that a string holds
    INNER_JSON_AS_DATA = auto()
    DROP_COPY = auto()
    HOIST_CONSTANTS = auto()
    DROP_EMPTY = auto()
    DROP_WRAPPER = auto()
    KEEP_FIELDS = auto()
    TRUNCATE = auto()
    LIMIT = auto()
    STRIP_COLOUR = auto()
    SQUEEZE_PADDING = auto()
    DROP_BOX_DRAWING = auto()
    DROP_REDRAWS = auto()
    GROUP_HITS = auto()
    STATE_PREFIX_ONCE = auto()
    COLLAPSE_PATTERNS = auto()
    CAP = auto()


class StepLoss(Enum):
    """What a step gives up."""

    COPY = auto()
    EMPTY_FIELDS = auto()
    WRAPPER_KEY = auto()
    OTHER_FIELDS = auto()
    ENDS_OF_TEXT = auto()
    OTHER_ROWS = auto()
    ALIGNMENT = auto()
    BORDERS = auto()
    EARLIER_PROGRESS = auto()
    ROUTINE_LINES = auto()
    MIDDLE = auto()


class Stage(NamedTuple):
    """The payload after a step."""

    step: Step
    format: str
    tokens: int
    setting: str = ""  # the value of the option that takes this step, if it has one
    loss: StepLoss | None = None
    format_losses: tuple[str, ...] = ()  # what writing it in this format gives up
    taken: tuple[Step, ...] = ()  # the edits that make it from the source, in order
    is_over_cap: bool = False  # since the failures and findings, which always stay, do not fit in it

    @property
    def name(self) -> str:
        """As `encode --step` takes it."""
        step = Step.FORMAT if self.step is Step.BEST_LOSSLESS_FORMAT else self.step
        return step.name.lower().replace("_", "-")

    @property
    def name_alone(self) -> str:
        """Of the step with no other before it."""
        return f"only-{self.name}"

    @property
    def is_lossless(self) -> bool:
        return self.loss is None and not self.format_losses


class Effect(NamedTuple):
    stage: Stage
    before: int  # the tokens that the stage is held against


class WhatIf(NamedTuple):
    in_turn: list[Stage]  # the start, then each step on top of those before it
    alone: list[Effect]  # each step with no other
    as_text: Sequence[Stage] = ()  # like `in_turn`, for the text of a value that was printed for the eye


class FieldAdvice(NamedTuple):
    field: str  # as --fields, --keep and --drop take it
    kept: bool
    tokens: int  # with its children's


class Profile(NamedTuple):
    costs: Costs
    what_if: WhatIf
    is_plain_text: bool
    written_as: str | None  # the format that wrote the profiled text; None for the text as given
    costliest_field: FieldCost | None  # the largest subtree that could go, if any could
    is_outweighed: bool  # whether a field that the rows need costs more than that one
    losing_nothing: Stage | None  # the last stage before any loss, if it is cheaper than the start
    with_every_step: Stage | None  # the last stage, if something was lost on the way and it is cheaper than the start
    staying_text: Stage | None  # the last of the steps that keep it as plain text, if it is cheaper than the start
    suggested_fields: list[str]  # as --fields takes them
    suggestion: list[FieldAdvice]  # those fields, then the ones that they drop, the costliest first


class ChangeStatus(StrEnum):
    CAME = "came"
    WENT = "went"
    GREW = "grew"
    SHRANK = "shrank"


class FieldChange(NamedTuple):
    path: str
    status: ChangeStatus
    old: int
    new: int
    delta: Delta


class BeforeAndAfter(NamedTuple):
    old_name: str
    new_name: str
    old_total: int
    new: Costs
    changes: list[FieldChange]  # the largest first; their deltas add up to the change in the total


class Piece(NamedTuple):
    """A stretch of the text: one token, or several where they share a character."""

    text: str
    tokens: int
