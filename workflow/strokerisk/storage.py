"""Saving a step's state as plain arrays and JSON, in one ``.npz`` file. Never a pickle."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from strokerisk.registry import resolve

_PACKAGE = "strokerisk."


@contextmanager
def whole_or_not_at_all(path: str | Path) -> Iterator[Path]:
    """A file to write, which takes the place of ``path`` only once it is complete."""
    partial = Path(path).with_name(f".{Path(path).name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: str | Path, state: object) -> None:
    """Write arrays, JSON values, and this library's own records and estimators, however nested."""
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[key := str(len(arrays))] = value
            return {"array": key}
        if isinstance(value, np.generic):
            return value.item()
        kind = type(value)
        if kind.__module__.startswith(_PACKAGE):
            fields = value._asdict() if hasattr(value, "_asdict") else vars(value)
            name = f"{kind.__module__.removeprefix(_PACKAGE)}:{kind.__name__}"
            return {"class": name, **encode(fields)}
        if isinstance(value, dict):
            return {"fields": {name: encode(item) for name, item in value.items()}}
        return [encode(item) for item in value] if isinstance(value, list | tuple) else value

    outline = json.dumps(encode(state)).encode()
    with whole_or_not_at_all(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, outline=np.frombuffer(outline, np.uint8), **arrays)


def load(path: str | Path) -> Any:
    """Read what ``save`` wrote."""

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return [decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "array" in value:
            return arrays[value["array"]]
        fields = {name: decode(item) for name, item in value["fields"].items()}
        if "class" not in value:
            return fields
        kind = resolve(value["class"])
        if issubclass(kind, tuple):
            return kind(**fields)
        instance = kind.__new__(kind)
        vars(instance).update(fields)
        return instance

    with np.load(path) as arrays:
        return decode(json.loads(arrays["outline"].tobytes()))
