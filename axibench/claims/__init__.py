"""The published claims, measured again through the API."""

from axibench.claims.report import Study, study

__all__ = ["Study", "study"]
