"""An audit's findings in words. Each file of rules in analyses/audit has a file of words here."""

from axibench.reports.kinds.audit import error_words, guidance_words, output_words, structure_words

WORDS = output_words.WORDS | error_words.WORDS | guidance_words.WORDS | structure_words.WORDS
