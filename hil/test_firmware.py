"""What only the real firmware can show. It also runs the suite in test_bench.py."""

import time

import pytest
from benches import write_rig
from command import wait_until
from emulators.camera import Camera
from emulators.firmware import Firmware

CALIBRATE = ("calibrate", "rig.toml", "--dot-pitch", 1, "--yes")


@pytest.fixture
def unit(lab, closing):
    return closing(Firmware())


def test_the_watchdog_ends_a_strobe_when_the_host_is_killed(lab, unit, closing):
    write_rig([(660, f"serial:{unit.target}", 4)], settings="pulse_us = 9_000_000")
    closing(Camera(lab.scene, [unit]))
    with lab.start(*CALIBRATE) as host:
        wait_until(lambda: unit.outputs() == 1 << 4)
        time.sleep(2)
        assert unit.outputs() == 1 << 4, "a living host keeps the watchdog fed"
        host.kill()
    killed_at = time.monotonic()
    wait_until(unit.is_dark)
    print(f"The LED went off {time.monotonic() - killed_at:.2f} s after the kill.")
    wait_until(lambda: unit.doses)
    ((nm, amp_microseconds),) = unit.doses
    assert nm == 660
    assert amp_microseconds / 3 < 8e6, "the pulse ran to its end"


def test_a_controller_that_gets_no_exposure_signal_is_named(lab, unit, closing):
    write_rig([(660, f"serial:{unit.target}", 4)], settings="pulse_us = 1000")
    closing(Camera(lab.scene, []))
    assert "check its wire from the camera's exposure signal" in lab.error(*CALIBRATE)
    assert unit.is_dark()


@pytest.mark.parametrize(("nm", "channel", "complaint"), [(660, 3, "LED of 590 nm"), (660, 8, "channels 0 to 7")])
def test_a_rig_file_must_agree_with_the_firmware(lab, unit, closing, nm, channel, complaint):
    write_rig([(nm, f"serial:{unit.target}", channel)], settings="pulse_us = 1000")
    closing(Camera(lab.scene, [unit]))
    assert complaint in lab.error(*CALIBRATE, status=2)
