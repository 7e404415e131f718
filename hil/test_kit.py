"""The maker's kit: the open protocol on a serial port, and plug-ins built against the installed package."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from emulators.lines import Port, Terminal, bridge_to, commands

SOURCE = Path(__file__).parents[1]

OLD_PLUGIN = """
#include <albedo/plugin.h>
static int device;
static void* open_device(albedo_call* call, const char* target) { return &device; }
static void close_device(void* device) {}
static void describe(albedo_call* call, void* device, albedo_description* d) { d->serial = "OLD-1"; d->model = "Old"; }
static void optics(albedo_call* call, void* device, albedo_optics* o) { o->output = ALBEDO_SINGLE_BEAM; o->points = 2; }
static void scan(albedo_call* call, void* d, albedo_scan* s) {
    s->count = 2; s->axis[0] = 4000; s->axis[1] = 5000; s->values[0] = s->values[1] = 1 + 1e-6 * device++;
}
/* Each table stops short of its later members, and what lies there must never be called. */
static const albedo_spectrometer part = {offsetof(albedo_spectrometer, set_integration), optics, scan,
                                         (void*)1, (void*)1};
static const albedo_driver driver = {offsetof(albedo_driver, temperature_celsius), ABI, NAME, "", open_device,
                                     close_device, describe, 0, 0, PART, (void*)1};
const albedo_driver* albedo_plugin(const albedo_host* host) { return &driver; }
"""


def run(*words, **options):
    subprocess.run(words, check=True, **options)


@pytest.fixture
def installed(lab, monkeypatch):
    prefix = Path("prefix").resolve()
    run("cmake", "--install", Path(os.environ["ALBEDO"]).parents[1], "--prefix", prefix)
    monkeypatch.setenv("ALBEDO", str(prefix / "bin/albedo"))
    return prefix


def acme(scene):
    def serve(connection):
        nm, milliseconds = np.linspace(1000, 2400, 100), 10
        for line in commands(connection):
            if line.startswith("TIME"):
                milliseconds = max(int(line[5:]), 1)
            time.sleep(milliseconds / 1000 if line == "SCAN" else 0)
            counts = 900 + 2000 * milliseconds * scene.spectrum(nm) + scene.noise(100, 5)
            words = {"ID?": ["AC-7"], "AXIS?": nm, "SCAN": counts}.get(line, [milliseconds])
            connection.sendall(" ".join(map(str, words)).encode() + b"\n")

    return serve


def test_the_example_driver_builds_outside_the_tree_and_passes(lab, installed, closing, monkeypatch):
    assert len((SOURCE / "examples/driver/acme.cpp").read_text().splitlines()) < 150
    run("cp", "-r", SOURCE / "examples/driver", "acme")
    run("cmake", "-S", "acme", "-B", "acme/build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={installed}")
    run("cmake", "--build", "acme/build")
    monkeypatch.setenv("ALBEDO_PLUGIN_PATH", "acme/build")
    assert {"acme", "genicam"} <= {driver["name"] for driver in lab("drivers")["drivers"] if driver["loaded"]}
    for address in (f"acme://{closing(Port(acme(lab.scene))).target}", f"acme:{Terminal(acme(lab.scene)).target}"):
        lab.check_driver(address, 34)
        lab.check_kernel(address, 1e-3)
    assert "no option 'time'" in lab.error("calibrate", f"{address}?time=3", status=2)
    assert "whole number" in lab.error("calibrate", f"{address}?integration_ms=1;RESET", status=2)


def test_an_old_plugin_keeps_loading_and_a_broken_one_says_why(lab, installed):
    def build(name, abi=1, part="&part", source=OLD_PLUGIN):
        defines = [f'-DNAME="{name}"', f"-DABI={abi}", f"-DPART={part}"]
        target = installed / f"lib/albedo/{name}.so"
        run(
            "cc",
            "-shared",
            "-fPIC",
            f"-I{installed}/include",
            *defines,
            "-xc",
            "-",
            "-o",
            target,
            input=source.encode(),
        )

    build("old")
    build("future", abi=2)
    build("hollow", part="0")
    build("ocean")
    build("stranger", source="int answer = 42;")
    (installed / "lib/albedo/text.so").write_text("not a library")
    problems = {driver["name"]: driver["problem"] for driver in lab("drivers")["drivers"]}
    assert problems["old"] == ""
    assert "interface 2, and this Albedo has 1" in problems["future"]
    assert "lack" in problems["hollow"]
    assert "another driver has that name" in problems["ocean"]
    assert "albedo_plugin" in problems["stranger"]
    assert "too short" in problems["text"]
    lab.check_driver("old:", 30)
    assert "interface 2" in lab.error("calibrate", "future:")


def test_the_open_protocol_runs_over_a_serial_port(lab, simulator):
    port = Terminal(bridge_to(simulator("virtual:ftnir"))).target
    lab.check_driver(f"serial:{port}", 30)
    lab("calibrate", f"serial:{port}", "--scans", 8)
    assert lab("measure", f"serial:{port}", "--out", "run", "--count", 2, "--scans", 4)["seeds"] == 2

    Path("link").symlink_to(port)
    with lab.start("measure", f"serial:{port}", "--out", "other", "--trigger", "manual") as first:
        assert "press Enter" in first.stderr.readline()
        assert "in use by another program" in lab.error("calibrate", f"serial:{Path('link').absolute()}")
        first.communicate("")
    assert "cannot open" in lab.error("calibrate", "serial:/dev/absent")
