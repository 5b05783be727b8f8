"""A small task tracker: one set of rules and commands, behind five interfaces. It holds no data of its own."""
