"""What `profile` found, in words."""

from axibench.reports.kinds.profile.results import present, present_pair, token_texts, with_tokens

__all__ = ["present", "present_pair", "token_texts", "with_tokens"]
