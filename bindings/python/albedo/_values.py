"""Captures, cubes, tables and models, with NumPy arrays and pickles."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _api
from ._base import Closing, numbers_of
from ._errors import UsageError

if TYPE_CHECKING:
    import pandas


class _Values:
    """Shows a cube to NumPy, through a handle of its own that no one can close."""

    def __init__(self, cube: Cube, *, read_only: bool) -> None:
        self.cube = cube._shared()
        info = self.cube.info()
        self.__array_interface__ = {
            "version": 3,
            "typestr": numpy.dtype(numpy.float32).str,
            "shape": (self.cube.bands(), info.height, info.width),
            "data": (self.cube._address(), read_only),
        }


class Cube(_api.CubeBase, Closing):
    """An image per band, as 32-bit floats. NaN marks an invalid value."""

    @staticmethod
    def of(info: _api.CubeInfo, values: ArrayLike) -> Cube:
        """Copies values of the shape (bands, height, width)."""
        shape = (info.axis.size(), info.height, info.width)
        if numpy.shape(values) != shape:
            raise UsageError(f"the values must have the shape {shape}, not {numpy.shape(values)}")
        cube = Cube._zeros(info)
        numpy.asarray(_Values(cube, read_only=False))[:] = numpy.ma.asarray(values, numpy.float32).filled(numpy.nan)
        return cube

    @property
    def values(self) -> NDArray[numpy.float32]:
        """Read-only, of the shape (bands, height, width), and not a copy. It outlives the cube and its `close`."""
        return numpy.asarray(_Values(self, read_only=True))

    def close(self) -> None:
        """Lets go of the values now. May be repeated."""
        self._release()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return numpy.array(self.values, dtype, copy=copy)

    def __reduce__(self) -> tuple[Callable[..., Cube], tuple[object, ...]]:
        return Cube.of, (self.info(), self.values)


class Capture(_api.CaptureBase, Closing):
    """One tray or one kernel, with its seeds. A tray holds its raw counts, so keep only those you need."""

    def close(self) -> None:
        """Lets go of the raw data now. What was taken from the capture stays. May be repeated."""
        self._release()


class Table(_api.TableBase):
    """One row per sample: named columns, a spectrum, or both."""

    def __init__(
        self,
        columns: Iterable[_api.Column] | None = None,
        axis: _api.Axis | None = None,
        quantity: _api.Quantity | str | None = None,
        spectra: ArrayLike | None = None,
        notes: Iterable[str] | None = None,
    ) -> None:
        """`spectra` has a row for each sample, and a column for each point of the axis."""
        self._fill(columns=columns, axis=axis, quantity=quantity, spectra=spectra, notes=notes)
        self.rows()

    def _fill(self, **values: Any) -> None:
        if values["spectra"] is not None:
            spectra = numbers_of(values["spectra"])
            points = values["axis"].size() if values["axis"] else 0
            if spectra.shape[1:] != (points,):
                raise UsageError(f"the spectra must have the shape (rows, {points}) of the axis, not {spectra.shape}")
            values["spectra"] = spectra.ravel()
        super()._fill(**values)

    @property
    def spectra(self) -> NDArray[numpy.float64]:
        """Read-only, with a row for each sample. NaN marks an invalid value."""
        return super().spectra.reshape(self.rows(), self.axis.size())

    def to_pandas(self) -> pandas.DataFrame:
        """The named columns as text, and then a column of numbers for each point, named by its position."""
        import pandas

        named = pandas.DataFrame({column.name: column.cells for column in self.columns}, range(self.rows()))
        return named.join(pandas.DataFrame(self.spectra, columns=self.axis.values))

    def __repr__(self) -> str:
        return f"<Table of {self.rows()} rows: {len(self.columns)} columns and {self.axis.describe()}>"


class Model(_api.ModelBase):
    """A trained model. Immutable, so any number of threads may use it."""

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        return Model.from_bytes, (self.to_bytes(),)
