"""Seeded payloads, session traces and command surfaces."""
