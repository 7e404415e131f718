"""The TCP service of a Si-Ware NeoSpectra kit: requests on one port, and answers on the next."""

import queue
import socket
import struct
import time
from dataclasses import dataclass, field

import numpy as np

from emulators.lines import Port
from emulators.scene import Scene

POINTS = (300, 65, 129, 257, 513, 1024, 2048, 4096)


@dataclass
class NeoSpectra:
    scene: Scene
    # What the sources leave open.
    id_length: int = 12
    failure_has_full_body: bool = False

    status: int = 0
    extra_points: int = 0
    operations: list = field(default_factory=list)

    def __post_init__(self):
        self.answer_lines = queue.Queue()
        self.ports = [Port(self.serve, 5000), Port(lambda line: self.answer_lines.put(line.dup()), 5001)]

    def serve(self, requests):
        with self.answer_lines.get() as answers:
            while len(request := requests.recv(192, socket.MSG_WAITALL)) == 192:
                body = self.answer(*struct.unpack_from("<8I", request))
                answers.sendall(struct.pack("<I", len(body)) + body)

    def answer(self, operation, _resolution, _mode, _padding, scan_ms, point_code, _gain, _window):
        self.operations.append(operation)
        if operation == 1:
            return b"NS-0042".ljust(self.id_length, b"\0")
        if operation != 3 or self.status:
            return bytes([self.status]).ljust(65544 if self.failure_has_full_body else 1, b"\0")
        time.sleep(scan_ms / 1000)
        count = POINTS[point_code] + self.extra_points
        per_cm = np.linspace(4000, 7400, count)
        power = np.exp(-(((per_cm - 5600) / 1800) ** 2)) * self.scene.spectrum(1e7 / per_cm)
        arrays = np.full((2, 4096), -1, "<i8")
        arrays[:, :count] = np.abs(power + self.scene.noise(count, 1e-4)) * 2**33, per_cm * 2**30
        return struct.pack("<II", 0, count) + arrays.tobytes()

    def close(self):
        for port in self.ports:
            port.close()
