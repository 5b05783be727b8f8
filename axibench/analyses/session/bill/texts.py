"""The sizes of the text in a context that is neither a tool's arguments nor its result."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from axibench.analyses.images import image_tokens
from axibench.analyses.session.counting import Counting
from axibench.model.findings.bill import Detail
from axibench.model.session import Passage, Request, Session, Voice

BEFORE_ALL = -1  # in place of a request's index, for what came before the first
_DETAILS = {
    Voice.PROMPT: Detail.TYPED,
    Voice.SUMMARY: Detail.SUMMARIES,
    Voice.SKILL: Detail.SKILLS,
    Voice.HOOK: Detail.HOOKS,
    Voice.LISTING: Detail.LISTINGS,
    Voice.REMINDER: Detail.REMINDERS,
}
_SAMPLE = 4000  # characters of replies that are counted, to turn the length of the others into tokens


class Texts(NamedTuple):
    """A request is given by its index."""

    added: dict[int, dict[Detail, int]]  # tokens that the user and the harness added after each request
    replies: dict[int, int]  # the tokens of each request's reply, estimated from its length
    reasoned: frozenset[int]  # the requests that reasoned, whether or not the log shows the words
    shell_commands: frozenset[str]  # the names of the commands that a shell ran


NO_TEXTS = Texts({}, {}, frozenset(), frozenset())


def measure(session: Session, counting: Counting, is_wanted: Callable[[Request], bool]) -> Texts:
    """What followed a request that is not wanted is not counted."""
    unwanted = {index for index, request in enumerate(session.requests) if not is_wanted(request)}
    passages = [each for each in session.passages if each.request not in unwanted]
    added: dict[int, Counter[Detail]] = defaultdict(Counter)
    counted = [each for each in passages if each.voice in _DETAILS and not each.call]  # a call's goes with its result
    for passage in counted:
        counting.at(passage.request + 1).counts.queue([passage.text])
    # Its sample is counted in one batch with those.
    replies = _estimated([each for each in passages if each.voice is Voice.REPLY], counting)
    for passage in counted:
        added[passage.request][_DETAILS[passage.voice]] += counting.at(passage.request + 1).counts[passage.text]
    for image in session.images:
        if not image.call:
            added[image.request][Detail.IMAGES] += image_tokens(image, counting.at(image.request + 1).model)
    return Texts(
        added={index: dict(tokens) for index, tokens in added.items()},
        replies=replies,
        reasoned=frozenset(each.request for each in passages if each.voice is Voice.REASONING),
        shell_commands=frozenset(call.invocation.name for call in session.calls if call.invocation.commands),
    )


def result_images(session: Session, counting: Counting) -> dict[str, int]:
    """The tokens of the images in each result, by its call's id. A resumed log may repeat a result."""
    by_call: dict[str, dict[int, int]] = defaultdict(Counter)
    for image in session.images:
        if image.call:
            by_call[image.call][image.request] += image_tokens(image, counting.at(image.request + 1).model)
    return {call: max(copies.values()) for call, copies in by_call.items()}


def _estimated(replies: Sequence[Passage], counting: Counting) -> dict[int, int]:
    sample = "\n".join(each.text for each in replies)[:_SAMPLE]
    if not sample:
        return {}
    density = counting.at(replies[0].request).counts[sample] / len(sample)
    tokens: Counter[int] = Counter()
    for reply in replies:
        tokens[reply.request] += round(len(reply.text) * density)
    return dict(tokens)
