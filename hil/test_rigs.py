"""Heads from rig files: Aravis's fake camera, lit by emulated controllers."""

import signal
import time
from pathlib import Path

import numpy as np
import pytest
from benches import write_rig
from command import wait_until
from emulators.camera import Camera
from emulators.coolled import CoolLed
from emulators.gardasoft import Gardasoft
from emulators.lines import Port, Terminal
from emulators.scene import seed
from microscope.controllers.coolled import CoolLED

CALIBRATE = ("calibrate", "rig.toml", "--dot-pitch", 1, "--frames", 2)


def check_tray(lab, bands, tolerance=1e-3):
    rows, axis, spectra = lab.seeds("rig.toml")
    assert list(axis) == bands
    np.testing.assert_allclose(spectra, [seed(axis)] * 2, atol=tolerance)
    assert [float(row["length_mm"]) for row in rows] == pytest.approx([2.5, 2.5], rel=0.01)
    return rows[0]


@pytest.fixture
def simple_rig(lab, closing):
    unit = Gardasoft({1: 450, 2: 660, 3: 850})
    light = f"gardasoft://{closing(Port(unit.serve)).target}"
    bands = [(nm, light, number) for number, nm in unit.wiring.items()]
    write_rig(bands)
    return unit, closing(Camera(lab.scene, [unit])), bands


@pytest.mark.parametrize(
    ("habits", "pixels"),
    [({}, "Mono12p"), ({"spaced": False, "error_on_own_line": True, "width_step_us": 10}, "Mono16")],
)
def test_an_rt_on_tcp_and_a_pp8xx_on_a_serial_port_as_one_light(lab, closing, habits, pixels):
    rt, pp = Gardasoft({1: 850, 8: 450}, **habits), Gardasoft({0: 660}, "PP820", **habits)
    over_tcp, over_serial = f"gardasoft://{closing(Port(rt.serve)).target}", f"gardasoft:{Terminal(pp.serve).target}"
    write_rig([(850, over_tcp, 1), (660, over_serial, 0), (450, over_tcp, 8)], f"genicam://127.0.0.1?format={pixels}")
    camera = closing(Camera(lab.scene, [rt, pp]))
    lab.check_driver("rig.toml", 42)
    assert (camera.register("ExposureAuto"), camera.register("GammaEnable")) == (0, 0)
    lab.attend(*CALIBRATE)
    check_tray(lab, [450, 660, 850])
    assert "RT0,1005us,20us,3.000" in pp.heard
    assert rt.is_dark()
    assert pp.is_dark()


@pytest.mark.parametrize("pixels", ["Mono8", "Mono12Packed"])
def test_other_pixel_formats(lab, simple_rig, pixels):
    write_rig(simple_rig[2], f"genicam://127.0.0.1?format={pixels}")
    lab.attend(*CALIBRATE)
    check_tray(lab, [450, 660, 850], 2e-3)


@pytest.mark.parametrize(
    "habits", [{}, {"greets": True, "answers_all_channels": False, "reports_unprompted": True, "load_s": 0.05}]
)
def test_a_coolled_with_two_wavelengths_on_one_channel(lab, closing, habits):
    unit = CoolLed(**habits)
    light = f"coolled:{Terminal(unit.serve).target}?settle_ms=0"
    write_rig([(405, light, 1), (635, light, 4), (770, light, 4)], settings="pulse_us = 4000\nlevel_percent = 75")
    closing(Camera(lab.scene, [unit]))
    lab.check_driver("rig.toml", 42)
    lab.attend(*CALIBRATE)
    check_tray(lab, [405, 635, 770])
    assert unit.is_dark()
    assert not unit.locked

    write_rig([(406, light, 1)], settings="pulse_us = 4000")
    assert "does not load 406 nm" in lab.error(*CALIBRATE, "--yes")


