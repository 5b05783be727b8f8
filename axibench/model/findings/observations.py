"""The facts behind an audit rule's verdict, where the verdict and the response do not say it all."""

from enum import Enum, auto
from typing import NamedTuple

from axibench.model.evidence import HintBlock, Sample, ToonFault


class Layout(Enum):
    TOON = auto()
    KEY_VALUE = auto()
    UNSTRUCTURED = auto()


class OtherFormat(NamedTuple):
    syntax: str
    tokens: int
    tokens_as_advised: int  # as TOON or key: value
    lacks_count: bool  # it is columns that do not say how many rows they have


class Lengths(NamedTuple):
    wrong_hint_blocks: list[HintBlock]
    wrong_array: ToonFault | None


class RowFields(NamedTuple):
    names: list[str]  # of the widest row
    enough: list[str]  # those that may do, if there are too many


class LongestCell(NamedTuple):
    characters: int
    limit: int


class FieldsOption(NamedTuple):
    flag: str | None


class Cutting(Enum):
    WITH_SIZE = auto()
    WITHOUT_SIZE = auto()
    OUT_OF_RANGE = auto()
    NOT_AT_ALL = auto()


class LongText(NamedTuple):
    cutting: Cutting
    characters: int  # that are shown


class FullHint(NamedTuple):
    cuts: bool
    hints: bool


class HookSize(NamedTuple):
    tokens: int


class Rejection(NamedTuple):
    """The answer to an unknown flag or command."""

    sample: Sample
    exits_2: bool
    names_it: bool
    lists_enough: bool
    listed: int
    valid: int


class Prompt(NamedTuple):
    sample: Sample
    question: str | None  # None if it waited without a word


class HomeView(Enum):
    STOPPED = auto()
    SILENT = auto()
    HELP = auto()
    CONTENT = auto()


class Home(NamedTuple):
    view: HomeView
    sample: Sample


class Suggestions(NamedTuple):
    commands: int
    unlisted: list[str]


class InventedValues(NamedTuple):
    words: list[str]


class MissingKeys(NamedTuple):
    keys: list[str]


class HelpPages(NamedTuple):
    read: int
    without_examples: int
    without_flags: int


class VersionFault(NamedTuple):
    sample: Sample
    only_slow: bool


class Depth(NamedTuple):
    levels: int


class Grouping(NamedTuple):
    commands: int
    groups: int


class BareGroup(NamedTuple):
    shows_data: bool
    verbs_shown: int
    verbs: int


class VerbClash(NamedTuple):
    commands: list[str]  # that do the same under different verbs


class ThinGroup(NamedTuple):
    name: str
    commands: int


class RootPage(NamedTuple):
    shown: int
    commands: int
