"""Markdown tables and lists."""
