"""Every use of a library's internals, each with its reason.

pyproject.toml pins ctok, ryaml and rtoml. Users' other packages share tiktoken, so it is pinned here instead: any
other release is reached through its public API. Tests hold each function to a public API or a reference.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any, TextIO

from axibench.model import engines

Encode = Callable[[str], list[int]]

TIKTOKEN_RELEASE = "0.14.0"  # the one whose core we call directly. Raise it once the tests pass on a newer one.
_BETWEEN_PIECES = "\ue000"  # ctok drops private characters from a text, so no piece of its vocabularies has one


def tiktoken_encoder(name: str, pattern: str, ranks: dict[bytes, int]) -> Encode:
    """`tiktoken.Encoding.encode`, which raises where `encode_ordinary` would panic.

    `import tiktoken` loads logging and a thread pool, which adds an eighth to the time of a small comparison.
    """
    if _is_installed("tiktoken", TIKTOKEN_RELEASE):
        core = _compiled_core("tiktoken").CoreBPE(ranks, {}, pattern)
        return lambda text: core.encode(text, set())
    from tiktoken import Encoding

    return Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}).encode


class Ctok:
    """The steps inside `ctok.token_count`, which also adds a message frame and spells out every token."""

    def __init__(self, version: str) -> None:
        from ctok import constants, engine

        self._constants, self._engine = constants, engine
        self._model = ctok_model(version)

    def content(self, text: str) -> int:
        return int(self._engine.tile(text, self._model)[0])

    def word(self, letters: str) -> int:
        """A whole run of ASCII letters. Most of `content` goes on finding that it is one."""
        marks, shortest_in_capitals = self._constants, self._model.allcaps_min
        if shortest_in_capitals is not None and len(letters) >= shortest_in_capitals and letters.isupper():
            return self._tiles(marks.CAPS_G + marks.BOW_G + letters.lower() + marks.EOW_G)
        if letters.istitle():
            return self._tiles(marks.SHIFT_G + marks.BOW_G + letters.lower() + marks.EOW_G)
        return self._tiles(marks.BOW_G + letters + marks.EOW_G)

    def punctuation(self, run: str, is_after_a_space: bool, is_before_one_space: bool) -> int:
        """A whole run of ASCII punctuation, other than a quote that opens or joins a word."""
        opening = self._constants.BOW_G if is_after_a_space else ""
        closing = self._constants.EOW_G if is_before_one_space else ""
        return self._tiles(opening + run + closing)

    def number(self, digits: str) -> int:
        """A whole run of ASCII digits, which takes no marks."""
        return self._tiles(digits)

    def _tiles(self, stream: str) -> int:
        if stream in self._model.vocab:
            return 1
        return int(self._engine.min_vocab_tile(stream, self._model.trie, _one_byte)[0])


def _one_byte(_position: int) -> int:
    return 1


def ctok_model(version: str) -> Any:
    """`ctok.main._model`, which takes half a second, as it reads the marks in each piece a character at a time.

    ctok still reads the pieces that are one character or hold raw bytes. The marks of the others are replaced at once.
    """
    import ctok.main
    import orjson
    from ctok.constants import ATOM_TO_GLYPH
    from ctok.engine import ReverseTrie

    family = ctok.main.FAMILIES[ctok.main._family(version)]
    with open(os.path.join(ctok.__path__[0], "data", family.pieces), "rb") as file:
        document = orjson.loads(file.read())
    groups, plain = document["tokens"], []
    for name in groups.keys() - {"bytes_fallback", "contractions"}:
        plain += [piece for piece in groups[name] if "⟨0x" not in piece]
        groups[name] = [piece for piece in groups[name] if len(piece) == 1 or "⟨0x" in piece]
    model = ctok.main.TokenizerModel({"meta": document["meta"] | dict(family.meta), "tokens": groups})
    joined = _BETWEEN_PIECES.join(plain)
    for atom, glyph in ATOM_TO_GLYPH.items():
        joined = joined.replace(atom, glyph)
    model.vocab = model.vocab.union(joined.split(_BETWEEN_PIECES))
    model.trie = ReverseTrie(model.vocab)
    return model


def defer_package(name: str) -> None:
    """Lets a package's modules be imported without its `__init__.py`, which runs when a name from it is first wanted.

    That of genai-prices loads an HTTP client to fetch newer prices, a sixth of the time of `session` on a small log.
    """
    spec = None if name in sys.modules else find_spec(name)
    if spec is None or spec.loader is None:
        return
    package, loader = module_from_spec(spec), spec.loader

    def missing(attribute: str) -> Any:
        if PathFinder.find_spec(attribute, package.__path__):  # as `from . import types` asks
            return import_module(f"{name}.{attribute}")
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = missing
    sys.modules[name] = package


def yaml_dumper(stream: TextIO, width: int) -> Any:
    """The class behind `ryaml.RSafeDumper`. `import ryaml` loads all of PyYAML, a third of a small comparison."""
    engines.ran("ryaml")
    return _compiled_core("ryaml")._RSafeDumper(stream, sort_keys=False, allow_unicode=True, width=width)


def load_yaml(text: str) -> Any:
    """`ryaml.loads`, without that same import."""
    engines.ran("ryaml")
    return _compiled_core("ryaml").loads(text)


def load_toml(text: str) -> Any:
    """`rtoml.loads`. `import rtoml` loads pathlib, a tenth of a small comparison."""
    engines.ran("rtoml")
    return _compiled_core("rtoml").deserialize(text)


def _is_installed(package: str, release: str) -> bool:
    """Looks for the wheel's record beside the package, since importlib.metadata is slower to import than it is."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        return False
    site = os.path.dirname(os.path.dirname(spec.origin))
    return os.path.isdir(os.path.join(site, f"{package}-{release}.dist-info"))


@cache
def _compiled_core(package: str) -> ModuleType:
    """The extension module `package._package`, loaded without the package's own `__init__.py`."""
    name = f"{package}._{package}"
    if name not in sys.modules:
        parent = find_spec(package)
        spec = parent and PathFinder.find_spec(name, parent.submodule_search_locations)
        if spec is None or spec.loader is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[name] = module  # a later `import package` must find this copy: a core starts only once
    return sys.modules[name]
