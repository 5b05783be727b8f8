"""Records <-> bytes. It is pickle, for speed, with a reader that can build our records and call nothing else."""

import io
import pickle
import sys
from array import array
from collections import Counter, defaultdict
from enum import Enum
from typing import Any

_CONTAINERS = {
    (kind.__module__, kind.__name__): kind for kind in (Counter, defaultdict, array, range, int, float, list)
}
_RECORD_PACKAGES = ("axibench.model.", "axibench.analyses.", "axibench.api.")


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Left to themselves, these two may be written as calls of functions, which the reader refuses."""
        if isinstance(value, Enum):
            return type(value), (value.value,)
        if isinstance(value, array):
            return array, (value.typecode, value.tobytes())
        return NotImplemented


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
