"""Calls functions in another process. Only plain data cross, as lines of JSON."""

import builtins
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import IO, Any

import numpy as np

MOST_BYTES = 50_000_000
_COLLECTIONS = {"tuple": tuple, "set": set, "list": list, "dict": dict}
_DTYPES = {"b": bool, "i": int, "u": int, "f": float}


class Ended(BaseException):
    """The other process has gone, or talks nonsense. No `except Exception` in a test hides it."""


@dataclass(frozen=True)
class Remote:
    """A function that the other process has lent."""

    channel: "Channel"
    number: int

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        profiler = sys.getprofile()
        sys.setprofile(None)  # `checks.call` watches a student's code, and would slow ours
        try:
            return self.channel.exchange("call", self, arguments, keywords)
        finally:
            sys.setprofile(profiler)


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], *lent: Callable[..., Any]) -> None:
        self.reader, self.writer, self.lent = reader, writer, list(lent)
        self.bytes_left, self.waiting = MOST_BYTES, False

    def exchange(self, *message: Any) -> Any:
        """Send any message, and serve the other process's calls until it returns or raises."""
        plain = message and self._encode(message)
        while True:
            match self._swap(plain):
                case "return", value:
                    return value
                case "raise", str(name), str(text):
                    known: Any = getattr(builtins, name, None)
                    is_error = isinstance(known, type) and issubclass(known, Exception)
                    base: type = known if is_error else Exception
                    raise type(name, (base,), {})(text)
                case "call", function, arguments, keywords:
                    try:
                        plain = self._encode(("return", function(*arguments, **keywords)))
                    except (Exception, SystemExit) as error:
                        plain = self._encode(("raise", type(error).__name__, str(error)))
                case _:
                    raise Ended

    def _swap(self, plain: Any) -> Any:
        self.waiting = True
        try:
            self.writer.write(json.dumps(plain).encode() + b"\n" if plain else b"")
            self.writer.flush()
            line = self.reader.readline(self.bytes_left)
            self.bytes_left, self.waiting = self.bytes_left - len(line), False
            return json.loads(line, object_hook=self._decode)
        except Exception as error:
            raise Ended from error

    def _encode(self, value: Any) -> Any:
        if value is None or isinstance(value, int | str):
            return value
        if isinstance(value, Number) and not isinstance(value, np.generic):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, np.random.Generator):
            return {"rng": int(value.integers(2**63))}
        if isinstance(value, Remote):
            return {"yours": value.number}
        if callable(value):
            self.lent.append(value)
            return {"mine": len(self.lent) - 1}
        if hasattr(value, "__array__"):
            if (kind := (array := np.asarray(value)).dtype.kind) in _DTYPES:  # quicker than digits
                return {"numbers": [array.astype(_DTYPES[kind]).tobytes().hex(), kind, array.shape]}
            return {"array": [self._encode(array.ravel().tolist()), array.shape]}
        if isinstance(value, Mapping):
            return {"dict": [self._encode(item) for item in value.items()]}
        if isinstance(value, Iterable):
            name = next((n for n, kind in _COLLECTIONS.items() if isinstance(value, kind)), "list")
            return {name: [self._encode(item) for item in value]}
        return repr(value)

    def _decode(self, tagged: dict[str, Any]) -> Any:
        [(tag, content)] = tagged.items()
        match tag:
            case "rng":
                return np.random.default_rng(content)
            case "yours":
                return self.lent[content]
            case "mine":
                return Remote(self, content)
            case "numbers":
                digits, kind, shape = content
                return np.frombuffer(bytearray.fromhex(digits), _DTYPES[kind]).reshape(shape)[()]
            case "array":
                items, shape = content
                return np.fromiter(items, object).reshape(shape)
        return _COLLECTIONS[tag](content)
