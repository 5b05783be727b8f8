"""Traces that follow OpenTelemetry's semantic conventions for generative AI."""
