"""The texts that each way of showing a surface would print, and their token counts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench import formats
from axibench.analyses.disclosure.resources import resources_of
from axibench.formats.base import Document
from axibench.model.findings.disclosure import FoldLevel
from axibench.model.surface import MCP, Command, Path, Surface
from axibench.tokenizers.base import Tokenizer


class Resource(NamedTuple):
    name: str
    leaves: list[Command]  # what can be run
    is_group: bool
    slice: int  # its part of the manifest
    folds: dict[FoldLevel, int]  # its verbs as its bare response would show them; 0 unless it is a group
    listing: int  # for MCP, which has no group pages: a group's names and summaries


class Sizes(NamedTuple):
    resources: list[Resource]
    pages: dict[Path, int]
    manifest: int  # every command: as schema rows or, for MCP, the definitions and instructions that a model is given
    schema: int  # every command as schema rows
    names: int  # of every command
    home: int  # the resources, and the signatures of commands that stand alone
    instructions: int  # of MCP servers, which a model is given however their tools are shown


class _ResourceTexts(NamedTuple):
    """What `Resource` holds the counts of. A text that does not apply is empty."""

    name: str
    leaves: list[Command]
    is_group: bool
    slice: str
    folds: dict[FoldLevel, str]
    listing: str

    def texts(self) -> list[str]:
        return [self.slice, *self.folds.values(), self.listing]

    def counted(self, tokens: Mapping[str, int]) -> Resource:
        folds = {level: tokens[text] for level, text in self.folds.items()}
        return Resource(self.name, self.leaves, self.is_group, tokens[self.slice], folds, tokens[self.listing])


def measure(surface: Surface, tokenizer: Tokenizer) -> Sizes:
    resources = [_texts_of(surface, name, leaves) for name, leaves in resources_of(surface).items()]
    leaves = [leaf for resource in resources for leaf in resource.leaves]
    pages = {command.path: command.page for command in surface.commands if command.page is not None}
    schema, names = _schema_rows(leaves), _listing([leaf.name for leaf in leaves])
    home = _listing([each.name if each.is_group else _signature(each.leaves[0]) for each in resources])
    instructions = surface.all_instructions()
    if surface.kind != MCP:
        manifest = [schema]
    elif surface.servers:
        manifest = [*definitions_by_server(surface).values(), *instructions]
    else:
        manifest = [_definitions(leaves), *instructions]

    of_resources = [text for each in resources for text in each.texts()]
    tokens = tokenizer.by_text([*pages.values(), *of_resources, *manifest, *instructions, schema, names, home])
    return Sizes(
        [each.counted(tokens) for each in resources],
        pages={path: tokens[page] for path, page in pages.items()},
        manifest=sum(tokens[text] for text in manifest),
        schema=tokens[schema],
        names=tokens[names],
        home=tokens[home],
        instructions=sum(tokens[text] for text in instructions),
    )


def definitions_by_server(surface: Surface) -> dict[str, str]:
    """The list of tools of each server in a configuration; empty for one that has none."""
    commands = {each.name: each for each in surface.commands}
    return {
        server.name: _definitions([commands[tool] for tool in server.tools]) if server.tools else ""
        for server in surface.servers
    }


def _texts_of(surface: Surface, name: str, leaves: list[Command]) -> _ResourceTexts:
    is_mcp = surface.kind == MCP
    is_group = len(leaves) > 1 or len(leaves[0].path) > 1
    folds = dict.fromkeys(FoldLevel, "")
    listing = ""
    if is_group:
        program = "call" if is_mcp else surface.name
        folds = {level: _fold(program, leaves, level) for level in FoldLevel}
        if is_mcp:
            listing = _toon([{"name": leaf.name, "summary": leaf.summary} for leaf in leaves])
    whole = _definitions(leaves) if is_mcp else _schema_rows(leaves)
    return _ResourceTexts(name, leaves, is_group, whole, folds, listing)


def _schema_rows(commands: Sequence[Command]) -> str:
    has_exit_codes = any(each.exits for each in commands)
    rows = []
    for each in commands:
        row = {"path": each.name, "summary": each.summary, "args": " ".join(each.args), "flags": " ".join(each.flags)}
        if has_exit_codes:
            row["exit"] = each.exits
        rows.append(row)
    return _toon(rows)


def _fold(program: str, verbs: Sequence[Command], level: FoldLevel) -> str:
    """Names are a list. With arguments, each is a line that can be run."""
    if level is FoldLevel.NAMES:
        return _listing([_name_in_group(verb) for verb in verbs])
    if level is FoldLevel.REQUIRED:
        lines = [" ".join([program, *verb.path, *_required(verb)]) for verb in verbs]
        return "\n  ".join([f"commands[{len(verbs)}]:", *lines])
    return _toon([{"usage": f"{program} {_signature(verb)}", "summary": verb.summary} for verb in verbs])


def _name_in_group(verb: Command) -> str:
    first, *under_it = verb.path
    return " ".join(under_it) or first


def _required(command: Command) -> list[str]:
    return [arg for arg in command.args if arg.startswith("<")]


def _signature(command: Command) -> str:
    return " ".join([*command.path, *command.args, *command.flags])


def _definitions(commands: Sequence[Command]) -> str:
    return f"[{','.join(command.page or '' for command in commands)}]"


def _listing(items: Sequence[str]) -> str:
    return f"commands[{len(items)}]: {', '.join(items)}"


def _toon(rows: list[dict[str, str]]) -> str:
    return formats.resolve("toon").encode(Document({"commands": rows}))
