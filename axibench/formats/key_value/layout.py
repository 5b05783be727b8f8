"""What each line of a text of `key: value` blocks is, and which block it belongs to."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

TITLE, BODY = "title", "body"  # the keys of a block's lines that have no key of their own
# A key is a name of up to six words. More would be a sentence that happens to end in a colon.
_PAIR = re.compile(
    r"(?P<indent>[ \t]*+)(?P<key>[^\W\d][\w()./#+%'-]{0,60}+(?: [\w()./#+%&'-]{1,30}+){0,5}+)"
    r"[ \t]*+:(?:[ \t\xa0]++|$)(?P<value>.*)"
)
_TITLE_LINES = 2  # the most that head a section
_RULE = re.compile(r"[-=_*─]{3,}")


class Role(Enum):
    PAIR = auto()
    CONTINUATION = auto()  # more of the value above
    UNKEYED = auto()  # a block's title or body
    GAP = auto()  # a blank line or a rule
    OTHER = auto()


@dataclass(slots=True)
class Line:
    role: Role
    text: str
    key: str = ""  # of the member that it is part of
    found: re.Match[str] | None = None


@dataclass(slots=True)
class Block:
    lines: list[Line] = field(default_factory=list)  # from its first pair to the next block's
    keys: set[str] = field(default_factory=set)
    title: Line | None = None


@dataclass(slots=True)
class Layout:
    above: list[Line]
    blocks: list[Block]


def lay_out(text: str) -> Layout:
    layout = Layout([], [])
    pair: Line | None = None
    since: list[Line] = layout.above  # the lines since the last pair
    for each in text.split("\n"):
        found = _PAIR.fullmatch(each)
        if found is None or not _is_member(found, pair):
            is_gap = not each.strip() or _RULE.fullmatch(each.rstrip())
            since.append(Line(Role.GAP if is_gap else Role.OTHER, each))
            continue
        key = found["key"]
        opens = pair is None or _opens_block(key, layout.blocks[-1], pair, since)
        if pair:
            layout.blocks[-1].lines += _attached(since, pair, ends_block=opens)
        if opens:
            layout.blocks.append(Block())
        pair, since = Line(Role.PAIR, each, key, found), []
        layout.blocks[-1].lines.append(pair)
        layout.blocks[-1].keys.add(key)
    if pair:
        layout.blocks[-1].lines += _attached(since, pair, ends_block=True)
    _give_titles(layout)
    return layout


def _indent(pair: Line) -> int:
    assert pair.found
    return pair.found.end("indent")


def _is_member(found: re.Match[str], above: Line | None) -> bool:
    """A pair that is indented further is part of the value above, unless the two line up as lscpu's do."""
    if above is None or above.found is None or found.end("indent") <= _indent(above):
        return True
    if not above.found["value"]:
        return bool(found["value"])
    return above.found.start("value") == found.start("value") or above.found.end("key") == found.end("key")


def _opens_block(key: str, block: Block, above: Line, since: list[Line]) -> bool:
    gaps = [line.text for line in since if line.role is Role.GAP]
    if key in block.keys and gaps:
        return True
    return key == block.lines[0].key and key != above.key


def _attached(lines: list[Line], pair: Line, ends_block: bool) -> list[Line]:
    """Gives the pair the lines below it that go on with its value, and the block an indented paragraph."""
    if not lines:
        return lines
    # pip prints a licence at the margin, blank lines and all, and then goes on with the block.
    is_paragraph = sum(line.role is Role.OTHER for line in lines) > _TITLE_LINES
    runs_on = not ends_block and (lines[0].role is Role.OTHER or is_paragraph)
    role, key = Role.CONTINUATION, pair.key
    for line in lines:
        if line.role is Role.GAP:
            if not runs_on and not line.text.startswith(" "):
                role, key = Role.UNKEYED, BODY
        elif runs_on or len(line.text) - len(line.text.lstrip()) > _indent(pair):
            line.role, line.key = role, key
        else:
            break
    return lines


def _give_titles(layout: Layout) -> None:
    """If each of several blocks has a line right above it, such as `commit 3f2a`, that line is the block's own."""
    if len(layout.blocks) < 2 or not layout.above:
        return
    titles = [layout.above[-1], *(block.lines[-1] for block in layout.blocks[:-1])]
    if all(line.role is Role.OTHER for line in titles):
        for block, line in zip(layout.blocks, titles, strict=True):
            block.title = line
            line.role, line.key = Role.UNKEYED, TITLE
