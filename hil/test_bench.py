"""The suite that every instrument must pass, emulated or real."""

import random
import signal
import time
from pathlib import Path

import h5py
import numpy as np
import pytest


class Measurement:
    """Runs until it is stopped, and notes each file's content as soon as a capture in it is reported."""

    def __init__(self, lab, bench, *options):
        lab.show("sample")
        words = ("measure", bench.address, "--out", "run", "--count", 0, "--trigger", "free", "--reconnect", 300)
        self.process = lab.start(*words, *bench.measure, *options)
        self.saved, self.files, self.messages = 0, {}, ""

    def read_until(self, text):
        for line in self.process.stderr:
            self.messages += line
            if line.endswith("is saved.\n"):
                self.saved = int(line.split()[1])
                if (path := Path(f"run/captures/{self.saved:06}.h5")).exists():
                    self.files[path] = hash(path.read_bytes())
            if text in line:
                return True
        return False

    def wait_for(self, text):
        assert self.read_until(text), self.messages

    def end(self, how):
        self.process.send_signal(how)
        self.read_until("\0")
        self.process.communicate(timeout=60)
        assert {path: hash(path.read_bytes()) for path in self.files} == self.files


@pytest.fixture
def start(lab, bench):
    lab.attend("calibrate", bench.address, *bench.calibrate)
    begun = []
    yield lambda *options: begun.append(Measurement(lab, bench, *options)) or begun[-1]
    for measurement in begun:
        measurement.process.kill()
        measurement.process.wait()


def check_spectra(lab, bench):
    """Against the sample's known spectrum, or else against the run's first capture."""
    rows, axis, values = lab.table()
    nm, reflectance = (axis, values) if axis[-1] < 3000 else (1e7 / axis, values)
    reflectance = 10**-values if rows[0]["quantity"] == "absorbance" else reflectance
    captures = np.array([int(row["id"][1:].partition("-")[0]) for row in rows])
    means = np.array([reflectance[captures == number].mean(0) for number in range(1, captures.max() + 1)])
    expected = bench.sample(nm) if bench.sample else means[0]
    known = np.isfinite(expected)
    assert known.any()
    assert np.abs(means - expected)[:, known].max() < bench.tolerance


def test_the_driver_conforms(lab, bench):
    lab.check_driver(bench.address, 28)


def test_it_measures_the_sample_and_ctrl_c_leaves_a_whole_run_and_the_leds_off(lab, bench, start):
    measurement = start()
    measurement.wait_for("Capture 3 is saved")
    measurement.end(signal.SIGINT)
    run = lab("info", "run")
    assert (measurement.process.returncode, run["state"]) == (0, "complete")
    assert run["captures"] >= measurement.saved
    check_spectra(lab, bench)
    assert not bench.is_dark or bench.is_dark()


def test_a_measurement_goes_on_after_each_replug(lab, bench, start, rounds):
    if not bench.unplug:
        pytest.skip("this bench has no cable to pull")
    measurement, dice = start(), random.Random(1)
    measurement.wait_for("is saved")
    for _ in range(rounds):
        time.sleep(dice.uniform(0, 0.1))
        bench.unplug()
        time.sleep(dice.uniform(0.15, 0.3))
        bench.plug()
        measurement.wait_for("lost and found again")
    measurement.end(signal.SIGINT)
    run = lab("info", "run")
    assert len(run["gaps"]) >= rounds
    assert run["captures"] >= measurement.saved
    check_spectra(lab, bench)


def test_a_killed_measurement_keeps_what_it_reported_and_can_be_resumed(lab, bench, start):
    measurement = start()
    measurement.wait_for("Capture 2 is saved")
    measurement.end(signal.SIGKILL)
    run = lab("info", "run")
    assert run["state"] == "interrupted"
    assert run["captures"] >= measurement.saved

    # A GigE Vision camera stays with the host that it has lost until its heartbeat is overdue.
    time.sleep(0 if bench.replayable else 4)
    resumed = start("--resume")
    resumed.files = measurement.files
    resumed.wait_for(f"Capture {run['captures'] + 1} is saved")
    resumed.end(signal.SIGINT)
    check_spectra(lab, bench)
    assert not bench.is_dark or bench.is_dark()


def test_its_traffic_replays_to_the_same_counts(lab, bench):
    if not bench.replayable:
        pytest.skip("a camera's traffic does not pass through Albedo's own transports")
    calibrate = ("calibrate", bench.address, *bench.calibrate)
    measure = ("measure", bench.address, *bench.measure, "--trigger", "free", "--count", 2)
    lab.attend(*calibrate, "--record", "calibration.traffic")
    lab.show("sample")
    lab(*measure, "--out", "run", "--record", "run.traffic")
    assert lab(*calibrate, "--yes", "--replay", "calibration.traffic")["serial"].startswith("replay-")
    lab(*measure, "--out", "again", "--replay", "run.traffic")
    assert lab("info", "again")["blocks"] == lab("info", "run")["blocks"]
    with h5py.File("run/captures/000001.h5") as live, h5py.File("again/captures/000001.h5") as replayed:
        np.testing.assert_array_equal(replayed["capture_000001/raw/counts"], live["capture_000001/raw/counts"])
