"""An Ocean NIRQuest or Flame-NIR, behind the bulk endpoints that usb_device.py passes on."""

import socket
import struct
import time
from dataclasses import dataclass, field

import numpy as np

from emulators.scene import Scene

MODELS = {"NIRQuest512": (0x1026, 512), "NIRQuest256": (0x1028, 256), "Flame-NIR": (0x104B, 128)}
NONLINEARITY = (0.95, 2e-6, -1e-11)


@dataclass
class Ocean:
    scene: Scene
    model: str = "NIRQuest512"
    # What the sources leave open.
    stale_spectra: int = 1
    saturation: int = 62000

    doubles_points: bool = False
    frozen: bool = False
    opcodes: list = field(default_factory=list)

    def __post_init__(self):
        product, self.pixels = MODELS[self.model]
        self.usb = {"vendor": 0x2457, "product": product, "endpoints": [0x01, 0x81, 0x82], "framed": True}
        self.nirquest = self.model != "Flame-NIR"
        self.axis_coefficients = (950.5, 1500 / self.pixels, -1e-4, 0)
        self.nm = np.polynomial.polynomial.polyval(np.arange(self.pixels), self.axis_coefficients)
        self.times_ms = [10]
        self.temperature = 250

    def slot(self, index):
        if index == 17:
            stored = struct.pack("<BBhI" if self.nirquest else "<BBhH", 1, 1, -100, self.saturation)
            return stored.ljust(15, b"\xff")
        texts = ["NQ51A0042", *self.axis_coefficients, 0, *NONLINEARITY, 0, 0, 0, 0, 0, 2]
        return (f"{texts[index] if index < len(texts) else ''}".encode() + b"\0").ljust(15, b"?")[:15]

    def spectrum(self):
        milliseconds = self.times_ms.pop(0) if len(self.times_ms) > 1 else self.times_ms[0]
        time.sleep(milliseconds / 1000)
        true = 2500 * milliseconds * np.exp(-(((self.nm - 1600) / 800) ** 2)) * self.scene.spectrum(self.nm)
        seen = true
        for _ in range(8):
            seen = true * np.polynomial.polynomial.polyval(np.minimum(seen, 7e4), NONLINEARITY)
        seen = seen + 1500 + 10 * milliseconds + (0 if self.frozen else self.scene.noise(self.pixels, 4))
        limit = self.saturation or 65535
        counts = np.minimum(seen * limit / 65535, limit).round().astype("<u2")
        if self.doubles_points:
            counts = np.stack([counts, 0 * counts], 1).ravel()
        return (counts ^ 0x8000).tobytes() + b"\x69" if self.nirquest else counts.tobytes()

    def answer(self, command):
        self.opcodes.append(opcode := command[0])
        if opcode == 0x02:
            milliseconds = struct.unpack_from("<I", command, 1)[0] / (1 if self.nirquest else 1000)
            self.times_ms = [self.times_ms[0]] * self.stale_spectra + [milliseconds]
        if opcode == 0x73:
            self.temperature = struct.unpack_from("<h", command, 1)[0]
        if opcode == 0x05:
            return 0x81, command[:2] + self.slot(command[1])
        if opcode == 0x72:
            return 0x81, struct.pack("<h", self.temperature)
        if opcode == 0xFE:
            return 0x81, struct.pack("<HI8xBx", self.pixels, 10_000, 0x80)
        return (0x82, self.spectrum()) if opcode == 0x09 else None

    def serve(self, connection):
        while header := connection.recv(5, socket.MSG_WAITALL):
            if answer := self.answer(connection.recv(struct.unpack("<BI", header)[1], socket.MSG_WAITALL)):
                connection.sendall(struct.pack("<BI", answer[0], len(answer[1])) + answer[1])
