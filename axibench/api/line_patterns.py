"""Adds line patterns to the profile of a plain text. Only such a text loads what finds them."""

import os

from axibench.api import sources
from axibench.model.result import Result
from axibench.model.secrets import known_secrets
from axibench.tokenizers.base import Tokenizer


def added(result: Result, text: str, tokenizer: Tokenizer, command: sources.Command) -> Result:
    from axibench.analyses.profile.patterns import pattern_costs
    from axibench.reports.kinds.profile.patterns import with_patterns

    return with_patterns(result, pattern_costs(text, tokenizer, _secrets(command)))


def compared(result: Result, old: str, new: str, tokenizer: Tokenizer, command: sources.Command) -> Result:
    from axibench.analyses.profile.patterns import pattern_changes, pattern_costs
    from axibench.reports.kinds.profile.patterns import with_pattern_changes

    secrets = _secrets(command)
    changes = pattern_changes(old, new, tokenizer, secrets)
    return with_pattern_changes(result, changes, pattern_costs(new, tokenizer, secrets))


def _secrets(command: sources.Command) -> frozenset[str]:
    """A secret has to be masked in its line: in a pattern, it has lost its digits and cannot be found."""
    return known_secrets([] if command is None else [sources.argv_of(command)], os.environ)
