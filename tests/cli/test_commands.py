import signal
from pathlib import Path

import numpy as np
import pytest
from spectra import rows_of


def write_envi(name, cube):
    lines, bands, samples = cube.shape
    cube.astype("<u2").tofile(f"{name}.raw")
    Path(f"{name}.hdr").write_text(
        f"ENVI\nsamples = {samples}\nlines = {lines}\nbands = {bands}\ndata type = 12\ninterleave = bil\n"
        "wavelength = {500, 600, 700}\n"
    )
    return f"{name}.hdr"


def test_the_demo_does_the_whole_job(albedo):
    result = albedo("demo", "--out", "demo", "--size", 512)
    assert result["simulated"]
    for name, seeds in (("head", 25), ("ftnir", 60)):
        assert result[name]["seeds"] == seeds == len(rows_of(f"demo/{name}-seeds.csv"))
        assert result[name]["accuracy"] > 0.9
        assert 0 < result[name]["reflectance_rmse"] < 0.002
    assert Path("demo/tray.png").read_bytes().startswith(b"\x89PNG")
    assert not Path("home").exists()
    assert "--force" in albedo.error("demo", "--out", "demo")


def test_from_labelled_runs_to_predictions(albedo):
    assert "calibrate it first" in albedo.error("measure", albedo.head, "--out", "run")
    assert albedo("calibrate", albedo.head, "--yes")["passed"]
    for seed, name in enumerate(("amber", "russet")):
        address = f"{albedo.head}&class={name}&seed={seed}"
        run = albedo("measure", address, "--out", name, "--count", 6, "--label", name.upper(), "--meta", "lot==A1")
        assert (run["captures"], run["seeds"]) == (6, 24)
    trained = albedo("train", "amber", "russet", "--label", "label", "--out", "model", "--test", "every:3")
    assert trained["test_rows"] == 16
    assert trained["cv_accuracy"] > 0.9
    assert albedo("info", "model")["classes"] == ["AMBER", "RUSSET"]

    new = f"{albedo.head}&class=russet&seed=9"
    assert albedo("measure", new, "--out", "new", "--count", 2, "--model", "model", "--label", "RUSSET")["seeds"] == 8
    assert albedo("evaluate", "model", "new", "--label", "label")["accuracy"] == 1
    assert albedo("seeds", "new", "--out", "seeds.csv", "--overlay", "tray.png")["seeds"] == 8
    assert Path("tray-0002.png").exists()
    albedo("predict", "model", "seeds.csv", "--out", "classes.csv")
    assert list(rows_of("classes.csv")[0]) == ["id", "label", "best", "confidence"]
    assert [(r["id"], r["label"]) for r in rows_of("classes.csv")] == [
        (r["id"], r["predicted"]) for r in rows_of("seeds.csv")
    ]

    albedo("convert", "amber", "amber.csv")
    assert rows_of("amber.csv")[0]["lot"] == "'=A1"
    albedo("convert", "new", "cube.hdr", "--capture", 2)
    albedo("seeds", "cube.hdr", "--out", "again.csv", "--model", "model")
    assert [r["970"] for r in rows_of("again.csv")] == [r["970"] for r in rows_of("seeds.csv")[4:]]


def test_reflectance_of_files_agrees_with_numpy(albedo):
    random = np.random.default_rng(1)
    raw, white, dark = (random.integers(low, low + 40, (n, 3, 9)) for low, n in ((900, 5), (3000, 8), (60, 7)))
    raw[0, 0, 0] = 4095
    files = [write_envi("raw", raw), "--white", write_envi("white", white), "--dark", write_envi("dark", dark)]
    assert "--references line" in albedo.error("reflectance", *files, "--out", "r.hdr")
    assert albedo("reflectance", *files, "--out", "r.hdr", "--references", "line")["invalid"] == 1
    expected = (raw - dark.mean(0)) / (white.mean(0) - dark.mean(0))
    expected[0, 0, 0] = np.nan
    np.testing.assert_allclose(np.fromfile("r.img", "<f4").reshape(3, 5, 9), expected.transpose(1, 0, 2), atol=1e-6)
    assert albedo("info", "r.img")["blocks"][0]["sum"] == pytest.approx(np.nansum(expected))

    albedo("seeds", "r.hdr", "--out", "means.csv", "--mean", "1,1,4,2", "--mean", "5,0,2,2")
    assert [float(row["600"]) for row in rows_of("means.csv")] == pytest.approx(
        [expected[1:3, 1, 1:5].mean(), expected[0:2, 1, 5:7].mean()]
    )


def test_an_operator_starts_each_capture(albedo):
    albedo("calibrate", albedo.head)
    words = ("measure", albedo.head, "--out", "run", "--count", 3, "--trigger", "manual", "--resume")
    assert albedo(*words, typed="\n\n", status=1)["captures"] == 2
    assert albedo(*words, typed="\n")["captures"] == 3


def test_a_served_instrument_is_reached_over_tcp(albedo):
    with albedo.start("simulate", "virtual:ftnir", "--listen", 0) as server:
        try:
            address = server.stdout.readline().split('"')[3]
            assert address.startswith("tcp://127.0.0.1:")
            albedo("calibrate", address, "--yes", "--scans", 8)
            assert albedo("measure", address, "--out", "run", "--count", 2)["seeds"] == 2
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


@pytest.mark.parametrize(
    "words",
    [
        ["weigh"],
        ["measure", "virtual:head"],
        ["measure", "virtual:head", "--out", "run", "--count", "-1"],
        ["measure", "virtual:head", "--out", "run", "--meta", "lot"],
        ["calibrate", "virtual:head?size=1"],
        ["seeds", "cube.hdr", "--out", "seeds.csv", "--region", "1,2,3"],
    ],
)
def test_wrong_usage_has_its_own_status_and_writes_nothing(albedo, words):
    assert albedo(*words, status=2)["error"]["code"] == 1
    assert not list(Path().iterdir())
