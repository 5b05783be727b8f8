"""The tracker, in `tool`, and its grading. Both need only the standard library."""
