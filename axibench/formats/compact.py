"""A value as compact JSON, which is also how other formats spell a nested cell or an odd key."""

import json
import marshal
import re
from collections.abc import Callable
from typing import Any

from axibench.formats.stand_ins import MARK, with_stand_ins
from axibench.model.errors import AxibenchError

compact_builtins = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


def compact(value: Any) -> str:
    """Any part of a payload as compact JSON."""
    try:
        marshal.dumps(value)  # the quickest way to learn that it holds only built-in types, and so no exact decimal
    except ValueError:
        return with_digits(compact_builtins, value)
    return compact_builtins(value)


def with_digits(encode: Callable[[Any], str], value: Any) -> str:
    return re.sub(f'"{MARK}([^"]*)"', r"\1", encode(with_stand_ins(value)))


def duplicate_key(key: str, where: str = "") -> AxibenchError:
    return AxibenchError(f"duplicate key {compact(key[:80])}{where}", "One of its values would be lost: rename one")
