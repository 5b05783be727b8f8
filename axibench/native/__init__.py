"""Every use of a library's internals, each with its reason. Those of ctok are in `ctok_steps.py`.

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


def tiktoken_encoder(name: str, pattern: str, ranks: dict[bytes, int]) -> Encode:
    """`tiktoken.Encoding.encode`, which raises where `encode_ordinary` would panic.

    `import tiktoken` loads logging and a thread pool, which adds an eighth to the time of a small comparison.
    """
    if _is_installed("tiktoken", TIKTOKEN_RELEASE):
        core = _compiled_core("tiktoken").CoreBPE(ranks, {}, pattern)
        return lambda text: core.encode(text, set())
    from tiktoken import Encoding

    return Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}).encode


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
