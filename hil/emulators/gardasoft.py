"""A Gardasoft RT or PP8xx strobe controller."""

import re
import time
from dataclasses import dataclass, field

from emulators.lines import commands

DUTY_BY_PERCENT = {100: 1, 200: 0.3, 300: 0.2, 500: 0.1, 1000: 0.05}


@dataclass
class Channel:
    rating: float = 0
    mode: str = "continuous"
    level: float = 0
    width_us: float = 1000
    delay_us: float = 20
    input: int = 0
    rested_at: float = 0


@dataclass
class Gardasoft:
    wiring: dict  # The wavelength on each channel.
    model: str = "RT820-20"
    # What the manuals leave open.
    spaced: bool = True
    error_on_own_line: bool = False
    width_step_us: int = 1
    idle_s: float = 10
    answer_s: float = 0

    event: str = ""
    heard: list = field(default_factory=list)
    ignored_triggers: int = 0

    def __post_init__(self):
        self.in_amps = self.model.startswith("PP")
        first = 0 if self.in_amps else 1
        self.channels = {number: Channel(input=number) for number in range(first, first + 8)}

    def serve(self, connection):
        connection.settimeout(self.idle_s)
        for line in commands(connection, b"\r"):
            self.heard.append(line)
            time.sleep(self.answer_s)
            text = "".join(self.answer(part) for part in line.replace(" ", "").split(";"))
            connection.sendall(f"{line.upper()}{text}\n\r>".encode())

    def error(self, number):
        return ("\n\r" if self.error_on_own_line else "") + ("Err " if self.spaced else "Err") + str(number)

    def answer(self, command):
        name, values = command[:2].upper(), command[2:].lower().split(",")
        if name == "VR":
            return f"{self.model} (HW02) V031"
        if name == "GR" and not self.in_amps:
            event, self.event = self.event, ""
            return event
        if name == "FP" and self.in_amps:
            for number, channel in self.channels.items():
                channel.input = 0 if values == ["1"] else number
            return ""
        if name == "TT" or (name == "GT" and not self.in_amps):
            return ""
        if name not in (("RS", "RT", "ST") if self.in_amps else ("RS", "RT", "ST", "VL", "RP")):
            return self.error(2)
        if not values[0].isdigit() or int(values[0]) not in self.channels:
            return self.error(1)
        return self.act(name, int(values[0]), values[1:])

    def act(self, name, number, values):
        def microseconds(text):
            digits, unit = re.fullmatch(r"([\d.]+)(us|ms|s|)", text).groups()
            return float(digits) * {"us": 1, "ms": 1e3, "": 1e3, "s": 1e6}[unit]

        channel = self.channels[number]
        if name == "ST":
            return "\n\r" + self.status(number, channel)
        if name == "VL":
            channel.rating = float(values[1])
        if name == "RP":
            channel.input = int(values[0])
        if name == "RS":
            channel.mode, channel.level = "continuous", float(values[0])
        if name == "RT":
            if not self.in_amps and channel.rating == 0:
                return self.error(19)
            width = microseconds(values[0])
            channel.mode, channel.level, channel.delay_us = "pulse", float(values[2]), microseconds(values[1])
            channel.width_us = width // self.width_step_us * self.width_step_us
            return "" if channel.width_us == width else self.error(5)
        return ""

    def status(self, number, channel):
        pulsed = channel.mode == "pulse"
        if self.in_amps:
            times = f" D {channel.delay_us:.1f}us P {channel.width_us:.1f}us R 0.0us" if pulsed else ""
            text = f"CH {number} M {1 if pulsed else 2} V {channel.level:.4f}A{times}"
        else:
            text = (
                f"CH {number}, MD {int(pulsed)}, CS 0.000A, S {channel.level:.1f}, DL {channel.delay_us:.1f}us, "
                f"PU {channel.width_us / 1000:.3f}ms, RT 0.0us, IP {channel.input}, FL 0, RA {channel.rating:.3f}A"
            )
        return text if self.spaced else re.sub(r"(?<=[A-Z]) (?=\d)", "", text)

    def expose(self, exposure_us):
        """The camera's exposure signal rises on the first input. Returns each wavelength's amps x us."""
        doses = []
        for number, channel in self.channels.items():
            amps = channel.level if self.in_amps else channel.rating * channel.level / 100
            lit_us = exposure_us
            if channel.mode == "pulse":
                if channel.input != min(self.channels):
                    continue
                if time.monotonic() < channel.rested_at:
                    self.ignored_triggers += 1
                    continue
                duty = 1 if self.in_amps else next(d for top, d in DUTY_BY_PERCENT.items() if channel.level <= top)
                channel.rested_at = time.monotonic() + channel.width_us / duty / 1e6
                lit_us = min(channel.width_us, exposure_us - channel.delay_us)
            if amps > 0 and number in self.wiring:
                doses.append((self.wiring[number], amps * lit_us))
        return doses

    def is_dark(self):
        return all(channel.level == 0 for channel in self.channels.values())
