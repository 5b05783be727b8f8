"""One general reading of a help page: the commands that it lists, and its own arguments and flags."""

import re
from functools import cached_property
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from axibench.model.surface import Path
from axibench.model.text import without_colour
from axibench.readers.surfaces.entries import EntryReader
from axibench.readers.surfaces.layout import Section, names_first, rows_of, sections_of, unboxed
from axibench.readers.surfaces.listed import Listed, merged
from axibench.readers.surfaces.patterns import commands_in
from axibench.readers.surfaces.usage import arguments_in, flags_in

_COMMAND_HEADING = re.compile(
    r"(?i)\b(?:sub-?)?commands\b|^(?:\S+ ){0,2}(?:sub-?)?command\b(?: \S+){0,3}$|^(?:topics|(?:sub)?groups)$"
)
_OTHER_HEADING = re.compile(
    r"(?i)usage|synopsis|flag|option|example|alias|argument|param|help topic|environment|variable|exit|status|code"
    r"|learn|note|see |descri|format|field|value|file|type|method|default|version|author|config|key|output|mode|level"
    r"|\buse\b"
)
_NEVER_COMMANDS = re.compile(
    r"(?i)\b(?:usage|flags?|options?|examples?|alias(?:es)?|arguments?|help topics?|interactive)\b|<|`|command.line"
)
_TASK_HEADING = re.compile(r"\w+ your \w")  # "Manage your environments" is no list of variables
_ALIAS = re.compile(r"(?i)\(?(?:an )?alias (?:for|of|to)\b")
_OVERSTRIKE = re.compile(r".\x08")  # how a manual page writes bold and underlined letters
_USAGE_LINES = 8  # what runs on past these is description, on a page with no further heading
_LABEL_LENGTH = 12  # characters at the start of a line, where a word such as "Usage" marks it as a label
_LONGEST_SUMMARY = 200  # characters, for a page that does not wrap its first paragraph


class _Reading(NamedTuple):
    entries: list[Listed]  # one for each row
    unread_lines: int


class Page:
    def __init__(self, text: str, path: Path = (), program: str = "") -> None:
        self._path = path
        self._boxed = "╭" in text or "┌" in text  # then each panel is a table, whatever its title
        plain = _OVERSTRIKE.sub("", without_colour(text)).replace("\r", "").expandtabs(4)
        self._sections = [names_first(section) for section in sections_of(unboxed(_at_the_margin(plain)))]
        self._plain = plain
        self._usage_lines = _usage_lines(self._sections)
        self.usage = " ".join(self._usage_lines[:_USAGE_LINES])
        self._reader = EntryReader(program, path, self.usage)

    def commands(self) -> list[Listed]:
        entries = merged(self._reading.entries)
        has_groups = any(len(each.verbs) > 1 for each in entries) or any(each.aliases_first for each in self._sections)
        entries = [_as_group(each, self._reading.entries) if has_groups else _in_doubt(each) for each in entries]
        aliases = {alias for each in entries for alias in each.aliases}
        in_patterns = [each for each in self._in_patterns() if each.name not in aliases]
        return [each for each in merged([*entries, *in_patterns]) if not _ALIAS.match(each.summary)]

    def unread_lines(self) -> int:
        """How many lines under a heading of commands could not be read as one."""
        return self._reading.unread_lines

    def has_parts(self) -> bool:
        """Whether it has a usage line, a flag or a command."""
        return bool(self.usage or self.flags() or self.commands())

    @cached_property
    def _reading(self) -> _Reading:
        reading = self._read_with(self._reader)
        names = {each.name for each in reading.entries}
        if len(names) == 1 and len(merged(reading.entries)[0].verbs) > 1:
            # One word opens every row: it is the program, under a name that we did not know, as yargs can have it.
            return self._read_with(self._reader._replace(program=names.pop()))
        return reading

    def _read_with(self, reader: EntryReader) -> _Reading:
        entries: list[Listed] = []
        unread = 0
        takes_commands = bool(re.search(r"(?i)[<\[ ](?:sub)?command\b", self.usage))
        announced = False  # as git's "These are common commands:", above headings of its own
        for at, section in enumerate(self._sections):
            if subparsers := reader.subparsers(section):
                entries += subparsers
            elif _names_commands(section.heading):
                entries += reader.entries(section)
                announced = section.colon and not section.lines and not section.inline
                if section.colon or section.heading.isupper() or section.heading.istitle():  # a title, not a sentence
                    unread += reader.unread_lines(section)
                if announced:
                    unread += len(list(takewhile(_is_row_at_the_margin, self._sections[at + 1 :])))
            elif announced or section.aliases_first or (takes_commands and self._may_list_commands(section)):
                tidy = _tidy_entries(section, reader)
                entries += tidy
                if not tidy and (section.aliases_first or _TASK_HEADING.match(section.heading)):
                    unread += len(rows_of(section))
        return _Reading(entries, unread)

    def _in_patterns(self) -> list[Listed]:
        """Usage lines at the margin, as npm has them, mix commands with examples."""
        usage = _usage_section(self._sections)
        if not usage or not all(line.startswith(" ") for line in usage.lines):
            return []
        return commands_in(self._usage_lines, self._reader.program, self._path, self._plain)

    def flags(self) -> tuple[str, ...]:
        """Its own, by their long names. A page that lists none may still have them in its usage."""
        listed = [flag for section in self._sections if self._has_own_flags(section) for flag in _flags_of(section)]
        found = listed or flags_in(self.usage)
        return tuple(flag for flag in dict.fromkeys(found) if flag not in ("--help", "-h"))

    def args(self) -> tuple[str, ...]:
        """From the first usage line, and the lines that carry it on."""
        if not self._usage_lines:
            return ()
        first, *others = self._usage_lines
        carried_on = [line for line in others if line.startswith(("[", "<", "{", "."))]
        return arguments_in(" ".join([first, *carried_on]))

    def summary(self) -> str:
        """The first line at the margin that has three words or more, and is no label."""
        for section in self._sections:
            line = section.heading
            if not section.inline and line.count(" ") > 1 and not _OTHER_HEADING.search(line[:_LABEL_LENGTH]):
                return line[:_LONGEST_SUMMARY]
        return ""

    def _may_list_commands(self, section: Section) -> bool:
        if _TASK_HEADING.match(section.heading):
            return True
        ruled_out = _NEVER_COMMANDS if self._boxed and section.colon else _OTHER_HEADING
        return not ruled_out.search(section.heading)

    def _has_own_flags(self, section: Section) -> bool:
        """An AXI group's page gives each verb's under `flags{verb}`."""
        if re.search(r"(?i)example", section.heading):
            return False
        if self._path and re.search(r"(?i)inherited|global|general", section.heading):
            return False
        if verbs := re.fullmatch(r"flags\{(.*)\}", section.heading):
            return not {*self._path[-1:], "common"}.isdisjoint(re.split(r"[,/| ]+", verbs[1]))
        return True


