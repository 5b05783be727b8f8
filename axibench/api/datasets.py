"""Built-in datasets as sources."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench.api import options
from axibench.model.errors import UsageError, unknown
from axibench.model.findings.origin import Generated
from axibench.model.payload import Payload

if TYPE_CHECKING:
    from axibench.model.session import Session
    from axibench.model.surface import Surface

# Limits that keep generated data within memory and a few seconds.
MOST_ROWS = 1_000_000  # in a trace, over all its calls
_MOST_CALLS = 100_000
_LONGEST_TEXT = 100_000
_MOST_RESOURCES = 2000
_MOST_LEVELS = 4

# The default sizes: a screenful of rows, and a tool about as large as the tmux dataset.
_USUAL_ROWS = 15
_USUAL_RESOURCES = 12
_USUAL_VERBS = 5
_USUAL_LEVELS = 2


class Recipe(NamedTuple):
    """The options that shape a dataset. None stands for the default."""

    seed: int | None = None
    domain: str | None = None
    language: str | None = None
    text_length: int | None = None

    def draw(self, name: str, rows: int | None = None, repeats: int = 1) -> list[Payload]:
        """The dataset once for each of `repeats` consecutive seeds."""
        from axibench.generators import payloads

        first, length = self._seed(), self._text_length()
        rows = None if rows is None else options.whole("rows", rows, 1, MOST_ROWS)
        return [
            payloads.generate(name, rows, seed, self.domain, self.language, length)
            for seed in range(first, first + repeats)
        ]

    def trace(self, length: int | None, mix: Any, rows: int | None) -> "Session":
        from axibench.generators import traces

        weights = options.named_numbers("mix", mix, list(traces.MIX)) if mix is not None else traces.MIX
        if not any(weights.values()):
            raise UsageError("--mix has no calls in it", "Give weights such as list=20,detail=15,error=5")
        calls = _size("length", length, sum(traces.MIX.values()), _MOST_CALLS)
        size = _size("rows", rows, _USUAL_ROWS, MOST_ROWS // calls)
        return traces.generate(calls, weights, size, self._seed(), self.language, self._text_length())

    def surface(
        self, name: str, resources: int | None = None, verbs: int | None = None, levels: int | None = None
    ) -> "Surface":
        from axibench.generators import surfaces

        if name == "surface":
            return surfaces.generate(
                _size("resources", resources, _USUAL_RESOURCES, _MOST_RESOURCES),
                _size("verbs", verbs, _USUAL_VERBS, surfaces.MOST_VERBS),
                _size("levels", levels, _USUAL_LEVELS, _MOST_LEVELS),
                self._seed(),
            )
        if name != "tmux":
            raise unknown("surface dataset", name, ("tmux", "surface"))
        if (resources, verbs, levels) != (None, None, None):
            raise UsageError("the tmux dataset has a fixed size", "Use --dataset surface")
        return surfaces.tmux()

    def _seed(self) -> int:
        return options.whole("seed", self.seed or 0)

    def _text_length(self) -> int | None:
        return None if self.text_length is None else options.whole("text-length", self.text_length, 1, _LONGEST_TEXT)

    def origin(self, dataset: str | None, draws: int = 1) -> Generated:
        return Generated(dataset, self._seed(), draws, self.domain, self.language)


def _size(option: str, given: int | None, usual: int, most: int) -> int:
    return options.whole(option, usual if given is None else given, 1, most)


def refuse_beside_sources(sources: Sequence[Any], **dataset_options: Any) -> None:
    given = [name for name, value in dataset_options.items() if value is not None]
    named = [source for source in sources if source is not None]
    if given and any(type(source) is not tuple or source for source in named):  # an empty `*args` names nothing
        fix = "To keep the first rows of your own data, use --limit" if given == ["rows"] else "Leave one of them out"
        raise UsageError(f"--{given[0].replace('_', '-')} is for built-in data, but a source was given", fix)
