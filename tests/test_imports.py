"""What the package imports, and that each module loads on this Python."""

import ast
import pkgutil
from importlib import import_module
from pathlib import Path

import axibench


def test_every_module_imports():
    names = [found.name for found in pkgutil.walk_packages(axibench.__path__, "axibench.")]
    assert "axibench.cli.main" in [import_module(name).__name__ for name in names]


def test_only_native_reaches_into_a_library():
    internal = []
    for path in Path(axibench.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(node, ast.ImportFrom) or node.level:
                continue
            if not node.module.startswith(("tiktoken", "gigatoken", "ctok")):
                continue
            if "." in node.module or any(each.name.startswith("_") for each in node.names):
                internal.append(path.parent.name)
    assert set(internal) == {"native"}
