"""The real Cortex-M3 firmware under QEMU, with a probe on its pins."""

import os
import re
import socket
import struct
import subprocess
import threading
import time
from pathlib import Path

WAVELENGTHS = (405, 450, 525, 590, 660, 730, 850, 940)
OUTPUTS = 0x4002F004
TICKS_PER_US = 25


class Firmware:
    """`target` is its serial port. Each LED draws 3 amps."""

    def __init__(self):
        self.doses = []
        image = Path(os.environ["ALBEDO"]).parents[1] / "firmware/led-controller.elf"
        (self.probe, far_probe), (self.monitor, far_monitor) = socket.socketpair(), socket.socketpair()
        self.probe.settimeout(60)
        self.answers, self.probing = self.probe.makefile("rb"), threading.Lock()
        # Counting instructions keeps a pulse's length the same however busy this computer is.
        options = (
            "-M mps2-an385 -nic none -display none -icount shift=5,align=on -serial pty "
            f"-chardev socket,id=probe,fd={far_probe.fileno()} -serial chardev:probe "
            f"-chardev socket,id=monitor,fd={far_monitor.fileno()} -mon monitor"
        )
        with far_probe, far_monitor, open("qemu.log", "w") as log:
            self.process = subprocess.Popen(
                ["qemu-system-arm", *options.split(), "-kernel", image],
                pass_fds=[far_probe.fileno(), far_monitor.fileno()],
                stdout=log,
            )
        self.target = self.ask("info chardev", r"pty:(/dev/pts/\d+)")
        # QEMU looks for a program on a closed port only once a second.
        self.keeper = os.open(self.target, os.O_RDWR | os.O_NOCTTY)

    def ask(self, command, pattern):
        self.monitor.sendall(command.encode() + b"\n")
        text = ""
        while not (found := re.search(pattern + r"\r\n", text)):
            piece = self.monitor.recv(4096)
            assert piece, "QEMU has ended"
            text += piece.decode()
        return found[1]

    def outputs(self):
        """From the emulated hardware, and not by the firmware's word."""
        return int(self.ask(f"xp /1wx {OUTPUTS:#x}", r": (0x[0-9a-f]{8})"), 16)

    def is_dark(self):
        return self.outputs() == 0

    def restart(self):
        """Between two questions to the probe, since a reset would swallow the answer."""
        with self.probing:
            self.ask("system_reset\ninfo status", r"VM status: (running)")

    def read_probe(self):
        with self.probing:
            self.probe.sendall(b"?")
            return struct.unpack("<9I", self.answers.read(36))

    def expose(self, _exposure_us):
        _, *before = self.read_probe()
        self.probe.sendall(b"E")
        while (state := self.read_probe())[0]:
            time.sleep(0.002)
        self.doses = [
            (nm, 3 * ((new - old) % 2**32) / TICKS_PER_US)
            for nm, old, new in zip(WAVELENGTHS, before, state[1:], strict=True)
            if new != old
        ]
        return self.doses

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keeper)
