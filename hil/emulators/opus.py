"""The command server of Bruker's OPUS."""

import re
from dataclasses import dataclass, field

import numpy as np

from emulators.scene import Scene


@dataclass
class Opus:
    scene: Scene
    # What the sources leave open.
    descending: bool = True
    decimal_comma: bool = False
    hfq_is_upper: bool = True
    obeys_range: bool = True

    data_cut_by: int = 0
    heard: list = field(default_factory=list)

    def __post_init__(self):
        limits = (9000, 4000) if self.hfq_is_upper else (4000, 9000)
        self.parameters = {"RES": 16, "APF": "B3", "ZFF": 2, "PHZ": "PW", "HFQ": limits[0], "LFQ": limits[1]}
        self.grid = np.arange(400, 1300) * 7.714
        self.background = None
        self.files = {}
        self.measured = 0
        self.selected = None

    def serve(self, connection):
        request = b""
        while b"\r\n\r\n" not in request and (data := connection.recv(4096)):
            request += data
        if found := re.match(r"GET /OpusCommand\.htm\?(\S*)", request.decode("cp1252")):
            self.heard.append(found[1].replace("%20", " "))
            answer = "\n\r\n".join(self.answer(self.heard[-1])).encode("cp1252") + b"\n"
            if self.heard[-1] == "READ_DATA":
                answer, self.data_cut_by = answer[: len(answer) - self.data_cut_by], 0
            connection.sendall(answer)

    def number(self, value):
        return f"{value:.7f}".replace(".", "," if self.decimal_comma else ".")

    def answer(self, command):
        name, _, rest = command.removeprefix("COMMAND_LINE ").partition(" ")
        plain = {"GET_VERSION": "20190310", "GET_VERSION_EXTENDED": "8.2 Build: 8, 2, 28 20190310", "COMMAND_SAY": rest}
        if name in plain:
            return [plain[name]]
        if name in ("LOAD_EXPERIMENT", "OPUS_PARAMETERS", "FILE_PARAMETERS", "READ_FROM_BLOCK", "DATA_VALUES"):
            return ["OK"]
        if name == "GET_OPUSPATH":
            return ["OK", r"C:\OPUS"]
        if name == "READ_PARAMETER" and rest in self.parameters:
            return ["OK", str(self.parameters[rest])]
        if name.startswith("MeasureReference"):
            self.background = self.single_beam()
            return ["OK", "0"]
        if name.startswith("MeasureSample") and self.background is not None:
            return self.measure(dict(re.findall(r"(\w{3})=([^,}]+)", rest)))
        if name == "READ_FROM_FILE" and rest.removesuffix(" 1") in self.files:
            self.selected = rest.removesuffix(" 1")
            return ["OK"]
        if name == "UNLOAD_FILE" and self.files.pop(rest, None):
            return ["OK"]
        if name == "READ_DATA" and self.selected in self.files:
            per_cm, values = self.files[self.selected]
            numbers = [per_cm[-1], per_cm[0], 0.5, *(2 * values[:: -1 if self.descending else 1])]
            return ["OK", "\n".join([str(len(values)), *map(self.number, numbers)])]
        return ["Error: could not be completed ID: 9"]

    def single_beam(self):
        return self.scene.spectrum(1e7 / self.grid) + self.scene.noise(self.grid.size, 3e-5)

    def measure(self, given):
        low, high = sorted(
            float((self.parameters | (given if self.obeys_range else {}))[key]) for key in ("HFQ", "LFQ")
        )
        kept = (self.grid >= low) & (self.grid <= high)
        self.measured += 1
        name = rf'"C:\OPUS\MEAS\Test {self.measured}.0"'
        self.files[name] = self.grid[kept], -np.log10(self.single_beam() / self.background)[kept]
        return ["OK", f"1\n{name} 1\n744", "0"]
