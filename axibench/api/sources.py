"""Turns the ways of naming a SOURCE into payloads."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench import cuts
from axibench.api import inputs, options
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.formats.recognise import AS_TEXT, require_readable
from axibench.model.errors import UsageError
from axibench.model.findings.origin import Given, Origin, SourceRead
from axibench.model.payload import Payload
from axibench.readers import payloads as readers
from axibench.readers.files import reading

if TYPE_CHECKING:
    from axibench.model.run import Run
    from axibench.model.tool_results import Opened

Command = str | Sequence[str | os.PathLike[str]] | None
_MARKS_OF_A_RESULT = ("content", "structuredContent", "jsonrpc")


class Gathered(NamedTuple):
    payloads: list[Payload]  # none if no source was named
    paths: list[str]  # files that were read, which no output may replace
    origin: Origin
    results: Sequence["Opened"] = ()  # the MCP tool results among the sources; `payloads` has one part of each
    secrets: frozenset[str] = frozenset()  # what a server was handed, which no Result may echo


class Request(NamedTuple):
    """The options that call a tool of an MCP server."""

    mcp: bool | str | os.PathLike[str] = False
    call: str | None = None
    arguments: str | Mapping[str, Any] | None = None
    header: str | Sequence[str] | Mapping[str, str] | None = None
    server: str | None = None

    @property
    def is_given(self) -> bool:
        return self != Request()


class Source(NamedTuple):
    """Every way of saying what to measure."""

    data: Sequence[Any] = ()  # files, folders and values
    text: str | None = None
    command: Command = None
    dataset: str | None = None
    timeout: float = options.TIMEOUT
    read_as: str | None = None  # the format of every text, in place of a guess
    part: str | None = None  # of an MCP tool result. With it, `read_as` is the format of that part
    request: Request = Request()  # with it, the data or the command is the server

    @property
    def is_users_own(self) -> bool:
        return self.request.is_given or any(each is not None for each in (*self.data, self.text, self.command))

    def refuse_dataset_options(self, **dataset_options: Any) -> None:
        """A dataset, and the options that shape one, are not for the user's own data, and `read_as` is only for it."""
        if self.is_users_own:
            refuse_beside_sources([self], dataset=self.dataset, **dataset_options)
        elif self.read_as is not None:
            raise UsageError("--read-as needs a text to read", "Give a file or a command, or pipe the output in")
        elif self.part is not None:
            raise _no_tool_result()

    def gather(self, recipe: Recipe, rows: int | None = None, prose: readers.Prose = "never") -> Gathered:
        """Reads the user's data, or draws the dataset."""
        self.refuse_dataset_options(rows=rows, **recipe._asdict())
        if self.dataset is not None:
            return Gathered(recipe.draw(self.dataset, rows), [], recipe.origin(self.dataset))
        require_readable(self.read_as)  # before a command is run
        if self.request.is_given:
            from axibench.api import calls

            return calls.gather(self, prose)
        return _read(self, prose)


def is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def flatten(data: Sequence[Any]) -> list[Any]:
    """A list is a value, unless it is a list of Path objects."""
    items: list[Any] = []
    for item in data:
        if type(item) is list and item and isinstance(item[0], os.PathLike):
            items += item
        else:
            items.append(item)
    return [os.path.expanduser(item) if is_path(item) else item for item in items if item is not None]


def argv_of(command: Command) -> list[str]:
    if isinstance(command, str):
        from axibench.readers.config import split

        command = split(command)
    if not command:
        raise UsageError("no command follows --", "Write it like this: -- pip list --format=json")
    return [os.fspath(word) for word in command]


def named_in(command: Command) -> list[str]:
    """A command's words, any of which may be a file that it reads, and so one that no output may replace."""
    return [] if command is None else inputs.given_to(argv_of(command))


def run(command: Command, timeout: float) -> "Run":
    from axibench.execution import programs

    return programs.run(argv_of(command), options.seconds(timeout))


def _read(source: Source, prose: readers.Prose) -> Gathered:
    read_as = source.read_as if source.part is None else None
    payloads: list[Payload] = []
    paths = named_in(source.command)
    skipped: dict[str, str] = {}
    for item in flatten(source.data):
        if not is_path(item):
            payloads.append(readers.from_value(item))
        elif os.path.isdir(item):
            by_path, left_out = readers.from_folder(item, read_as)
            payloads += by_path.values()
            paths += [*by_path, *(os.path.join(item, name) for name in left_out)]
            skipped |= left_out
        else:
            payloads.append(readers.from_file(item, prose=prose, read_as=read_as))
            paths.append(item)
    if source.text is not None:
        with reading("text"):
            payloads.append(readers.from_text("text", source.text, prose=prose, read_as=read_as))
    if source.command is not None:
        payloads.append(readers.from_run(run(source.command, source.timeout), prose, read_as))
    payloads = _named_apart(payloads)
    if read_as is None and (source.part is not None or any(map(_may_be_tool_result, payloads))):
        from axibench.api.tool_results import looked_into

        inside = looked_into(payloads, source.part, AS_TEXT if prose == "always" else source.read_as)
        if source.part is not None and not inside.results:
            raise _no_tool_result()
        return Gathered(inside.payloads, paths, given(inside.payloads, skipped), inside.results)
    return Gathered(payloads, paths, given(payloads, skipped))


def given(payloads: Sequence[Payload], skipped: Mapping[str, str]) -> Given:
    return Given([SourceRead(each.name, each.syntax, each.notes) for each in payloads], skipped)


def _may_be_tool_result(payload: Payload) -> bool:
    """A glance, which spares other data the loading of the reader."""
    if payload.syntax == AS_TEXT:
        return (payload.text or "").lstrip().startswith("{")
    return type(payload.value) is dict and not payload.value.keys().isdisjoint(_MARKS_OF_A_RESULT)


def _no_tool_result() -> UsageError:
    return UsageError("--part is for an MCP tool result, and no source is one", "Leave out --part")


def _named_apart(payloads: Sequence[Payload]) -> list[Payload]:
    """The second payload of a name becomes `name (2)`."""
    seen: dict[str, int] = {}
    named = []
    for payload in payloads:
        place = seen[payload.name] = seen.get(payload.name, 0) + 1
        named.append(payload if place == 1 else payload._replace(name=f"{payload.name} ({place})"))
    return named


def narrowed(payload: Payload, select: str | None, chosen: cuts.Cuts | None = None) -> Payload:
    """The part that was asked for. It was never printed, so it has no text as given."""
    if select is None and not (chosen and chosen.steps()):
        return payload
    with reading(payload.name):
        if payload.syntax == "text":
            raise UsageError("plain text has no fields or rows to select or cut", "Leave those options out")
        value = payload.value if select is None else cuts.select(payload.value, select)
        value = chosen.apply(value) if chosen else value
        return readers.checked(payload._replace(value=value, text=None))


def cappable(payloads: Sequence[Payload]) -> list[Payload]:
    """Those that `--cap` can cut. The head and tail of JSON or its like would no longer parse."""
    from axibench.analyses.profile.what_if_text import takes_text_steps

    found = list(filter(takes_text_steps, payloads))
    if not found:
        raise UsageError("--cap cuts text, and this is a value", "Use --limit or --truncate, or add --read-as text")
    return found


def no_text_as_given() -> UsageError:
    return UsageError("a value, a dataset or a cut payload has no text as given", "Name another format")


def missing_source(example: str) -> UsageError:
    return UsageError("no source was given", f"Give a file, pipe the output in, or run `axibench {example}`")
