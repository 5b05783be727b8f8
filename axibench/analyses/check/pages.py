"""The help tree: its size, and which of its pages the snapshot could not have counted."""

from axibench.analyses.check.budget import Budget, Comparison
from axibench.model.config import HELP, HelpBudget, Reading
from axibench.model.fields import ROOT
from axibench.model.findings.check import Cause, PageBroken, PagesFirstRead, PagesUnread, PageTooLarge, Unit
from axibench.model.surface import Command, Surface, Unread, changes_things
from axibench.tokenizers.base import Tokenizer


def help_budget(surface: Surface, limits: HelpBudget, tokenizer: Tokenizer) -> Budget:
    tree = HelpTree(surface, tokenizer)
    problems: list[Cause] = []
    largest = max(tree.pages, key=tree.pages.__getitem__)
    if limits.max_page_tokens is not None and tree.pages[largest] > limits.max_page_tokens:
        problems.append(PageTooLarge(largest, tree.pages[largest], limits.max_page_tokens))
    if broken := [each for each in surface.commands if each.unread in (Unread.TIMED_OUT, Unread.TOO_MUCH_OUTPUT)]:
        problems.append(PageBroken(broken[0].name, broken[0].note))
    notes = (PagesUnread(tree.unread),) if tree.unread else ()
    return Budget(HELP, limits.max_tokens, limits.tolerance, tree, tuple(problems), notes, Unit.PAGE)


class HelpTree:
    def __init__(self, surface: Surface, tokenizer: Tokenizer) -> None:
        self._surface, self._tokenizer = surface, tokenizer
        read = [each for each in surface.commands if each.page is not None]
        counts = tokenizer.count_all([each.page or "" for each in read])
        self.pages = dict(zip(map(_name, read), counts, strict=True))
        self.unread = tuple(each.name for each in surface.commands if each.page is None)
        self.tokens = sum(counts)

    def reading(self) -> Reading:
        return Reading(self.tokens, self.pages, unread=self.unread)

    def compare(self, old: Reading) -> Comparison:
        """A page that only one side could read is neither growth nor a gain."""
        unread_then = self._inferred_unread(old) if old.unread is None else set(old.unread)
        unread_now = set(self.unread)
        first_read = {page: tokens for page, tokens in self.pages.items() if _within(page, unread_then)}
        held = {page: tokens for page, tokens in old.parts.items() if not _within(page, unread_now)}
        unheld_now = sum(old.parts.values()) - sum(held.values())
        baseline = old._replace(tokens=old.tokens - unheld_now, parts=held | first_read)
        notes = (PagesFirstRead(tuple(first_read)),) if first_read else ()
        return Comparison(baseline, sum(first_read.values()), notes=notes)

    def _inferred_unread(self, old: Reading) -> set[str]:
        """For a snapshot of schema 1, which does not say what it left out.

        Its crawl skipped commands that seemed to change things. A new command, unlike those, adds a line to its
        parent's page.
        """
        children = self._surface.children()
        unread: set[str] = set()
        for parent in self._surface.commands:
            absent = [each for each in children[parent.path] if each.name not in old.parts]
            if not absent or _name(parent) not in old.parts or parent.page is None:
                continue
            siblings = [each.path[-1] for each in children[parent.path]]
            changing = [each for each in children[parent.path] if changes_things(each.path, siblings, each.summary)]
            was_skipping = all(each.name not in old.parts for each in changing)  # a `help` command spared it that
            skippable = changing if was_skipping else []
            was = old.parts[_name(parent)]
            if self.pages[_name(parent)] == was and not self._lost_a_child(parent, old):
                skipped = absent  # also those that an alias made the crawl skip
            else:
                added = [each for each in absent if each not in skippable]
                skipped = self._less_newcomers(parent, was, added, skippable)
            unread.update(each.name for each in skipped)
        return unread

    def _lost_a_child(self, parent: Command, old: Reading) -> bool:
        """A command that was renamed may leave its parent's page the same size."""
        gone = old.parts.keys() - self.pages.keys() - set(self.unread)
        return any(page.rpartition(" ")[0] == parent.name for page in gone)

    def _less_newcomers(
        self, parent: Command, was: int, added: list[Command], skippable: list[Command]
    ) -> list[Command]:
        """`skippable`, less those whose lines make up exactly what the parent's page has gained.

        That is one command, or the last few. Of two that fit alike it is the later, as commands tend to be appended.
        """
        singles = [[each] for each in reversed(skippable)]
        tails = [skippable[start:] for start in reversed(range(len(skippable) - 1))]
        for newcomers in ([], *singles, *tails):
            if self._tokenizer.count(_unlisted(parent.page or "", [*added, *newcomers])) == was:
                return [each for each in skippable if each not in newcomers]
        return skippable


def _name(command: Command) -> str:
    return command.name or ROOT


def _within(page: str, commands: set[str]) -> bool:
    """Whether it is one of these commands, or stands below one."""
    words = page.split(" ")
    return any(" ".join(words[: depth + 1]) in commands for depth in range(len(words)))


def _unlisted(page: str, commands: list[Command]) -> str:
    """The page without the lines that list these commands, or their names in argparse's `{a,b}`."""
    names = {each.path[-1] for each in commands}
    kept = []
    for line in page.splitlines(keepends=True):
        words = line.split()
        if not words or words[0].rstrip(",:") not in names:
            kept.append(line)
    text = "".join(kept)
    for name in names:
        text = text.replace(f",{name},", ",").replace(f",{name}}}", "}").replace(f"{{{name},", "{")
    return text
