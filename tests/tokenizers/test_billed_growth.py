"""`claude` against what Anthropic billed in real sessions."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from axibench import tokenizers
from axibench.analyses.cost import FRAMING
from axibench.readers.transcripts.log import read_log
from tests.support import CORPUS, needs_claude, needs_shared

LARGE = 1000  # tokens; the framing of a smaller result swamps its error


def errors_of(name):
    """Where one large result is all that came between two requests, the growth less the output is its size."""
    errors, tokenizer, ruler = [], tokenizers.resolve(name), tokenizers.resolve("claude")
    for path in sorted((CORPUS / "long-sessions").glob("claude-code-*")):
        for session in read_log(str(path)).sessions:
            results = defaultdict(list)
            for call in session.calls:
                results[call.request].append(call.output or "")
            for index, (before, after) in enumerate(pairwise(session.requests)):
                if len(results[index]) != 1 or tokenizers.for_model(after.model) != "claude":
                    continue
                if before.epoch == after.epoch and ruler.count(results[index][0]) >= LARGE:
                    billed = after.usage.context - before.usage.context - before.usage.output - FRAMING
                    errors.append(tokenizer.count(results[index][0]) / billed - 1)
    return errors


@needs_shared
@needs_claude
def test_claude_agrees_with_billed_growth_and_the_older_tokenizer_does_not():
    errors = errors_of("claude")
    assert len(errors) >= 20
    assert median(map(abs, errors)) < 0.01
    assert median(errors_of("claude-legacy")) < -0.1
