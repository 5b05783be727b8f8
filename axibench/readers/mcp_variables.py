"""Fills variables from the environment into a server's settings, as MCP clients do."""

import re
from collections.abc import Mapping

from axibench.model.errors import AxibenchError

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
# ${NAME} and ${NAME:-default}; ${env:NAME} of Cursor and VS Code; {env:NAME} of OpenCode; what a client must supply.
_BRACED = (
    rf"\$\{{(?:env:)?(?P<name>{_NAME}|/)(?::-(?P<default>[^{{}}]*))?\}}|\{{env:(?P<opencode>{_NAME})\}}"
    r"|(?P<asked>\$\{(?:input|command|config):[^{}]*\}|\{file:[^{}]*\})"
)
_BARE = rf"|\$(?P<bare>{_NAME})"


class Variables:
    """`places` are the variables that a client defines itself, such as `workspaceFolder`."""

    def __init__(self, environment: Mapping[str, str], places: Mapping[str, str] | None = None) -> None:
        self._environment, self._places = environment, places or {}
        self.used: set[str] = set()  # the values that were taken from the environment

    def value(self, name: str) -> str:
        if name not in self._environment:
            raise AxibenchError(f"the environment variable {name} is not set", "Set it, and run this again")
        self.used.add(self._environment[name])
        return self._environment[name]

    def fill(self, text: str, bare: bool = False) -> str:
        """With `bare`, a `$NAME` that is set counts too. Not so in a command, where it may be meant for a shell."""
        return re.sub(_BRACED + _BARE if bare else _BRACED, self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        if found["asked"]:
            raise AxibenchError(f"only its client can fill in {found['asked']}", "Write ${VARIABLE} in its place")
        if bare := found.groupdict().get("bare"):
            return self.value(bare) if bare in self._environment else found[0]
        name = found["name"] or found["opencode"]
        if name in self._places:
            return self._places[name]
        if found["default"] is not None and not self._environment.get(name):
            return found["default"]
        return self.value(name)
