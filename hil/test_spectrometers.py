import time
from pathlib import Path

import numpy as np
import pytest
from emulators.lines import Port
from emulators.neospectra import NeoSpectra
from emulators.opus import Opus
from tum_esm_utils.opus import OpusHTTPInterface

NEOSPECTRA = "neospectra://127.0.0.1?scan_ms=10"


def opus_address(port):
    return rf"opus://{port.target}?experiment=whole seed.xpm&folder=C:\XPM"


@pytest.mark.parametrize("habits", [{}, {"id_length": 7, "failure_has_full_body": True}])
def test_neospectra(lab, closing, habits):
    device = closing(NeoSpectra(lab.scene, **habits))
    lab.check_driver(NEOSPECTRA, 31)
    assert len(lab.check_kernel(NEOSPECTRA, 1e-3)) == 257
    assert set(device.operations) == {1, 3}

    assert "set-up is 257 points in 20 ms" in lab.error("measure", NEOSPECTRA.replace("=10", "=20"), "--out", "other")
    words = ("measure", NEOSPECTRA, "--out", "run", "--force", "--trigger", "free")
    device.extra_points = 257
    assert "514 points" in lab.error(*words)
    device.status = 3
    assert "status 3" in lab.error(*words)


def test_a_neospectra_is_reached_by_an_ipv6_address(lab, closing):
    closing(NeoSpectra(lab.scene))
    assert len(lab.check_kernel(NEOSPECTRA.replace("127.0.0.1", "[::ffff:127.0.0.1]"), 1e-3)) == 257


def test_a_slow_drift_shows_while_the_light_is_watched(lab, closing):
    closing(NeoSpectra(lab.scene))
    begun = time.monotonic()
    lab.scene.brightness = lambda: 1 + 0.003 * (time.monotonic() - begun)
    assert "still warming up" in lab.error("calibrate", NEOSPECTRA, "--yes", "--scans", 8, "--settle", 1.5)


def test_a_spectrometer_that_gives_spectra_is_qualified_on_the_standards_that_there_are(lab, closing):
    closing(NeoSpectra(lab.scene))
    Path("plates.toml").write_text("[grey]\nserial = 'G-10'\nreflectance = 0.1")
    Path("profile.toml").write_text("[spectrometer]\nrepeats = 4\nscans = 4")
    tests = lab.attend(
        "qualify", NEOSPECTRA, "--scans", 16, "--certificates", "plates.toml", "--profile", "profile.toml"
    )["tests"]
    assert "Put grey standard 1 (G-10) on the window" in lab.messages
    noise = {test["name"]: test["value"] for test in tests if test["status"] == "passed"}
    assert len(noise) == 5
    assert noise["low_flux_mean_noise_mau"] == pytest.approx(10 * noise["high_flux_mean_noise_mau"], rel=0.2)


@pytest.mark.parametrize("descending", [True, False])
@pytest.mark.parametrize("habits", [{}, {"decimal_comma": True, "hfq_is_upper": False}])
def test_opus_whichever_way_it_sends_its_values(lab, closing, descending, habits):
    opus = Opus(lab.scene, descending, **habits)
    address = opus_address(closing(Port(opus.serve)))
    assert lab.check_kernel(address, 1e-3)[[0, -1]] == pytest.approx([4003.566, 8994.524])
    assert not opus.files
    lab.check_driver(address, 30)


def test_one_narrow_band_settles_the_direction_of_opus(lab, closing):
    address = opus_address(closing(Port(Opus(lab.scene).serve)))
    lab.attend("calibrate", address)
    lab.scene.spectrum = lambda nm: 1 - 0.3 * np.exp(-(((nm - 1200) / 5) ** 2))
    _, per_cm, spectra = lab.seeds(address)
    assert 1e7 / per_cm[spectra[0].argmax()] == pytest.approx(1200, abs=1)


def test_opus_is_refused_when_its_direction_cannot_be_established(lab, closing):
    address = opus_address(closing(Port(Opus(lab.scene, obeys_range=False).serve)))
    assert "could not be established" in lab.error("calibrate", address, "--yes")


@pytest.mark.parametrize("name", ["a'});UnloadAll(", "a%0d", "a\rb", "ä.xpm", ""])
def test_names_never_reach_opus_as_commands(lab, closing, name):
    opus = Opus(lab.scene)
    address = rf"opus://{closing(Port(opus.serve)).target}?folder=C:\XPM&experiment={name}"
    assert "experiment=" in lab.error("calibrate", address, "--yes", status=2)
    assert not opus.heard


def test_the_users_label_and_fields_are_not_sent_to_opus(lab, closing):
    opus = Opus(lab.scene)
    address = opus_address(closing(Port(opus.serve)))
    lab.attend("calibrate", address)
    rows, _, spectra = lab.seeds(address, "--label", "x'});Exit(", "--meta", "lot=Exit")
    assert rows[0]["label"] == "x'});Exit("
    assert np.isfinite(spectra).all()
    assert "Exit" not in "".join(opus.heard)


def test_tum_esm_utils_talks_to_the_opus_emulator(lab, closing):
    closing(Port(Opus(lab.scene).serve, 80))
    assert OpusHTTPInterface.is_working()
    assert OpusHTTPInterface.get_version() == "20190310"
    assert OpusHTTPInterface.get_version_extended().startswith("8.2 Build")
    assert OpusHTTPInterface.get_path("opus") == r"C:\OPUS"
    OpusHTTPInterface.load_experiment(r"C:\XPM\seed.xpm")
    OpusHTTPInterface.set_parameter_mode("opus")
    assert OpusHTTPInterface.read_parameter("APF") == "B3"
