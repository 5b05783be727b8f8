"""Frozen records and the errors. No I/O."""
