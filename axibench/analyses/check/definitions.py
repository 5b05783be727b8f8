"""An MCP server's definitions: their size, tool by tool, and the tools that have gone since the snapshot."""

from collections import Counter
from collections.abc import Collection

from axibench.analyses.check.budget import Budget, Comparison
from axibench.analyses.disclosure.sizes import measure
from axibench.model.config import Reading, ServerBudget
from axibench.model.findings.check import Cause, ToolsLost, ToolTooLarge, Unit
from axibench.model.secrets import mask_known
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer

_INSTRUCTIONS = "(instructions)"


def definitions_budget(
    surface: Surface, server: ServerBudget, tokenizer: Tokenizer, secrets: Collection[str]
) -> Budget:
    definitions = Definitions(surface, tokenizer, secrets)
    problems: list[Cause] = []
    if (limit := server.max_tool_tokens) is not None:
        problems += [ToolTooLarge(tool, size, limit) for tool, size in definitions.tools.most_common() if size > limit]
    return Budget(server.name, server.max_tokens, server.tolerance, definitions, tuple(problems), unit=Unit.TOOL)


class Definitions:
    def __init__(self, surface: Surface, tokenizer: Tokenizer, secrets: Collection[str]) -> None:
        sizes = measure(surface, tokenizer)
        self.tokens = sizes.manifest  # of the list as one text, which is not quite the sum of its tools
        self.tools: Counter[str] = Counter()
        for tool in surface.commands:
            self.tools[mask_known(tool.name, secrets)] += sizes.pages[tool.path]
        self._parts = dict(self.tools)
        if sizes.instructions:
            self._parts[_INSTRUCTIONS] = sizes.instructions

    def reading(self) -> Reading:
        return Reading(self.tokens, self._parts)

    def compare(self, old: Reading) -> Comparison:
        lost = tuple(name for name in old.parts if name != _INSTRUCTIONS and name not in self.tools)
        return Comparison(old, losses=(ToolsLost(lost),) if lost else ())
