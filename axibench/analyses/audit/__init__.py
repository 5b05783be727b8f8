"""Which of AXI's ten principles does this CLI keep? Rules judge the evidence, and run nothing."""

from axibench.analyses.audit import error_rules, guidance_rules, output_rules, structure_rules

RULES = [*output_rules.RULES, *error_rules.RULES, *guidance_rules.RULES, *structure_rules.RULES]
