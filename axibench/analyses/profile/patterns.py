"""What the lines of a plain text cost by pattern, and how that differs between two texts. The rows add up."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise, repeat

from axibench.model.columns import share
from axibench.model.findings.patterns import BLANK, OTHER, SHARED, PatternChange, PatternCost
from axibench.model.findings.profile import ChangeStatus
from axibench.model.line_patterns import line_patterns, shown_pattern
from axibench.model.secrets import mask_blocks
from axibench.tokenizers.base import Tokenizer

_MOST = 200  # patterns listed for one text; each is masked, and by some tokenizers counted, on its own


def pattern_costs(text: str, tokenizer: Tokenizer, secrets: Collection[str] = ()) -> list[PatternCost]:
    """The costliest first, and then the rows that stand for the rest."""
    (costs,) = _costs_of_each([text], tokenizer, secrets)
    return costs


def pattern_changes(old: str, new: str, tokenizer: Tokenizer, secrets: Collection[str] = ()) -> list[PatternChange]:
    """The largest first."""
    old_costs, new_costs = _costs_of_each([old, new], tokenizer, secrets)
    before = {each.pattern: each for each in old_costs}
    after = {each.pattern: each for each in new_costs}
    changes = []
    for pattern in {**before, **after}:
        absent = PatternCost(pattern, lines=0, tokens=0, share=None)
        was, now = before.get(pattern, absent), after.get(pattern, absent)
        if delta := now.tokens - was.tokens:
            changes.append(
                PatternChange(pattern, _status(was, now), was.lines, now.lines, was.tokens, now.tokens, delta)
            )
    return sorted(changes, key=lambda each: -abs(each.delta))


def _status(was: PatternCost, now: PatternCost) -> ChangeStatus:
    if now.lines and not was.lines:
        return ChangeStatus.CAME
    if was.lines and not now.lines:
        return ChangeStatus.WENT
    return ChangeStatus.GREW if now.tokens > was.tokens else ChangeStatus.SHRANK


def _costs_of_each(texts: Sequence[str], tokenizer: Tokenizer, secrets: Collection[str]) -> list[list[PatternCost]]:
    """The texts are read as one, so that a pattern has the same name in each, and is listed in all or in none."""
    together = "\n".join(map(mask_blocks, texts))
    patterns = line_patterns(together)
    examples = dict(zip(patterns, together.split("\n"), strict=True))
    edges = accumulate((text.count("\n") + 1 for text in texts), initial=0)
    by_text = [patterns[start:end] for start, end in pairwise(edges)]

    names = {"": BLANK}
    for text, own in zip(texts, by_text, strict=True):
        characters = _sums(own, list(map(len, text.split("\n"))))
        for pattern, _ in characters.most_common(_MOST):
            if pattern not in names:
                names[pattern] = shown_pattern(pattern, examples[pattern], secrets)
    return [
        _costs(text, list(map(names.get, own, repeat(OTHER))), tokenizer)
        for text, own in zip(texts, by_text, strict=True)
    ]


def _costs(text: str, names: list[str], tokenizer: Tokenizer) -> list[PatternCost]:
    """`names` has the row of each line."""
    if tokenizer.sizes:
        tokens = _sums(names, _tokens_by_line(text, tokenizer.sizes(text)))
    else:
        tokens = _counted_apart(text, names, tokenizer)
    lines, total = Counter(names), tokens.total()
    costs = [PatternCost(name, lines[name], count, share(count, total)) for name, count in tokens.items()]
    return sorted(costs, key=lambda each: (not each.is_pattern, -each.tokens))


def _sums(names: list[str], amounts: list[int]) -> Counter[str]:
    sums = dict.fromkeys(names, 0)
    for name, amount in zip(names, amounts, strict=True):
        sums[name] += amount
    return Counter(sums)


def _tokens_by_line(text: str, sizes: list[int]) -> list[int]:
    """A token belongs to the line that it starts in."""
    token_starts = list(accumulate(sizes, initial=0))
    token_starts.pop()
    line_ends = accumulate(len(line) + 1 for line in text.encode().split(b"\n"))
    reached = map(bisect_left, repeat(token_starts), line_ends)
    return [after - before for before, after in pairwise([0, *reached])]


def _counted_apart(text: str, names: list[str], tokenizer: Tokenizer) -> Counter[str]:
    groups: dict[str, list[str]] = defaultdict(list)
    *lines, last = text.split("\n")
    for name, line in zip(names, [*(line + "\n" for line in lines), last], strict=True):
        groups[name].append(line)
    total, *counts = tokenizer.count_all([text, *map("".join, groups.values())])
    tokens = Counter(dict(zip(groups, counts, strict=True)))
    if rest := total - tokens.total():
        tokens[SHARED] = rest
    return tokens
