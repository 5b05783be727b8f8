"""Python values and DataFrames -> plain JSON-like values."""

import json
import marshal
from typing import Any

from axibench.formats.stand_ins import MARK, with_stand_ins, without_stand_ins
from axibench.model.errors import AxibenchError
from axibench.model.numbers import number_from
from axibench.model.payload import MAX_BYTES, too_deep, too_large


def plain(data: Any) -> Any:
    """A copy made of dicts, lists and scalars alone. What has no such form is an error, never a null."""
    if hasattr(data, "to_dict") and hasattr(data, "columns"):
        data = _frame_rows(data)
    try:
        text = json.dumps(_keeping_digits(data), default=_convert, ensure_ascii=False, separators=(",", ":"))
        if len(text) > MAX_BYTES:
            raise too_large()
        value = json.loads(text, object_pairs_hook=_distinct)
        return without_stand_ins(value) if MARK in text else value
    except RecursionError:
        raise too_deep() from None
    except (TypeError, ValueError) as error:
        raise AxibenchError(str(error), "Give dicts, lists, text, numbers, booleans, dates and None") from None


def _keeping_digits(data: Any) -> Any:
    """`json` would write an ExactDecimal as the nearest float, without asking `_convert`."""
    try:
        marshal.dumps(data)  # the quickest way to learn that it holds only built-in types
    except ValueError:
        return with_stand_ins(data)
    return data


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) != len(pairs):
        raise ValueError('two keys are the same once written as text, as 1 and "1" are')
    return members


def _frame_rows(frame: Any) -> Any:
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        repeated = set(frame.index.names) <= set(frame.columns)
        frame = frame.reset_index(drop=repeated, allow_duplicates=True)  # a named or labelled index is data
    if not frame.columns.is_unique:
        raise AxibenchError("the DataFrame has duplicate column names", "Rename one")
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _number(text: str) -> float | str:
    """A Decimal's text as what `json` can write without rounding it."""
    number = number_from(text)
    if type(number) is float:
        return number
    return int(text) if text.lstrip("-").isdigit() else MARK + text


def _convert(item: Any) -> Any:
    from collections.abc import Mapping
    from dataclasses import asdict, is_dataclass
    from decimal import Decimal
    from os import PathLike
    from uuid import UUID

    if hasattr(item, "isoformat"):
        return item.isoformat()
    if hasattr(item, "tolist"):
        return item.tolist()
    if isinstance(item, Decimal):
        return str(item) if item.is_nan() else _number(str(item))
    if isinstance(item, Mapping):
        return dict(item)
    if isinstance(item, PathLike | UUID):
        return str(item)
    if is_dataclass(item) and not isinstance(item, type):
        return asdict(item)
    raise TypeError(f"a value of type {type(item).__name__} has no form in a payload")
