"""One general reading of a help page: the commands that it lists, and its own arguments and flags."""

import re

from axibench.model.surface import Path
from axibench.model.text import without_colour
from axibench.readers.surfaces.entries import EntryReader, Listed
from axibench.readers.surfaces.layout import Section, rows_of, sections_of, unboxed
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
_ALIAS = re.compile(r"(?i)\(?(?:an )?alias (?:for|of|to)\b")
_OVERSTRIKE = re.compile(r".\x08")  # how a manual page writes bold and underlined letters
_USAGE_LINES = 8  # what runs on past these is description, on a page with no further heading
_LABEL_LENGTH = 12  # characters at the start of a line, where a word such as "Usage" marks it as a label
_LONGEST_SUMMARY = 200  # characters, for a page that does not wrap its first paragraph


class Page:
    def __init__(self, text: str, path: Path = (), program: str = "") -> None:
        self._path = path
        self._boxed = "╭" in text or "┌" in text  # then each panel is a table, whatever its title
        plain = _OVERSTRIKE.sub("", without_colour(text)).replace("\r", "").expandtabs(4)
        self._sections = list(sections_of(unboxed(plain)))
        self._usage_lines = _usage_lines(self._sections)
        self.usage = " ".join(self._usage_lines[:_USAGE_LINES])
        self._reader = EntryReader(program, path, self.usage)

    def commands(self) -> list[Listed]:
        found: dict[str, Listed] = {}
        takes_commands = bool(re.search(r"(?i)[<\[ ](?:sub)?command\b", self.usage))
        announced = False  # as git's "These are common commands:", above headings of its own
        for section in self._sections:
            if subparsers := self._reader.subparsers(section):
                entries = subparsers
            elif _names_commands(section.heading):
                entries = self._reader.entries(section)
                announced = section.colon and not section.lines and not section.inline
            elif announced or (takes_commands and self._may_list_commands(section)):
                entries = self._tidy_entries(section)
            else:
                continue
            found |= {each.name: each for each in entries if each.name not in found}
        return [each for each in found.values() if not _ALIAS.match(each.summary)]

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
        ruled_out = _NEVER_COMMANDS if self._boxed and section.colon else _OTHER_HEADING
        return not ruled_out.search(section.heading)

    def _tidy_entries(self, section: Section) -> list[Listed]:
        """Under a title of the tool's own, every row must be a name in lower case with a summary."""
        entries = self._reader.entries(section)
        if not section.heading or len(entries) != len(rows_of(section)):
            return []
        return entries if all(each.summary and each.name.islower() for each in entries) else []

    def _has_own_flags(self, section: Section) -> bool:
        """An AXI group's page gives each verb's under `flags{verb}`."""
        if re.search(r"(?i)example", section.heading):
            return False
        if self._path and re.search(r"(?i)inherited|global|general", section.heading):
            return False
        if verbs := re.fullmatch(r"flags\{(.*)\}", section.heading):
            return not {*self._path[-1:], "common"}.isdisjoint(re.split(r"[,/| ]+", verbs[1]))
        return True


def _usage_lines(sections: list[Section]) -> list[str]:
    for section in sections:
        if re.match(r"(?i)usage|synopsis", section.heading):
            return [line.strip() for line in (section.inline, *section.lines) if line.strip()]
    return []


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
