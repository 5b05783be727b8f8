"""The study: a published post's conclusions, tested on real output through the API."""

from axibench.claims.report import Study, study

__all__ = ["Study", "study"]
