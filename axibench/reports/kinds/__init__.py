"""Findings -> Result: one file a command, with every sentence and view of its report."""
