"""Calibrated spectra, and a class for each seed, from multispectral heads and FT-NIR spectrometers."""

import atexit

from . import _onnx
from ._api import *  # noqa: F403
from ._api import close_all, version
from ._errors import *  # noqa: F403
from ._instruments import Instrument as Instrument
from ._instruments import Simulator as Simulator
from ._instruments import Stream as Stream
from ._values import Capture as Capture
from ._values import Cube as Cube
from ._values import Model as Model
from ._values import Table as Table

Tray = Capture
__version__ = version()

_onnx.offer_runtime()
atexit.register(close_all)
