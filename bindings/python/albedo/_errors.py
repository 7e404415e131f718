"""A class for each of the SDK's error codes."""

from typing import ClassVar

from ._api import ErrorCode

__all__ = [
    "CalibrationError",
    "CancelledError",
    "CaptureError",
    "DeviceError",
    "DisconnectedError",
    "Error",
    "ExistsError",
    "FileError",
    "FormatError",
    "MismatchError",
    "TimedOutError",
    "TrainingError",
    "UsageError",
]


class Error(Exception):
    """Every failure. The message says what happened, to which device or file, and what to do."""

    code: ClassVar[ErrorCode]
    """The same number as in every other language."""


class UsageError(Error, ValueError):
    """A wrong argument or option, or a call outside the device's capabilities."""

    code = ErrorCode.USAGE


class FileError(Error, OSError):
    """A file could not be read or written."""

    code = ErrorCode.FILE


class ExistsError(Error, FileExistsError):
    """The output exists, and overwriting was not asked for."""

    code = ErrorCode.EXISTS


class FormatError(Error, ValueError):
    """A file's content is damaged or not understood."""

    code = ErrorCode.FORMAT


class DeviceError(Error):
    """The device refused a request, or broke the protocol."""

    code = ErrorCode.DEVICE


class DisconnectedError(Error, ConnectionError):
    """The device cannot be reached."""

    code = ErrorCode.DISCONNECTED


class TimedOutError(Error, TimeoutError):
    """A wait reached its deadline."""

    code = ErrorCode.TIMEOUT


class CancelledError(Error):
    """A wait was cancelled."""

    code = ErrorCode.CANCELLED


class CaptureError(Error):
    """Frames or scans were lost, repeated, unlit or spoiled."""

    code = ErrorCode.CAPTURE


class CalibrationError(Error):
    """No calibration fits, or a reference is unusable."""

    code = ErrorCode.CALIBRATION


class MismatchError(Error, ValueError):
    """Two things that must agree do not, such as a model and its input."""

    code = ErrorCode.MISMATCH


class TrainingError(Error, ValueError):
    """The data cannot support the model that was asked for."""

    code = ErrorCode.TRAINING