def _at_the_margin(text: str) -> str:
    """docopt prints a docstring as it stands, and that may be indented below its first line."""
    first, _, rest = text.partition("\n")
    if re.search(r"(?im)^ {2,}usage:", rest):
        return f"{first.strip()}\n{dedent(rest)}"
    return dedent(text) if re.match(r"(?i) {2,}usage:", first) else text


def _usage_section(sections: list[Section]) -> Section | None:
    return next((each for each in sections if re.match(r"(?i)usage|synopsis", each.heading)), None)


def _usage_lines(sections: list[Section]) -> list[str]:
    usage = _usage_section(sections)
    return [line.strip() for line in (usage.inline, *usage.lines) if line.strip()] if usage else []


def _tidy_entries(section: Section, reader: EntryReader) -> list[Listed]:
    """Under a title of the tool's own, every row must be a name in lower case, and most must have a summary."""
    entries = reader.entries(section)
    if not section.heading or len(entries) != len(rows_of(section)):
        return []
    described = sum(1 for each in entries if each.summary)
    return entries if 2 * described > len(entries) and all(each.name.islower() for each in entries) else []


def _is_row_at_the_margin(section: Section) -> bool:
    return not section.lines and bool(re.search(r"\S(?:  | - )", section.heading))


def _as_group(entry: Listed, rows: list[Listed]) -> Listed:
    """The summary and arguments beside `store path` are not those of `store`."""
    if not entry.verbs:
        return entry
    own = next((row for row in rows if row.name == entry.name and not row.verbs), Listed(entry.name))
    return own._replace(verbs=entry.verbs)


def _in_doubt(entry: Listed) -> Listed:
    return entry._replace(verbs=tuple(verb._replace(doubtful=True) for verb in entry.verbs))


def _names_commands(heading: str) -> bool:
    return bool(_COMMAND_HEADING.search(heading)) and not _NEVER_COMMANDS.search(heading)


def _flags_of(section: Section) -> list[str]:
    """Those that open a line. One that a description only mentions may be another command's."""
    lines = section.lines
    if re.search(r"(?i)flag|option", section.heading):
        lines = [section.inline, *lines]
    found = []
    for line in lines:
        first_column = re.split(r"  +(?![ -])", line.strip(" *"))[0]
        if first_column.startswith(("-", "[-")):
            found += flags_in(first_column)
    return found