def test_microscope_drives_the_coolled_emulator():
    unit = CoolLed()
    controller = CoolLED(Terminal(unit.serve).target)
    assert sorted(controller.devices) == list("ABCD")
    controller.devices["B"].power = 0.75
    controller.devices["B"].enable()
    assert unit.expose(1000) == [(460, 750)]
    controller.shutdown()
    assert unit.is_dark()


def test_swapped_cables_calibrate_on_white_and_are_caught_by_a_tile(lab, simple_rig):
    unit = simple_rig[0]
    assert lab.attend(*CALIBRATE)["band_identity"] == "unverified"
    assert check_tray(lab, [450, 660, 850])["band_identity"] == "unverified"
    assert "Band identity is unverified" in lab.messages
    assert "cannot tell 450 from 660 nm" in lab.error(*CALIBRATE, "--tile", "0.5", status=2)

    assert lab.attend(*CALIBRATE, "--tile", "tile.csv")["band_identity"] == "verified"
    assert lab.attend(*CALIBRATE)["band_identity"] == "verified"
    assert check_tray(lab, [450, 660, 850])["band_identity"] == "verified"

    unit.wiring = {1: 450, 2: 850, 3: 660}
    assert "660 nm reads like 850 nm" in lab.attend(*CALIBRATE, "--tile", "tile.csv", status=1)["error"]["message"]
    assert lab.attend(*CALIBRATE)["band_identity"] == "unverified"


def test_a_rig_is_tuned_to_its_sample_and_qualified(lab, simple_rig):
    simple_rig[0].width_step_us = 50  # The gain must be that of the pulse as the controller rounds it.
    lab.attend(*CALIBRATE)
    lab.attend("light-setup", "rig.toml", "--name", "too soon")
    assert "more --frames" in lab.messages
    lab.attend(*CALIBRATE[:-1], 8)
    gains = [band["gain"] for band in lab.attend("light-setup", "rig.toml", "--name", "seeds")["bands"]]
    assert gains[0] > gains[2] > 1.5
    _, axis, spectra = lab.seeds("rig.toml", "--light-setup", "seeds")
    np.testing.assert_allclose(spectra, [seed(axis)] * 2, atol=3e-3)

    # The emulated camera has no shot noise, and so no gain to measure.
    Path("profile.toml").write_text(
        "[head]\nrepeats = 3\ngain_counts_per_electron = false\ndark_noise_percent.max = 0.25"
    )
    tests = lab.attend("qualify", *CALIBRATE[1:], "--profile", "profile.toml")["tests"]
    assert {test["name"]: test["value"] for test in tests}["dark_noise_percent"] == pytest.approx(0.2, rel=0.05)
    assert simple_rig[0].is_dark()


def test_lost_packets_never_give_a_partial_frame(lab, simple_rig):
    unit, camera, _ = simple_rig
    lab.attend(*CALIBRATE)
    spoiled = camera.frames + 2
    camera.before_frame = lambda: camera.lose_packets(1.0 if camera.frames == spoiled else 0.0)
    check_tray(lab, [450, 660, 850])
    assert "no frame came for 660 nm" in Path("run/journal.jsonl").read_text()

    camera.before_frame = lambda: camera.lose_packets(0.3)
    message = lab.attend("measure", "rig.toml", "--out", "lossy", status=1)["error"]["message"]
    assert "3 attempts failed" in message
    assert "packets are being lost" in message + Path("lossy/journal.jsonl").read_text()
    assert lab("info", "lossy")["captures"] == 0
    assert unit.is_dark()


def test_a_capture_with_a_frame_that_was_not_triggered_is_repeated(lab, simple_rig):
    unit, camera, _ = simple_rig
    lab.attend(*CALIBRATE)
    first = camera.frames + 1
    unit.answer_s = 0.02
    camera.before_frame = lambda: camera.frames == first and camera.trigger_by_itself()
    check_tray(lab, [450, 660, 850])
    assert "without a trigger" in Path("run/journal.jsonl").read_text()


