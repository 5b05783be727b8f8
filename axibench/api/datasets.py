"""Built-in datasets as sources."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.api import options
from axibench.model.errors import UsageError
from axibench.model.payload import Payload

MOST_ROWS = 1_000_000


class Recipe(NamedTuple):
    """The options that shape a dataset. None stands for the default."""

    seed: int | None = None
    domain: str | None = None
    language: str | None = None
    text_length: int | None = None

    def draw(self, name: str, rows: int | None = None, repeats: int = 1) -> list[Payload]:
        """The dataset once for each of `repeats` consecutive seeds."""
        from axibench.generators import payloads

        first = options.whole("seed", self.seed or 0)
        rows = None if rows is None else options.whole("rows", rows, 1, MOST_ROWS)
        length = None if self.text_length is None else options.whole("text-length", self.text_length, 1, 10**6)
        return [
            payloads.generate(name, rows, seed, self.domain, self.language, length)
            for seed in range(first, first + repeats)
        ]

    def describe(self, what: str, repeats: int = 1) -> dict[str, Any]:
        seed = int(self.seed or 0)
        seeds = f"seed {seed}" if repeats == 1 else f"mean of seeds {seed} to {seed + repeats - 1}"
        details = filter(None, [what, self.domain, self.language, seeds])
        return {"source": f"built-in generated data ({', '.join(details)})"}


def refuse_beside_sources(sources: Sequence[Any], **dataset_options: Any) -> None:
    given = [name for name, value in dataset_options.items() if value is not None]
    if given and any(source is not None and not (type(source) is tuple and not source) for source in sources):
        fix = "To keep the first rows of your own data, use --limit" if given == ["rows"] else "Leave one of them out"
        raise UsageError(f"--{given[0].replace('_', '-')} is for built-in data, but a source was given", fix)
