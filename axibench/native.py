"""Loads a library's compiled core without its Python wrapper.

The wrappers of tiktoken, gigatoken, ryaml and rtoml import logging, PyYAML and pathlib, which together take longer
than a whole small comparison. The cores are not public API, so pyproject.toml bounds those versions, and tests hold
each core to its reference library.
"""

import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType


@cache
def compiled_core(package: str, core: str = "") -> ModuleType:
    """The extension module `package.core`, by default `package._package`."""
    name = f"{package}.{core or '_' + package}"
    if name not in sys.modules:
        parent = find_spec(package)
        spec = parent and PathFinder.find_spec(name, parent.submodule_search_locations)
        if spec is None or spec.loader is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[name] = module  # a later `import package` must find this copy: a core starts only once
    return sys.modules[name]
