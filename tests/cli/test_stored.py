"""Files of each released format keep opening. tests/stored/VERSION has them, each beside what `info` must say."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

STORED = Path(__file__).resolve().parents[1] / "stored"
FILES = sorted(path for path in STORED.glob("*/*") if path.suffix != ".json")


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(STORED)))
def test_a_stored_file_opens_as_it_did(albedo, path):
    expected = json.loads(path.with_suffix(".json").read_text())
    info = albedo("info", path)
    info["sum"] = pytest.approx(sum(block["sum"] for block in info["blocks"]), rel=1e-12)
    assert {key: info[key] for key in expected} == expected
    for calibration in path.glob("calibrations/*.h5"):
        described = albedo("info", calibration)
        assert (described["parameters"]["id"], described["points"]) == (calibration.stem, info["points"])


def test_a_stored_tray_is_recomputed_from_its_stored_calibration(albedo):
    albedo("convert", STORED / "1/head-run", "cube.h5", "--capture", 1)
    with h5py.File("cube.h5") as file:
        assert np.nanmean(file["entry/data/reflectance"]) == pytest.approx(0.0616998, rel=1e-4)


@pytest.mark.parametrize("part", ["run.json", "captures/*.h5", "calibrations/*.h5"])
def test_a_file_of_a_later_format_gets_a_clear_message(albedo, part):
    shutil.copytree(STORED / "1/head-run", "run")
    (path,) = Path("run").glob(part)
    if path.suffix == ".json":
        path.write_text(json.dumps(json.loads(path.read_text()) | {"albedo_format": 99}))
    else:
        with h5py.File(path, "r+") as file:
            file.attrs["albedo_format"] = 99
    message = albedo.error("convert", "run", "cube.h5", "--capture", 1)
    assert all(words in message for words in (path.name, "format 99", "update Albedo"))
