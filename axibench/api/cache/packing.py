"""Records <-> bytes. It is pickle, for speed, with a reader that can build our records and call nothing else."""

import io
import pickle
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import Enum
from typing import Any

_CONTAINERS = {
    (kind.__module__, kind.__name__): kind for kind in (Counter, defaultdict, array, range, int, float, list)
}
_RECORD_PACKAGES = ("axibench.model.", "axibench.analyses.", "axibench.api.")


class _Reducers(dict[type, Callable[[Any], Any]]):
    """How each kind of value is written. A kind that is not named here is left to pickle."""

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        # Left to themselves, enums and arrays may be written as calls of functions, which the reader refuses.
        if issubclass(kind, Enum):
            self[kind] = lambda member: (kind, (member.value,))
        elif kind is array:
            self[kind] = lambda numbers: (array, (numbers.typecode, numbers.tobytes()))
        elif issubclass(kind, tuple):  # a record, for which this is faster
            self[kind] = lambda record: (kind, tuple(record))
        else:
            raise KeyError(kind)
        return self[kind]


class _Writer(pickle.Pickler):
    dispatch_table = _Reducers()


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if (module, name) in _CONTAINERS:
            return _CONTAINERS[module, name]
        if module.startswith(_RECORD_PACKAGES) and module in sys.modules:
            found = vars(sys.modules[module]).get(name)
            if isinstance(found, type) and issubclass(found, tuple | Enum) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a record")


def pack(value: object) -> bytes:
    written = io.BytesIO()
    _Writer(written, pickle.HIGHEST_PROTOCOL).dump(value)
    return written.getvalue()


def unpack(data: bytes) -> Any:
    return _Reader(io.BytesIO(data)).load()
