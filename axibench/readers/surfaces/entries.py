"""The commands in one section of a help page."""

import re
from itertools import takewhile
from typing import NamedTuple

from axibench.model.surface import Path
from axibench.readers.surfaces.layout import Row, Section, aligned, indent_of, rows_of
from axibench.readers.surfaces.listed import Listed, nested
from axibench.readers.surfaces.usage import arguments_in

_NAME = r"[A-Za-z0-9_][\w.:+-]*"
_BULLET = re.compile(r"^[-*•$] ")
_BEFORE_SUMMARY = re.compile(r"  +|(?<=\S): | - ")
_VERB = re.compile(r"[a-z][a-z0-9-]*")
# Rows that name no command: a flag, "... and more", and what the bare program does.
_NO_COMMAND = re.compile(r"--?\w|\.\.\.|…|\(none\)|(?:\S+ )?[<\[]|.*\[default\]")
_SUBPARSER_INDENT = 2  # argparse sets commands this much deeper than their placeholder
# With more words than these, a line or an item between commas is prose.
_MOST_WORDS_IN_A_LINE = 3
_MOST_WORDS_IN_AN_ITEM = 4


class EntryReader(NamedTuple):
    """An entry may repeat the words that lead to its page, so it is read with them in hand."""

    program: str
    path: Path
    usage: str

    def entries(self, section: Section, indent: int | None = None) -> list[Listed]:
        return [entry for row in _rows(section, indent) if (entry := self._entry(row))]

    def unread_lines(self, section: Section) -> int:
        """The rows that gave no command, and those that were taken for the rest of the row above."""
        rows = _rows(section, None) or rows_of(section)
        failed = sum(1 for row in rows if row.head and not self._entry(row) and not _NO_COMMAND.match(row.head))
        columns = [gap for line in section.lines if (gap := re.match(r"( +)\w\S*(?: \S+)*  +(?=\S)", line))]
        if not columns:
            return failed
        first = min(columns, key=lambda gap: gap.end(1))
        margin = min(map(indent_of, section.lines))
        return failed + sum(1 for gap in columns if margin < gap.end(1) < first.end() and gap.end(1) != first.end(1))

    def subparsers(self, section: Section) -> list[Listed]:
        """argparse lists commands under `{a,b}` or a placeholder, which its usage line follows with dots."""
        for at, line in enumerate(section.lines):
            holder = line.split()[0]
            if not holder.startswith("-") and re.search(rf"(?<!\S){re.escape(holder)} \.\.\.(?!\])", self.usage):
                return self._under(holder, indent_of(line), section.lines[at + 1 :])
        return []

    def _under(self, holder: str, indent: int, lines: list[str]) -> list[Listed]:
        """The commands that have a line of their own, then those that only `{a,b}` names."""
        deeper = indent + _SUBPARSER_INDENT
        heads = [line for line in lines if indent < indent_of(line) <= deeper]
        described = self.entries(Section("", "", lines), deeper) if heads else []
        known = {each.name for each in described}
        for head in heads:
            if aliases := re.match(r" *\S+ \((.*?)\)", head):
                known.update(aliases[1].split(", "))
        names = holder[1:-1].split(",") if holder.startswith("{") else []
        return described + [Listed(name) for name in names if name not in known and re.fullmatch(_NAME, name)]

    def _entry(self, row: Row) -> Listed | None:
        signature, *rest = _BEFORE_SUMMARY.split(_BULLET.sub("", row.head), maxsplit=1)
        summary = "".join(rest)
        words = self._own_words(signature.split())
        if not words:
            return None
        name = re.split(r"[,|]", words[0])[0].rstrip(":*")
        if not re.fullmatch(_NAME, name) or name.endswith("."):
            return None
        if not summary and _is_prose(signature, words):
            return None
        summary = re.sub(r"\[(?:aliases|default)\b.*", "", f"{summary.strip()} {row.more}").strip().strip('"')
        names = re.split(r"[<\[]| -", " ".join(words))[0]
        aliases = re.findall(rf"(?:[,|] ?| \()({_NAME})", names)
        entry = Listed(name, summary, arguments_in(" ".join(words[1:])), tuple(aliases))
        verbs = tuple(takewhile(_VERB.fullmatch, words[1:]))
        if not verbs or name != words[0] or len(verbs) >= _MOST_WORDS_IN_A_LINE:
            return entry
        return entry._replace(verbs=(nested(verbs[:-1], Listed(verbs[-1], summary, entry.args)),))

    def _own_words(self, words: list[str]) -> list[str]:
        """Without the program's name and the commands above this one."""
        programs = [self.program, *self.usage.split()[:1]]
        if len(words) > 1 and words[0] in programs:
            words = words[1:]
        for step in self.path:
            if len(words) > 1 and words[0] == step:
                words = words[1:]
        return words


def _rows(section: Section, indent: int | None) -> list[Row]:
    """Of a table with columns, a TOON table, or a run of names between commas."""
    rows = aligned(rows_of(section, indent))
    if "{" in section.heading:
        return [Row(row.head.replace(",", "  ", 1)) for row in rows]
    if any(re.search(r"\S(?:  |: | - )", row.head) for row in rows):
        return rows
    listing = " ".join([section.inline, *(line.strip() for line in section.lines)]).strip()
    plain = _outside_brackets(listing)
    if "," not in plain:
        return rows
    items = [listing[item.start() : item.end()].strip() for item in re.finditer(r"[^,]+", plain)]
    if any(len(_outside_brackets(item).split()) > _MOST_WORDS_IN_AN_ITEM for item in items):
        return []
    return [Row(item) for item in items]


def _is_prose(signature: str, own_words: list[str]) -> bool:
    before_flags = _outside_brackets(signature).partition(" -")[0]
    bare_words = re.findall(r"(?<![\w-]) ?\b[A-Za-z]+\b", before_flags)
    opens_a_sentence = len(own_words) > 1 and own_words[0][0].isupper()
    return opens_a_sentence or len(bare_words) > _MOST_WORDS_IN_A_LINE


def _outside_brackets(text: str) -> str:
    """The same length, with what is in brackets blanked."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>", lambda inside: " " * len(inside[0]), text)
