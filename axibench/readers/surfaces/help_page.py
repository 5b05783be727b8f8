"""One general reading of a help page: the commands that it lists, and its own arguments and flags."""

import re
from typing import NamedTuple

from axibench.model.surface import Path
from axibench.model.text import without_colour
from axibench.readers.surfaces.layout import Section, aligned, heads_of, indent_of, sections_of, unboxed

NAME = r"[A-Za-z0-9_][\w.:+-]*"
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
_FLAG = re.compile(
    r"(?<![\w/=-])(?:(-\w)(?:[ =][<\w>-]+)?(?:, ?| ?[/|] ?| +(?=--)))?(--[A-Za-z][\w-]*)|(?<![\w-])(-[A-Za-z])(?![\w-])"
)
_USAGE_PART = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\((?:[^()])*\)"  # a bracket
    r"|(?<!\S)-[\w-]+(?:[ =](?:<[^<>]*>|[A-Z_]+\b))?"  # a flag and its value
    r"|<[^<>]*>|\{[\w-]+\}(?! \.)|\b[A-Z][A-Z_:/-]+\b"  # a placeholder
)
_NOT_ARGS = re.compile(r"(?i)(?:[\w-]+ )?(?:options?|flags?|(?:sub)?commands?|args)")


class Listed(NamedTuple):
    name: str
    summary: str = ""
    args: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Page:
    def __init__(self, text: str, path: Path = (), program: str = "") -> None:
        self._path, self._program = path, program
        self._text = unboxed(re.sub(r".\x08", "", without_colour(text)).replace("\r", "").expandtabs(4))
        self._boxed = "╭" in text or "┌" in text  # then each panel is a table, whatever its title
        self._sections = list(sections_of(self._text))
        found = next((each for each in self._sections if re.match(r"(?i)usage|synopsis", each.heading)), None)
        lines = [line.strip() for line in (found.inline, *found.lines) if line.strip()] if found else []
        self.usage = " ".join(lines[:8])
        self._synopsis = " ".join([*lines[:1], *(line for line in lines[1:] if line[0] in "[<{.")])

    def commands(self) -> list[Listed]:
        found: dict[str, Listed] = {}
        takes_commands = bool(re.search(r"(?i)[<\[ ](?:sub)?command\b", self.usage))
        announced = False  # as git's "These are common commands:", above headings of its own
        for section in self._sections:
            named = bool(_COMMAND_HEADING.search(section.heading)) and not _NEVER_COMMANDS.search(section.heading)
            entries = self._subparsers(section)
            if not entries and named:
                entries = self._entries(section)
                announced = section.colon and not section.lines and not section.inline
            elif not entries and (announced or (takes_commands and self._may_list_commands(section))):
                entries = self._entries(section)  # under a title of the tool's own, only a tidy table will do
                whole = bool(section.heading) and len(entries) == len(heads_of(section))
                entries = entries if whole and all(each.summary and each.name.islower() for each in entries) else []
            found |= {each.name: each for each in entries if each.name not in found}
        return [each for each in found.values() if not re.match(r"(?i)\(?(?:an )?alias (?:for|of|to)\b", each.summary)]

    def flags(self) -> tuple[str, ...]:
        """Its own, by their long names. An AXI group's page gives each verb's under `flags{verb}`."""
        found: list[str] = []
        for section in self._sections:
            verbs = re.fullmatch(r"flags\{(.*)\}", section.heading)
            ours = not verbs or not {*self._path[-1:], "common"}.isdisjoint(re.split(r"[,/| ]+", verbs[1]))
            foreign = r"(?i)example" + "|inherited|global|general" * bool(self._path)
            if ours and not re.search(foreign, section.heading):
                listing = "flag" in section.heading.lower() or "option" in section.heading.lower()
                for line in (section.inline * listing, *section.lines):
                    lead = re.split(r"  +(?![ -])", line.strip(" *"))[0]
                    found += (
                        [match[2] or match[3] for match in _FLAG.finditer(lead)] if lead.startswith(("-", "[-")) else []
                    )
        found = found or [match[2] or match[3] for match in _FLAG.finditer(self.usage)]
        return tuple(flag for flag in dict.fromkeys(found) if flag not in ("--help", "-h"))

    def args(self) -> tuple[str, ...]:
        return arguments(self._synopsis)

    def summary(self) -> str:
        prose = (each.heading for each in self._sections if not each.inline and each.heading.count(" ") > 1)
        return next((line for line in prose if not _OTHER_HEADING.search(line[:12])), "")[:200]

    def _may_list_commands(self, section: Section) -> bool:
        return not (_NEVER_COMMANDS if self._boxed and section.colon else _OTHER_HEADING).search(section.heading)

    def _subparsers(self, section: Section) -> list[Listed]:
        """argparse lists commands under `{a,b}` or a placeholder, which its usage line follows with dots."""
        for at, line in enumerate(section.lines):
            holder = line.split()[0]
            if re.search(rf"(?<!\S){re.escape(holder)} \.\.\.(?!\])", self.usage) and not holder.startswith("-"):
                below = [
                    each for each in section.lines[at + 1 :] if indent_of(line) < indent_of(each) <= indent_of(line) + 2
                ]
                described = (
                    self._entries(Section("", "", section.lines[at + 1 :]), indent_of(line) + 2) if below else []
                )
                aliases = {
                    name
                    for each in below
                    for group in re.findall(r"^ *\S+ \((.*?)\)", each)
                    for name in group.split(", ")
                }
                names = holder[1:-1].split(",") if holder.startswith("{") else []
                known = aliases | {each.name for each in described}
                return described + [Listed(name) for name in names if name not in known and re.fullmatch(NAME, name)]
        return []

    def _entries(self, section: Section, indent: int | None = None) -> list[Listed]:
        heads = aligned(heads_of(section, indent))
        spaced = any(re.search(r"\S(?:  |: | - )", head) for head, _ in heads)
        listing = " ".join([section.inline, *(line.strip() for line in section.lines)]).strip()
        if "{" in section.heading:  # a TOON table
            heads = [(head.replace(",", "  ", 1), "") for head, _ in heads]
        elif not spaced and "," in _outside_brackets(listing):
            plain = _outside_brackets(listing)
            heads = [(listing[item.start() : item.end()].strip(), "") for item in re.finditer(r"[^,]+", plain)]
            heads = heads if all(len(_outside_brackets(head).split()) <= 4 for head, _ in heads) else []
        firsts = {head.split()[0] for head, _ in heads if head}
        prefixed = len(heads) > 1 and len(firsts) == 1  # with the program's name, as yargs has it
        return [entry for head, more in heads if (entry := self._entry(head, more, prefixed))]

    def _entry(self, head: str, more: str, prefixed: bool) -> Listed | None:
        row = re.sub(r"  +|(?<=\S): | - ", "\0", re.sub(r"^[-*•$] ", "", head), count=1)
        left, _, summary = row.partition("\0")
        words = left.split()
        if words[1:] and (prefixed or words[0] == self._program or words[0] in self.usage.split()[:1]):
            words = words[1:]
        for step in self._path:
            words = words[1:] if words[:1] == [step] and words[1:] else words
        name = re.split(r"[,|]", words[0])[0].rstrip(":*") if words else ""
        if not re.fullmatch(NAME, name) or name.endswith("."):
            return None
        bare_words = re.findall(r"(?<![\w-]) ?\b[A-Za-z]+\b", _outside_brackets(left).partition(" -")[0])
        if not summary and (len(bare_words) > 3 or (name[0].isupper() and words[1:])):
            return None  # a sentence
        text = re.sub(r"\[(?:aliases|default)\b.*", "", f"{summary.strip()} {more}").strip()
        aliases = re.findall(rf"(?:[,|] ?| \()({NAME})", re.split(r"[<\[]| -", " ".join(words))[0])
        return Listed(name, text.strip('"'), arguments(" ".join(words[1:])), tuple(aliases))


def arguments(synopsis: str) -> tuple[str, ...]:
    """The positional arguments in a usage line."""
    found = []
    for part in _USAGE_PART.findall(synopsis):
        name = re.search(r"[\w][\w /:-]*", part)
        if name and not part.lstrip("[(").startswith("-") and not _NOT_ARGS.fullmatch(name[0].strip()):
            found.append(("[{}]" if part.startswith("[") else "<{}>").format(name[0].strip().lower()))
    return tuple(dict.fromkeys(found))


def _outside_brackets(text: str) -> str:
    """The same length, with what is in brackets blanked."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>", lambda inside: " " * len(inside[0]), text)
