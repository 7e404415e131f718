"""What the suite in test_bench.py runs against: an emulated rig, or the one that a rig file describes."""

import subprocess
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from emulators import scene
from emulators.coolled import CoolLed
from emulators.firmware import Firmware
from emulators.gardasoft import Gardasoft
from emulators.lines import Cable, Port, Terminal, bridge_to
from emulators.neospectra import NeoSpectra
from emulators.ocean import Ocean
from emulators.opus import Opus

USB_HEAD = {
    "vendor": 0x1234,
    "product": 0x0001,
    "interface": (0xFF, 0xA1, 0xBE),
    "endpoints": [0x04, 0x85],
    "strings": {"serial": "VH-0001", "product": "A maker's head"},
    "framed": False,
}
INSTRUCTIONS = {
    "white": "Put the white reference in place.",
    "dark": "Put the dark plate in place, or block the beam.",
    "dots": "Put the dotted plate in place.",
    "tile": "Put the next tile in place.",
    "sample": "Put the sample in place.",
    "unplug": "Pull the instrument's cable.",
    "plug": "Plug it in again.",
}


@dataclass
class Bench:
    address: str
    calibrate: list = field(default_factory=list)
    measure: list = field(default_factory=list)
    show: Callable | None = None
    unplug: Callable | None = None
    plug: Callable | None = None
    is_dark: Callable | None = None
    sample: Callable | None = None  # Its reflectance at each nm.
    tolerance: float = 0.002
    replayable: bool = True


def write_rig(bands, camera="genicam://127.0.0.1", settings="pulse_us = 1005\nlevel_percent = 250\nrating_amps = 1.2"):
    tables = [
        f'[[band]]\nwavelength_nm = {nm}\nlight = "{light}"\nchannel = {number}\n{settings}\n'
        for nm, light, number in bands
    ]
    Path("rig.toml").write_text(f'camera = "{camera}"\n' + "".join(tables))
    Path("tile.csv").write_text("nm,R\n" + "".join(f"{nm},{scene.tile(nm)}\n" for nm in range(350, 1001, 50)))


class Emulated:
    """Each public method builds a bench."""

    def __init__(self, lab, closing, simulator, usb):
        self._lab, self._closing, self._simulator, self._usb = lab, closing, simulator, usb

    def _virtual(self, address):
        nm = np.arange(300, 1100 if "head" in address else 2900, 5)
        spectrum = scene.seed if "head" in address else scene.kernel
        Path("sample.csv").write_text("\n".join(",".join(map(str, row)) for row in (nm, spectrum(nm))))
        return self._simulator(f"{address}&samples=sample.csv&quantity=reflectance")

    def _rig(self, light, **steps):
        from emulators.camera import Camera

        self._closing(Camera(self._lab.scene, [light]))
        options = ["--dot-pitch", 1, "--frames", 2]
        return Bench("rig.toml", options, is_dark=light.is_dark, sample=scene.seed, replayable=False, **steps)

    def _spectrometer(self, address, **steps):
        return Bench(address, ["--scans", 16], ["--scans", 4], sample=scene.kernel, **steps)

    def head_on_tcp(self):
        cable = self._closing(Cable(self._virtual(self._lab.head)))
        return Bench(f"tcp://{cable.target}", unplug=cable.unplug, plug=cable.plug, sample=scene.seed)

    def head_on_usb(self):
        socket = self._usb(USB_HEAD, self._virtual(self._lab.head))
        return Bench("usb:", unplug=socket.unplug, plug=socket.plug, sample=scene.seed)

    def ftnir_on_serial(self):
        return self._spectrometer(f"serial:{Terminal(bridge_to(self._virtual('virtual:ftnir?'))).target}")

    def firmware(self):
        unit = self._closing(Firmware())
        light = f"serial:{unit.target}"
        write_rig([(450, light, 1), (660, light, 4), (850, light, 6)], settings="pulse_us = 1000")
        return self._rig(unit, unplug=unit.restart, plug=lambda: None)

    def gardasoft(self):
        unit = Gardasoft({1: 450, 2: 660, 3: 850})
        cable = self._closing(Cable(self._closing(Port(unit.serve)).number))
        write_rig([(nm, f"gardasoft://{cable.target}", number) for number, nm in unit.wiring.items()])
        return self._rig(unit, unplug=cable.unplug, plug=cable.plug)

    def coolled(self):
        unit = CoolLed()
        light = f"coolled:{Terminal(unit.serve).target}?settle_ms=0"
        write_rig([(405, light, 1), (635, light, 4)], settings="pulse_us = 4000\nlevel_percent = 75")
        return self._rig(unit)

    def neospectra(self):
        self._closing(NeoSpectra(self._lab.scene))
        self._closing(Cable(5001, 6001))
        cable = self._closing(Cable(5000, 6000))
        return self._spectrometer("neospectra://127.0.0.1:6000?scan_ms=10", unplug=cable.unplug, plug=cable.plug)

    def ocean(self):
        device = Ocean(self._lab.scene)
        socket = self._usb(device.usb, self._closing(Port(device.serve)).number)
        return self._spectrometer("ocean:?integration_ms=20", unplug=socket.unplug, plug=socket.plug)

    def opus(self):
        cable = self._closing(Cable(self._closing(Port(Opus(self._lab.scene).serve)).number))
        address = rf"opus://{cable.target}?experiment=seed.xpm&folder=C:\XPM"
        return self._spectrometer(address, unplug=cable.unplug, plug=cable.plug)


EMULATED = [name for name in vars(Emulated) if not name.startswith("_")]
QUICK = ["head_on_tcp", "firmware", "opus"]


def from_rig_file(path, ask):
    """A step without a command goes to `ask`, which shows a text and returns the person's answer."""
    table = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("bench", {})
    known = ["address", "calibrate", "measure", "spectrum", "tolerance", "leds_off", *INSTRUCTIONS]
    if unknown := sorted(table.keys() - set(known)):
        pytest.exit(f"{path}: [bench] has '{unknown[0]}', which is not one of: {', '.join(known)}", 2)

    def succeeds(name):
        return subprocess.run(table[name], shell=True, cwd=path.parent, check=False, timeout=300).returncode == 0

    def step(name):
        if name in table:
            assert succeeds(name), f"the command for '{name}' failed"
        else:
            ask(INSTRUCTIONS[name] + " Then press Enter.")

    def is_dark():
        return succeeds("leds_off") if "leds_off" in table else ask("Are all LEDs off? Type y or n.").lower() == "y"

    def sample(nm):
        known_nm, values = np.loadtxt(path.parent / table["spectrum"], delimiter=",", skiprows=1, unpack=True)
        order = np.argsort(known_nm)
        return np.interp(nm, known_nm[order], values[order], left=np.nan, right=np.nan)

    def unless_off(name, action):
        return None if table.get(name) is False else action

    return Bench(
        table.get("address", str(path)),
        table.get("calibrate", []),
        table.get("measure", []),
        step,
        unless_off("unplug", lambda: step("unplug")),
        lambda: step("plug"),
        unless_off("leds_off", is_dark),
        sample if "spectrum" in table else None,
        table.get("tolerance", 0.01),
        replayable="address" in table,
    )
