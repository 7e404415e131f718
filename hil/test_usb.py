"""Unmodified libusb against devices that umockdev emulates."""

import json
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from benches import USB_HEAD
from command import wait_until
from emulators.lines import Port
from emulators.ocean import Ocean

OCEAN = "ocean:?integration_ms=20"


@pytest.fixture
def ocean(lab, usb, closing):
    def attach(*arguments, **habits):
        device = Ocean(lab.scene, *arguments, **habits)
        return device, usb(device.usb, closing(Port(device.serve)).number)

    return attach


@pytest.mark.parametrize(
    ("model", "habits"),
    [("NIRQuest512", {"stale_spectra": 2}), ("NIRQuest256", {"stale_spectra": 0, "saturation": 0}), ("Flame-NIR", {})],
)
def test_ocean(lab, ocean, model, habits):
    device, _ = ocean(model, **habits)
    assert [(each["address"], each["model"]) for each in lab("devices")["devices"]] == [("ocean:1-2", f"Ocean {model}")]
    assert not device.opcodes, "listing has opened the device"
    lab.check_driver(OCEAN, 34)
    np.testing.assert_allclose(lab.check_kernel(OCEAN, 1e-3), device.nm)
    assert not {0x06, 0x6E} & set(device.opcodes)


def test_a_saturated_white_is_refused(lab, ocean):
    ocean()
    assert "shorten the integration time" in lab.error("calibrate", "ocean:?integration_ms=40", "--yes", "--scans", 6)


@pytest.mark.parametrize("model", ["NIRQuest512", "Flame-NIR"])
def test_a_spectrum_with_twice_the_points_is_refused(lab, ocean, model):
    ocean(model, doubles_points=True)
    assert "3 attempts failed" in lab.error("calibrate", OCEAN, "--yes")


def test_seabreeze_reads_the_same_spectrum(lab, ocean):
    ocean(frozen=True)
    lab.attend("calibrate", OCEAN, "--scans", 6)
    _, axis, _ = lab.seeds(OCEAN, "--scans", 1)
    script = """
import json, seabreeze
seabreeze.use("pyseabreeze")
from seabreeze.spectrometers import Spectrometer
device = Spectrometer.from_first_available()
device.integration_time_micros(20_000)
device.intensities()
print(json.dumps([device.serial_number, list(device.wavelengths()), list(device.intensities())]))
"""
    serial, nm, counts = json.loads(
        subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE).stdout
    )
    with h5py.File("run/captures/000001.h5") as file:
        np.testing.assert_allclose(file["capture_000001/raw/counts"][0], counts)
    np.testing.assert_allclose(axis, nm)
    assert serial == lab("info", "run")["serial"]


def test_a_device_without_permission_is_listed_with_its_rule(lab, ocean):
    _, bench = ocean()
    (bench.root / "dev/bus/usb/001/005").chmod(0)
    # Root needs no permission, unless it gives up that power.
    plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    (device,) = lab("devices", prefix=plain_user)["devices"]
    assert not device["accessible"]
    assert 'ATTR{idVendor}=="2457", ATTR{idProduct}=="1026"' in device["problem"]
    assert "/etc/udev/rules.d" in lab.error("calibrate", OCEAN, prefix=plain_user)


def test_a_busy_device_is_listed_undisturbed_and_refused_to_a_second_program(lab, ocean):
    device, _ = ocean()
    with lab.start("calibrate", OCEAN) as first:
        assert "white" in first.stderr.readline()
        heard = len(device.opcodes)
        assert len(lab("devices")["devices"]) == 1
        for address in (OCEAN, "ocean:1-2"):
            assert "in use by another program" in lab.error("calibrate", address)
        assert len(device.opcodes) == heard
        first.communicate("")


def test_the_open_protocol_runs_over_usb_and_a_device_that_stays_away_ends_the_run(lab, usb, simulator):
    bench = usb(USB_HEAD, simulator(lab.head))
    assert lab("devices")["devices"][0]["address"] == "usb:VH-0001"
    lab.check_driver("usb:VH-0001", 42)
    lab("calibrate", "usb:VH-0001")
    with lab.start("measure", "usb:VH-0001", "--out", "run", "--count", 100_000, "--reconnect", 1) as process:
        wait_until(lambda: Path("run/captures/000002.h5").exists())
        bench.tell("unplug")
        assert json.loads(process.communicate(timeout=60)[0])["error"]["code"] == 6
    assert "no such device" in lab.error("calibrate", "usb:VH-0001")

    with lab.start("devices", "--wait", 60) as watcher:
        # Until the watcher has begun to listen, and hears one.
        while watcher.poll() is None:
            bench.tell("plug")
            time.sleep(0.3)
            bench.tell("unplug")
        watcher.communicate()
    assert watcher.returncode == 0
    bench.tell("plug")
    total = lab("info", "run")["captures"] + 1
    assert lab("measure", "usb:VH-0001", "--out", "run", "--count", total, "--resume")["seeds"] == 4 * total
