"""The outside world -> records."""
