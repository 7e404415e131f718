"""A CoolLED pE-4000."""

import re
import time
from dataclasses import dataclass

from emulators.lines import commands

WAVELENGTHS = {
    "A": (365, 385, 405, 435),
    "B": (460, 470, 490, 500),
    "C": (525, 550, 580, 595),
    "D": (635, 660, 740, 770),
}


@dataclass
class CoolLed:
    # What the sources leave open.
    greets: bool = False
    answers_all_channels: bool = True
    reports_unprompted: bool = False
    load_s: float = 0

    locked: bool = False

    def __post_init__(self):
        self.states = dict.fromkeys(WAVELENGTHS, "XF050")
        self.loaded = {letter: choices[0] for letter, choices in WAVELENGTHS.items()}
        self.loading = []

    def serve(self, connection):
        if self.greets:
            connection.sendall(b"CoolLED\r\nHello, pleased to meet you\r\n")
        for line in commands(connection):
            before = [self.state()] if self.reports_unprompted else []
            connection.sendall("".join(f"{text}\r\n" for text in before + self.answer(line)).encode())

    def state(self, letters=WAVELENGTHS):
        return "CSS" + "".join(letter + self.states[letter] for letter in letters)

    def settle(self):
        while self.loading and self.loading[0][0] <= time.monotonic():
            _, letter, nm = self.loading.pop(0)
            self.loaded[letter] = nm

    def answer(self, line):
        self.settle()
        if line == "CSS?":
            return [self.state()]
        if line.startswith("CSS"):
            groups = re.findall(r"([A-D])([SX][NF]\d{3})", line[3:])
            self.states |= {letter: state.replace("XN", "XF") for letter, state in groups}
            return [self.state() if self.answers_all_channels else self.state(groups[-1][0])]
        if line == "LAMS":
            return [f"LAM:{letter}:{nm}" for letter, nm in self.loaded.items()]
        if line.startswith("LOAD:"):
            nm = int(line[5:])
            self.loading += [(time.monotonic() + self.load_s, c, nm) for c, own in WAVELENGTHS.items() if nm in own]
            return [line]
        if line.startswith("PORT:P="):
            self.locked = line.endswith("OFF")
            return ["OK"]
        return ["XMODEL=pE-4000"] if line == "XMODEL" else []

    def expose(self, exposure_us):
        self.settle()
        return [(self.loaded[c], int(s[2:]) / 100 * exposure_us) for c, s in self.states.items() if s[0] == "S"]

    def is_dark(self):
        return all(state[0] == "X" for state in self.states.values())