def test_a_band_whose_led_stays_dark_fails_the_capture(lab, simple_rig):
    unit = simple_rig[0]
    lab.attend(*CALIBRATE)
    del unit.wiring[2]
    assert "660 nm is unlit" in lab.attend("measure", "rig.toml", "--out", "run", status=1)["error"]["message"]


def test_triggers_are_paced_to_the_duty_limit(lab, simple_rig):
    unit, _, bands = simple_rig
    write_rig(bands[:1], settings="pulse_us = 30000\nlevel_percent = 200\nrating_amps = 0.05")
    lab.attend("calibrate", "rig.toml", "--dot-pitch", 1, "--frames", 4)
    assert unit.ignored_triggers == 0


@pytest.mark.parametrize("model", ["RT820-20", "PP820"])
def test_a_controller_that_hangs_up_when_idle_is_reached_and_identified_again(lab, simple_rig, model):
    simple_rig[0].idle_s = 5.2
    lab.attend(*CALIBRATE)
    with lab.start("measure", "rig.toml", "--out", "run") as process:
        while "press Enter" not in process.stderr.readline():
            assert process.poll() is None
        simple_rig[0].model = model
        time.sleep(5.5)
        messages = process.communicate("\n", timeout=60)[1]
    assert (process.returncode, "another controller" in messages) == ((1, True) if model == "PP820" else (0, False))


def test_a_fault_of_the_controller_is_reported_with_the_leds_off(lab, simple_rig):
    unit, camera, _ = simple_rig
    camera.before_frame = lambda: setattr(unit, "event", "Evt0,130;")
    assert "Evt0,130" in lab.error(*CALIBRATE, "--yes")
    assert unit.is_dark()


def test_the_trigger_line_starts_a_capture_and_the_wait_for_the_next_can_be_interrupted(lab, simple_rig):
    unit, camera, bands = simple_rig
    write_rig(bands, "genicam://127.0.0.1?trigger_line=Line0")
    lab.attend(*CALIBRATE)
    lab.scene.shown = "sample"
    frames = camera.frames
    with lab.start("measure", "rig.toml", "--out", "lined", "--trigger", "line", "--count", 2) as process:
        wait_until(camera.waits_for_line)
        camera.pulse_line()
        wait_until(lambda: Path("lined/captures/000001.h5").exists() and camera.waits_for_line())
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert (camera.frames, unit.is_dark()) == (frames + 5, True)
    assert lab("info", "lined")["blocks"][0]["sum"] == pytest.approx(
        2 * seed(np.array([450, 660, 850])).sum(), abs=2e-3
    )
    check_tray(lab, [450, 660, 850])


def test_a_camera_alone_can_be_checked_and_cannot_be_calibrated(lab, simple_rig):
    lab.check_driver("genicam://127.0.0.1", 28)
    assert "rig file" in lab.error("calibrate", "genicam://127.0.0.1", status=2)


@pytest.mark.parametrize("model", ["PP612", "CC320", "PP420"])
def test_an_unknown_controller_gets_no_level(lab, closing, model):
    unit = Gardasoft({}, model)
    write_rig([(450, f"gardasoft://{closing(Port(unit.serve)).target}", 1)])
    assert model in lab.error(*CALIBRATE)
    assert unit.heard == ["VR"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("pulse_us = 500", "rating_amps"),
        ("pulse_us = 3000\nlevel_percent = 400\nrating_amps = 1", "to 2000 us"),
        ("pulse = 500", "line 6: 'pulse' is not one of"),
        ("pulse_us = '500'", "'pulse_us' is missing, or is not a number"),
    ],
)
def test_a_wrong_rig_file_is_refused_before_any_light(lab, simple_rig, settings, complaint):
    unit, _, bands = simple_rig
    write_rig(bands, settings=settings)
    assert complaint in lab.start(*CALIBRATE).communicate(timeout=60)[1]
    assert not [line for line in unit.heard if line.startswith("RT")]
