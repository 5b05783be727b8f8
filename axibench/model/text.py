"""What to look out for in a tool's text: terminal escape sequences."""

import re

# Colours and cursor moves (CSI), titles and links (OSC), and character-set switches.
ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0B])"
TO_ZERO = bytes.maketrans(b"123456789", b"000000000")  # for `bytes.translate`, where only a number's length matters


def without_colour(text: str) -> str:
    return re.sub(ESCAPE, "", text) if "\x1b" in text else text


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
