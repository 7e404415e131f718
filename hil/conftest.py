import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from benches import EMULATED, QUICK, Emulated, from_rig_file
from command import Albedo
from emulators.scene import Scene, kernel


def pytest_addoption(parser):
    parser.addoption("--rig", type=lambda text: Path(text).resolve(strict=True), help="a bench's rig file")
    parser.addoption("--benches", default="quick", help="quick, all, or the names of emulated benches with commas")
    parser.addoption("--rounds", type=int, default=3, help="how many replugs and kills")


def pytest_generate_tests(metafunc):
    if "bench" in metafunc.fixturenames:
        rig, chosen = metafunc.config.getoption("rig"), metafunc.config.getoption("benches")
        names = [rig.name] if rig else {"quick": QUICK, "all": EMULATED}.get(chosen, chosen.split(","))
        metafunc.parametrize("bench", names, indirect=True)


class Lab(Albedo):
    """The command, with an operator who changes the scene as it asks."""

    def __init__(self):
        self.scene = Scene()
        self.emulated = True

    def start(self, *words, **options):
        """An emulator does not drift, so there is no need to watch it."""
        hurry = (
            ("--settle", 0)
            if words[0] in ("calibrate", "qualify") and self.emulated and "--settle" not in words
            else ()
        )
        return super().start(*words, *hurry, **options)

    def show(self, plate):
        self.scene.shown = plate

    def attend(self, *words, status=0):
        references = {
            "grey": "grey",
            "white": "white",
            "dark plate": "dark",
            "Block": "dark",
            "dotted": "dots",
            "tile": "tile",
        }
        self.messages = ""
        with self.start(*words) as process:
            for line in process.stderr:
                asked_before = line in self.messages
                self.messages += line
                if asked_before:
                    process.send_signal(signal.SIGINT)
                elif "press Enter" in line:
                    self.show(next((shown for word, shown in references.items() if word in line), "sample"))
                    print(file=process.stdin, flush=True)
            output = process.stdout.read()
        assert process.returncode == status, self.messages
        return json.loads(output)

    def check_driver(self, address, at_least):
        self.show("white")
        checks = json.loads(self.start("check-driver", address).communicate(timeout=300)[0])
        assert "checks" in checks, checks
        assert [check for check in checks["checks"] if check["status"] == "failed"] == []
        assert checks["passed"] >= at_least

    def seeds(self, address, *options):
        """Measures one sample. Returns its rows, its axis and its spectra."""
        self.attend("measure", address, "--out", "run", "--force", *options)
        return self.table()

    def table(self, run="run"):
        self("seeds", run, "--out", "seeds.csv", "--force")
        with open("seeds.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        points = [name for name in rows[0] if name[0].isdigit()]
        return rows, np.array(points, float), np.array([[row[name] for name in points] for row in rows], float)

    def check_kernel(self, address, tolerance):
        self.attend("calibrate", address, "--scans", 16)
        _, axis, spectra = self.seeds(address, "--scans", 8)
        np.testing.assert_allclose(10 ** -spectra[0], kernel(axis if axis[-1] < 3000 else 1e7 / axis), atol=tolerance)
        return axis


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALBEDO_HOME", str(tmp_path / "home"))
    return Lab()


@pytest.fixture
def closing():
    opened = []
    yield lambda thing: opened.append(thing) or thing
    for thing in reversed(opened):
        thing.close()


class UsbBench:
    """While it is open, every program that the test starts sees this device and no other."""

    def __init__(self, description, monkeypatch):
        script = Path(__file__).parent / "emulators" / "usb_device.py"
        words = ["umockdev-wrapper", "/usr/bin/python3", "-B", script, json.dumps(description)]
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.root = Path(self.process.stdout.readline().strip())
        assert self.root.name.startswith("umockdev")
        monkeypatch.setenv("UMOCKDEV_DIR", str(self.root))
        monkeypatch.setenv("LD_PRELOAD", "libumockdev-preload.so.0")

    def tell(self, word):
        print(word, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "done\n"

    def unplug(self):
        self.tell("unplug")

    def plug(self):
        self.tell("plug")

    def close(self):
        self.process.communicate(timeout=30)


@pytest.fixture
def usb(monkeypatch, closing):
    return lambda description, port: closing(UsbBench(description | {"port": port}, monkeypatch))


@pytest.fixture
def simulator(lab):
    servers = []

    def serve(address):
        servers.append(lab.start("simulate", address, "--listen", 0))
        return int(json.loads(servers[-1].stdout.readline())["address"].rpartition(":")[2])

    yield serve
    for server in servers:
        server.terminate()
        server.communicate(timeout=30)


@pytest.fixture
def rounds(request):
    return request.config.getoption("rounds")


@pytest.fixture
def bench(request, lab, closing, simulator, usb):
    def ask(text):
        capture = request.config.pluginmanager.getplugin("capturemanager")
        capture.suspend_global_capture(in_=True)
        try:
            print("\n" + text, file=sys.stderr, flush=True)
            return input().strip()
        finally:
            capture.resume_global_capture()

    if rig := request.config.getoption("rig"):
        real = from_rig_file(rig, ask)
        lab.show, lab.emulated = real.show, False
        return real
    return getattr(Emulated(lab, closing, simulator, usb), request.param)()
