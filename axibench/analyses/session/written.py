"""The output that a log's own text proves. Some harnesses log the count from the start of a stream in its place."""

from collections import defaultdict

from axibench.analyses.session.counting import Counting
from axibench.model.session import Session, Voice

_MODEL_VOICES = (Voice.REPLY, Voice.REASONING)
# Prose and code take fewer characters a token than this. A logged count that is large enough for the text at this
# rate is no placeholder, and its text is not worth the time to count.
_MOST_CHARACTERS_A_TOKEN = 5


def written_tokens(session: Session, counting: Counting) -> dict[str, int]:
    """By request id, the tokens of its replies, reasoning and arguments, where its logged output looks too small."""
    texts: dict[int, list[str]] = defaultdict(list)
    for passage in session.passages:
        if passage.voice in _MODEL_VOICES:
            texts[passage.request].append(passage.text)
    for call in session.calls:
        texts[call.request] += call.arguments
    doubted = [
        index
        for index, request in enumerate(session.requests)
        if request.usage and sum(map(len, texts[index])) > request.usage.output * _MOST_CHARACTERS_A_TOKEN
    ]
    for index in doubted:
        counting.at(index).counts.queue(texts[index])
    return {
        session.requests[index].id: sum(map(counting.at(index).counts.__getitem__, texts[index])) for index in doubted
    }
