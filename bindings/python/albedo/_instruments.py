"""Instruments and streams as context managers and iterators."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self, Unpack

from . import _api, _native
from ._base import Closing
from ._jobs import GLANCE_S, Monitor, watch

if TYPE_CHECKING:
    from ._values import Capture

Ask = Callable[[_api.Prompt], object]
Progress = Callable[[float], object]


class Instrument(_api.InstrumentBase, Closing):
    """An open head or spectrometer. It does one thing at a time, and refuses a second."""

    def calibrate(
        self, ask: Ask, *, progress: Progress | None = None, **options: Unpack[_api.CalibrationOptionsKeywords]
    ) -> _api.CalibrationInfo:
        """Leads through the references. `ask` returns when the one that it is told of is in place.

        `progress` is told the share of each step that is done. The keywords are the fields of `CalibrationOptions`.
        """
        monitor = Monitor()
        begun = _native.Instrument_begin_calibration(self, _api.CalibrationOptions(**options)._watched(monitor))
        return self._step_through(begun, monitor, ask, progress).result()

    def qualify(
        self, ask: Ask, *, progress: Progress | None = None, **options: Unpack[_api.QualificationOptionsKeywords]
    ) -> _api.Qualification:
        """Tests the instrument's performance, in steps as `calibrate` does."""
        monitor = Monitor()
        begun = _native.Instrument_begin_qualification(self, _api.QualificationOptions(**options)._watched(monitor))
        return self._step_through(begun, monitor, ask, progress).qualification()

    def _step_through(
        self, procedure: _api.Procedure, monitor: Monitor, ask: Ask, progress: Progress | None
    ) -> _api.Procedure:
        while not procedure.done():
            ask(procedure.prompt())
            watch(lambda _: procedure.proceed(), progress, monitor, self.cancel)
        return procedure


class Stream(_api.StreamBase, Closing):
    """An iterator over captures, which are taken, processed and stored a few ahead of the reader."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Capture:
        while not self.ready(GLANCE_S):
            continue
        if not self.has_next():
            raise StopIteration
        return self.next()


class Simulator(_api.SimulatorBase, Closing):
    """Serves a virtual instrument over TCP, on the loopback address only, to one host after another."""
