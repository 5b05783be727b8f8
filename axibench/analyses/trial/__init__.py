"""A trial's runs -> how each condition did, and how it differs from the baseline."""

from axibench.analyses.trial.findings import assess

__all__ = ["assess"]
