"""What to look out for in a tool's text: terminal escape sequences, and what may be a secret."""

import re

# Colours and cursor moves (CSI), titles and links (OSC), and character-set switches.
ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0B])"
# A run of letters and digits such as a key or a token has, and a name has not.
SECRET = r"(?<![A-Za-z0-9])(?=(?:[A-Za-z]*[0-9]){2})[A-Za-z0-9]{16,}"


def without_colour(text: str) -> str:
    return re.sub(ESCAPE, "", text) if "\x1b" in text else text
