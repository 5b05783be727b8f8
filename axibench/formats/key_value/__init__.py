"""Blocks of `key: value` lines as tools print them for people, which are read and never written."""
