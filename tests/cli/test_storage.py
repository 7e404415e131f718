import resource
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from command import wait_until
from silx.io import nxdata

INSTRUMENTS = ["virtual:head?size=200&bands=3", "virtual:ftnir"]


@pytest.mark.parametrize(
    ("address", "signal_name", "unit"), [(INSTRUMENTS[0], "reflectance", "nm"), (INSTRUMENTS[1], "absorbance", "1/cm")]
)
def test_h5py_and_silx_read_a_run_unaided(albedo, address, signal_name, unit):
    albedo("calibrate", address, "--yes")
    albedo("measure", address, "--out", "run", "--label", "Öl")
    with h5py.File("run/captures/000001.h5") as file:
        plot = nxdata.get_default(file)
        assert plot.signal.name == f"/capture_000001/seeds/{signal_name}"
        assert plot.axes[1].attrs["units"] == unit
        assert np.sum(plot.signal) == pytest.approx(albedo("info", "run")["blocks"][0]["sum"])
        assert file["capture_000001/seeds/columns/label"].asstr()[0] == "Öl"
        assert nxdata.is_valid_nxdata(file["capture_000001/raw"])
        assert file["capture_000001/raw/counts"][...].max() > 1000


def test_a_tray_can_be_recomputed_from_the_documented_layout(albedo):
    albedo("calibrate", albedo.head, "--yes")
    albedo("measure", albedo.head, "--out", "run")
    albedo("convert", "run", "cube.h5", "--capture", 1)
    with h5py.File("run/captures/000001.h5") as segment, h5py.File("cube.h5") as cube:
        entry = segment["capture_000001"]
        with h5py.File(f"run/calibrations/{entry.attrs['calibration']}.h5") as calibration:
            band = calibration["head/band_02"]
            white, dark = (band[name][...] * band.attrs["counts_per_step"] for name in ("white", "dark"))
            x, y = 64 + band["shift_x"][3, 4], 48 + band["shift_y"][3, 4]
        rows, columns = slice(int(y), int(y) + 2), slice(int(x), int(x) + 2)
        near = (entry["raw/counts"][1] - dark)[rows, columns] / (white - dark)[rows, columns]
        expected = np.array([1 - y % 1, y % 1]) @ near @ np.array([1 - x % 1, x % 1])
        assert nxdata.get_default(cube).signal[1, 48, 64] == pytest.approx(expected, abs=1e-5)


def test_a_stored_interferogram_has_the_spacing_that_gives_its_spectrum_the_stored_axis(albedo):
    nm = np.arange(900, 2700, 2)
    Path("band.csv").write_text(
        "\n".join(",".join(map(str, row)) for row in (nm, np.exp(-(((nm - 1600) / 8) ** 2)) + 0.01))
    )
    albedo("calibrate", "virtual:ftnir")
    albedo("measure", "virtual:ftnir?samples=band.csv&quantity=reflectance", "--out", "run", "--scans", 1)
    with h5py.File("run/captures/000001.h5") as file:
        raw, seeds = file["capture_000001/raw"], file["capture_000001/seeds"]
        assert (raw["path"].attrs["units"], seeds["wavenumber"].attrs["units"]) == ("cm", "1/cm")
        scan, step_cm = raw["counts"][0], raw["path"][1]
        assert 1 / (2 * step_cm) == pytest.approx(15798.0)
        peak = np.fft.rfftfreq(scan.size, step_cm)[np.abs(np.fft.rfft(scan - scan.mean())).argmax()]
        assert [peak, seeds["wavenumber"][seeds["absorbance"][0].argmin()]] == pytest.approx([6250, 6250], abs=3)


@pytest.mark.parametrize("address", INSTRUMENTS)
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_valid_and_can_be_resumed(albedo, address, ending):
    albedo("calibrate", address, "--yes")
    with albedo.start("measure", address, "--out", "run", "--count", 100_000, "--scans", 4) as process:
        try:
            wait_until(lambda: len(list(Path("run/captures").glob("0*.h5"))) >= 2)
        finally:
            process.send_signal(ending)
            process.communicate(timeout=120)
    assert process.returncode == (1 if ending == signal.SIGINT else -signal.SIGKILL)
    saved = {path: path.read_bytes() for path in Path("run/captures").glob("0*.h5")}
    total = albedo("info", "run")["captures"] + 2
    assert albedo("measure", address, "--out", "run", "--count", total, "--resume")["captures"] == total
    assert all(path.read_bytes() == content for path, content in saved.items())
    assert not list(Path("run/captures").glob(".*"))


@pytest.mark.parametrize("room", [2_000, 20_000, 100_000])
def test_a_full_disk_is_reported_and_loses_nothing_that_was_saved(albedo, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    first = albedo("calibrate", albedo.head, "--yes")["path"]
    albedo("measure", albedo.head, "--out", "run")
    message = albedo.error("measure", albedo.head, "--out", "run", "--count", 3, "--resume", preexec_fn=limit_files)
    assert "000002.h5: File too large" in message
    assert albedo("info", "run")["captures"] == 1
    assert "File too large" in albedo.error("calibrate", albedo.head, "--yes", preexec_fn=limit_files)
    assert sorted(path.suffix for path in Path(first).parent.rglob("*.*")) == [".h5", ".html"]
