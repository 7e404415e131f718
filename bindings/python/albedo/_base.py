"""What the generated classes and the native conversions stand on."""

import functools
import os
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy
from numpy.typing import ArrayLike, NDArray

import albedo

from . import _native

Text = str | os.PathLike[str]


class Handle:
    """The proxy of a native object. Copies share it."""

    this: object

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("albedo.") and cls.__module__ != __name__:
            cls.__module__ = "albedo"

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} comes from a call of the SDK, and cannot be made directly")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __copy__(self) -> Self:
        return self


class Record(Handle):
    """An immutable value with named fields."""

    _fields: ClassVar[tuple[str, ...]]

    def _fill(self, **values: object) -> None:
        name = next(each for each in type(self).__mro__ if each.__module__ == "albedo").__name__
        self.this = getattr(_native, f"new_{name}")()
        for field, value in values.items():
            try:
                if value is not None:
                    getattr(_native, f"{name}_{field}_set")(self, value)
            except TypeError as error:
                raise TypeError(f"{field}: {error}") from None

    def as_dict(self) -> dict[str, Any]:
        """The fields by name."""
        return {field: getattr(self, field) for field in self._fields}

    def __getstate__(self) -> dict[str, Any]:
        return self.as_dict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fill(**state)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, field), getattr(other, field)) for field in self._fields
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.as_dict().items())})"


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, numpy.ndarray | float):
        return numpy.array_equal(one, other, equal_nan=True)
    return bool(one == other)


class Closing:
    """Closes at the end of a `with`."""

    if TYPE_CHECKING:

        def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def kept(read: Callable[[Any], object]) -> property:
    """A property that is converted only once."""
    key = f"_kept_{read.__name__}"

    @functools.wraps(read)
    def get(self: Handle) -> object:
        if key not in self.__dict__:
            self.__dict__[key] = read(self)
        return self.__dict__[key]

    return property(get)


# convert.hpp calls the rest.


def class_of(name: str) -> object:
    return getattr(albedo, name)


@functools.cache
def enumerator(name: str, position: int) -> object:
    return list(getattr(albedo, name))[position]


def position(name: str, value: object) -> int:
    choices = list(getattr(albedo, name))
    if value not in choices:
        raise albedo.UsageError(f"{value!r} is no {name}; use one of: {', '.join(choices)}")
    return choices.index(value)


def numbers_in(data: bytes) -> NDArray[numpy.float64]:
    return numpy.frombuffer(data)


def numbers_of(values: ArrayLike) -> NDArray[numpy.float64]:
    """A masked value is an invalid one."""
    return numpy.ascontiguousarray(numpy.ma.filled(numpy.ma.asarray(values, numpy.float64), numpy.nan))


def error_of(code: int, message: str) -> Exception:
    kinds: dict[int, type[Exception]] = {-1: MemoryError, 0: RuntimeError}
    kinds |= {kind.code: kind for kind in albedo.Error.__subclasses__() if kind.__module__.startswith("albedo.")}
    return kinds[code](message)
